"""Write headings, paragraphs and numbered tables as a Word file. Any text stays text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256
from html import escape
from io import BytesIO

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Inches, Pt, RGBColor

from samefold.drawing.blocks import Cell, Table
from samefold.naming import printable

# Lengths are in twentieths of a point. The text fits both A4 and Letter.
WIDTH, PADDING, DIGIT_PER_POINT = 9000, 70, 10
LONGEST_WORD, LONGEST_LINE = 14, 45
POINTS, LEAST_POINTS = 9, 6
ROWS_ON_A_PAGE = 16
SETTING = re.compile(r"(?<!\w)'.*?'(?!\w)|`([^`]+)`")
RULE = 'w:val="single" w:sz="6" w:space="0" w:color="000000"'
KEEP = "<w:keepNext/>"
TABLE_NUMBER = (
    '<w:r><w:fldChar w:fldCharType="begin"/></w:r>'
    r'<w:r><w:instrText xml:space="preserve"> SEQ Table \* ARABIC </w:instrText></w:r>'
    '<w:r><w:fldChar w:fldCharType="separate"/></w:r>{}<w:r><w:fldChar w:fldCharType="end"/></w:r>'
)


@dataclass(frozen=True)
class Text:
    text: str
    style: str = "Normal"
    """As Word's files name it: Title, Heading1 to Heading3, ListBullet."""


@dataclass(frozen=True)
class Numbered:
    number: int
    title: str
    table: Table


def word_file(title: str, items: Sequence[Text | Numbered]) -> bytes:
    document = docx.Document()
    about = document.core_properties
    about.author, about.comments = "samefold", ""
    about.created = about.modified = datetime.now(UTC)
    _set_styles(document)

    # python-docx is slow cell by cell, so the body is parsed in one piece.
    body = "".join(
        _table(item) if isinstance(item, Numbered) else _prose(item.text, item.style)
        for item in (Text(title, "Title"), *items)
    )
    document.element.body[:0] = list(parse_xml(f"<w:body {nsdecls('w')}>{body}</w:body>"))
    about.identifier = _digest(document)
    document.save(file := BytesIO())
    return file.getvalue()


def is_unedited(content: bytes) -> bool:
    """Whether this is a Word file whose text is as `word_file` wrote it."""
    try:
        document = docx.Document(BytesIO(content))
    except Exception:  # Any bytes may be in the file.
        return False
    return bool(document.core_properties.identifier == _digest(document))


def _digest(document: Document) -> str:
    return sha256(document.element.xml.encode()).hexdigest()


def _set_styles(document: Document) -> None:
    page = document.sections[0]
    page.left_margin = page.right_margin = Inches(1)
    styles = document.styles
    styles["Normal"].font.name = "Times New Roman"
    for name in ("Title", "Heading 1", "Heading 2", "Heading 3", "Caption"):
        styles[name].font.color.rgb = RGBColor(0, 0, 0)
    styles["Caption"].font.size = Pt(10)
    for name in ("Table Text", "Table Note"):
        style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style, style.font.size = styles["Normal"], Pt(POINTS)
    for name, before, after in (("Caption", 16, 4), ("Table Text", 1, 1), ("Table Note", 4, 8)):
        spacing = styles[name].paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1


def _run(text: str, look: str = "") -> str:
    plain = escape(printable(text), quote=False)
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{plain}</w:t></w:r>'


def _paragraph(runs: str, style: str, layout: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{layout}</w:pPr>{runs}</w:p>'


def _prose(text: str, style: str) -> str:
    return _paragraph(_run(_plain(text)), style)


def _plain(text: str) -> str:
    """A `setting` loses its backticks. A user's label stands in quotes, and keeps them."""
    return SETTING.sub(lambda at: at[1] or at[0], text)


def _table(item: Numbered) -> str:
    """The number is a field, so Word counts on from the tables of the file it is pasted into."""
    table = item.table
    rows = [
        [Cell(cell) if isinstance(cell, str) else cell for cell in row]
        for row in (table.header, *table.rows)
    ]
    widths, points = _fitted(rows, table.text_columns)
    size = f'<w:sz w:val="{2 * points}"/>' * (points != POINTS)
    lines = []
    for place, row in enumerate(rows):
        is_header = place == 0
        frame = f"<w:tcBorders><w:bottom {RULE}/></w:tcBorders>" * is_header
        # A table that fits a page stays on one.
        keep = KEEP * (is_header or len(rows) <= ROWS_ON_A_PAGE)
        cells = "".join(
            f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{frame}</w:tcPr>'
            + _paragraph(
                _run(_plain(cell.text) if cell.is_prose else cell.text, "<w:b/>" * is_header + size)
                + (cell.below and "<w:r><w:br/></w:r>" + _run(cell.below, size)),
                "TableText",
                keep + '<w:jc w:val="right"/>' * (column >= table.text_columns),
            )
            + "</w:tc>"
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        repeated = "<w:tblHeader/>" * is_header
        lines.append(f"<w:tr><w:trPr><w:cantSplit/>{repeated}</w:trPr>{cells}</w:tr>")
    number = TABLE_NUMBER.format(_run(str(item.number)))
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    sides = "".join(f'<w:{side} w:w="{PADDING}" w:type="dxa"/>' for side in ("left", "right"))
    return (
        _paragraph(_run("Table ") + number + _run(f". {item.title}"), "Caption", KEEP)
        + f'<w:tbl><w:tblPr><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
        f"<w:tblBorders><w:top {RULE}/><w:bottom {RULE}/></w:tblBorders>"
        f'<w:tblLayout w:type="fixed"/><w:tblCellMar>{sides}</w:tblCellMar></w:tblPr>'
        f"<w:tblGrid>{grid}</w:tblGrid>{''.join(lines)}</w:tbl>"
        + _prose(table.caption, "TableNote")
    )


def _fitted(rows: Sequence[Sequence[Cell]], text_columns: int) -> tuple[list[int], int]:
    """Widths and a font size that keep words and intervals whole, and then lines, if they fit."""
    needs, wants = [], []
    for column, (header, *cells) in enumerate(zip(*rows, strict=True)):
        lines = [line for cell in cells for line in (cell.text, cell.below)]
        whole = " ".join([header.text, *lines]).split() + lines * (column >= text_columns)
        needs.append(1 + min(LONGEST_WORD, _longest(whole)))
        wants.append(max(needs[-1], 1 + min(LONGEST_LINE, _longest(lines))))
    room = WIDTH - 2 * PADDING * len(needs)
    points = max(LEAST_POINTS, min(POINTS, int(room / (DIGIT_PER_POINT * sum(needs)))))
    spare = room / (DIGIT_PER_POINT * points) - sum(needs)
    share = min(1, max(0, spare) / max(1, sum(wants) - sum(needs)))
    digits = [need + share * (want - need) for need, want in zip(needs, wants, strict=True)]
    return [2 * PADDING + int(room * own / sum(digits)) for own in digits], points


def _longest(texts: Sequence[str]) -> float:
    """In the widths of a digit."""
    return max((len(text) - sum(map(text.count, " .,()")) / 2 for text in texts), default=0)
