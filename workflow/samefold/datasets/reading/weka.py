"""Read ARFF as Weka does: words are divided by commas or spaces, and % starts a remark."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from samefold.config.datasets import FileLayout
from samefold.datasets.reading.grid import PADDING, Declared, Grid, Hint, as_text, grid_of
from samefold.datasets.reading.header import ExpectedNames
from samefold.datasets.reading.lines import Lines
from samefold.datasets.reading.settings import skip_rows
from samefold.messages import UserError, counted, excerpt, quoted

TOKEN = re.compile(
    r"""(?:^|(?<=,))(?=\s*+(?:,|$))  # Nothing between commas, which some write for a gap.
    | '(?:\\.|[^'\\])*+' | "(?:\\.|[^"\\])*+" | %.* | [{}'"] | [^\s,{}]+""",
    re.VERBOSE,
)
ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|[0-7]{1,3}|.)")
ESCAPED = {"t": "\t", "n": "\n", "r": "\r", "b": "\b", "f": "\f"}
KINDS: dict[str, Hint | None] = {"string": None, "date": "date"}
KINDS |= dict.fromkeys(("numeric", "real", "integer"), "number")
DATE_SIGNS = {"yyyy": "%Y", "yy": "%y", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d"}
DATE_SIGNS |= {"HH": "%H", "H": "%H", "mm": "%M", "ss": "%S"}


class Invalid(Exception):
    """What is wrong with a line."""


@dataclass(frozen=True)
class Attribute:
    name: str
    declared: Declared

    def cell(self, token: str | None) -> str:
        """A sparse row gives no token for a zero, or for the first level."""
        levels = self.declared.levels
        if token is None:
            return next(iter(levels), "0")
        if token in ("?", ""):
            return ""
        text = _unquoted(token)
        if self.declared.hint == "number":
            try:
                return as_text(float(text))
            except ValueError:
                raise Invalid(f"{excerpt(text)} is no number") from None
        if levels and text not in levels:
            raise Invalid(f"{excerpt(text)} is not declared for {quoted(self.name)}")
        return text


def read_arff(data: bytes, layout: FileLayout, wanted: ExpectedNames) -> Grid:
    lines, skipped = Lines(data, layout.encoding), set(layout.skip_rows)
    attributes: list[Attribute] = []

    def records() -> Iterator[tuple[int, list[str]]]:
        width = None
        for number, line in enumerate(lines, 1):
            try:
                if width is not None:
                    if number not in skipped and (tokens := _tokens(line.strip(), width)):
                        yield number, _cells(tokens, attributes)
                elif number not in skipped and re.match(r"(?i)\s*@attribute", line):
                    attributes.append(_attribute(_tokens(line.strip(), None)))
                elif re.match(r"(?i)\s*@data", line):
                    width = len(attributes)
            except Invalid as fault:
                raise UserError(
                    f"Row {number} is not valid ARFF: {fault}. Correct it, or leave it out with "
                    f"{skip_rows(layout, [number])}."
                ) from None

    grid = grid_of(records())
    declared = {position: each.declared for position, each in enumerate(attributes)}
    names = [attribute.name for attribute in attributes]
    return replace(grid, names=names, declared=declared, notes=lines.notes)


def _tokens(line: str, width: int | None) -> list[str]:
    """An empty token counts only where it completes a row of that width."""
    tokens = TOKEN.findall(line)
    if "'" in tokens or '"' in tokens:
        raise Invalid("a quotation mark is never closed")
    if tokens and tokens[-1].startswith("%"):
        tokens.pop()
    return tokens if len(tokens) == width and line else list(filter(None, tokens))


def _unquoted(token: str) -> str:
    def meaning(escape: re.Match[str]) -> str:
        if len(code := escape[1]) == 5:
            return chr(int(code[1:], 16))
        return chr(int(code, 8)) if code[0] in "01234567" else ESCAPED.get(code, code)

    if token[0] not in "'\"":
        return token
    # Java writes a rare character as two escapes.
    text = ESCAPE.sub(meaning, token[1:-1]).encode("utf-16", "surrogatepass")
    return text.decode("utf-16", "replace").strip(PADDING)


def _attribute(tokens: list[str]) -> Attribute:
    if len(tokens) < 3:
        raise Invalid("an attribute needs a name and a type")
    name, kind = _unquoted(tokens[1]), re.split(r"\W", tokens[2].lower())[0]
    if tokens[2] == "{" and tokens[-1] == "}":
        levels = {level: level for level in map(_unquoted, tokens[3:-1])}
        return Attribute(name, Declared("category", levels=levels))
    if kind not in KINDS:
        raise Invalid(f"the type of {quoted(name)} is not numeric, string, date or {{levels}}")
    if kind == "date" and tokens[3:]:
        return Attribute(name, Declared("date", date_format=_date_format(_unquoted(tokens[3]))))
    return Attribute(name, Declared(KINDS[kind]))


def _date_format(java: str) -> str:
    """As Python writes it. What it has no sign for is left, and so fits no cell."""
    signs = java.replace("%", "%%")
    return re.sub(
        r"'([^']*)'|([a-zA-Z])\2*", lambda at: at[1] or DATE_SIGNS.get(at[0], at[0]), signs
    )


def _cells(tokens: list[str], attributes: list[Attribute]) -> list[str]:
    if tokens[-3:-2] == ["{"] and len(tokens) > 3:
        raise Invalid("samefold does not read a row's weight")
    if tokens[0] == "{" and tokens[-1] == "}" and len(tokens) % 2 == 0:
        given = dict(zip(tokens[1:-1:2], tokens[2:-1:2], strict=True))
        cells = [each.cell(given.pop(str(at), None)) for at, each in enumerate(attributes)]
        if given:
            raise Invalid(f"there is no attribute number {quoted(next(iter(given)))}")
        return cells
    if len(tokens) != len(attributes):
        values, declared = counted(len(tokens), "value"), counted(len(attributes), "attribute")
        raise Invalid(f"it has {values} for {declared}")
    return list(map(Attribute.cell, attributes, tokens))
