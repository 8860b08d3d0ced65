"""Read a spreadsheet's sheet."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import IO

from samefold.config.datasets import FileLayout
from samefold.datasets import limits
from samefold.datasets.compiled import Sheet, Unreadable, in_own_process, workbook_sheets
from samefold.datasets.labels import matches
from samefold.datasets.reading.grid import Declared, Grid, Hint, as_text, grid_of
from samefold.datasets.reading.header import TOP_ROWS, ExpectedNames, header_strength
from samefold.datasets.reading.settings import setting
from samefold.messages import UserError, listing, quoted, suggestion

FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)><(?!/)')
BLOCK_BYTES = 1 << 22
# zipfile raises RuntimeError for a password.
DAMAGED_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


def read_workbook(data: bytes, layout: FileLayout, wanted: ExpectedNames) -> Grid:
    try:
        if data.startswith(b"PK"):
            _require_modest_size(data)
        sheets = in_own_process(workbook_sheets, data)
    except (Unreadable, *DAMAGED_ZIP) as error:
        raise UserError(
            f"The file cannot be opened as a workbook ({error}). If it is an archive, unpack it; "
            "if it has a password, save a copy without one."
        ) from None
    name = _named(layout.sheet, list(sheets)) if layout.sheet else _found(sheets, wanted)
    hints: dict[int, Hint] = {}
    grid = grid_of(_records(sheets[name], layout, hints))
    notes = (f"The table is on the sheet {quoted(name)}; `sheet` picks another one.",)
    declared = {position: Declared(hint) for position, hint in hints.items()}
    return replace(grid, declared=declared, notes=notes if len(sheets) > 1 else ())


def _named(sheet: str, names: list[str]) -> str:
    if found := matches(sheet, names):
        return found[0]
    if sheet.isdecimal() and 1 <= int(sheet) <= len(names):
        return names[int(sheet) - 1]
    raise UserError(f"sheet: there is no sheet {quoted(sheet)}. {suggestion(sheet, names)}")


def _found(sheets: dict[str, Sheet], wanted: ExpectedNames) -> str:
    names = list(sheets)
    if not names:
        raise UserError("The workbook has no sheet with cells.")
    if len(names) == 1:
        return names[0]
    strengths = {}
    for name in names:
        records = _records(sheets[name], FileLayout(), {})
        top = grid_of(islice((record for record in records if record[1]), TOP_ROWS))
        strengths[name] = (header_strength(top, wanted), len(top.columns) > 1, len(top.lines) > 1)
    best = [name for name in names if strengths[name] == max(strengths.values())]
    if len(best) > 1 and any(strengths[best[0]]):
        raise UserError(
            f"The table could be on the sheets {listing(map(quoted, best))}. "
            f"Pick one, as in {setting('sheet', best[0])}."
        )
    return best[0]


def _records(
    sheet: Sheet, layout: FileLayout, hints: dict[int, Hint]
) -> Iterator[tuple[int, list[str]]]:
    """An empty row has no cells. The native types met on the way go into `hints`."""
    rows = sheet.rows
    # A cell merged downwards shows one value for all its rows, but only the first stores it.
    for (top, left), (bottom, right) in sheet.merged:
        if left == right and top < len(rows) and left < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    skipped = set(layout.skip_rows)
    for index, values in enumerate(rows):
        if index + 1 in skipped:
            continue
        if values.count("") == len(values):
            yield index + 1, []
            continue
        for position, value in enumerate(values):
            if isinstance(value, float) and not value.is_integer():
                hints[position] = "number"
            elif isinstance(value, datetime.date):
                hints.setdefault(position, "date")
            elif isinstance(value, datetime.timedelta):
                hints.setdefault(position, "duration")
        yield index + 1, list(map(as_text, values))


def _require_modest_size(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_unpacked_size(sum(part.file_size for part in archive.infolist()))
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                with archive.open(name) as part:
                    _require_modest_extent(part)


def _require_modest_extent(part: IO[bytes]) -> None:
    """One stray value in a far corner would make the reader allocate the whole rectangle."""
    block = part.read(BLOCK_BYTES)
    # The extent that a sheet states may be stale, and counts cells that are merely formatted.
    rows = columns = 0
    while block:
        if found := FILLED_CELL.findall(block):
            letters, digits = map(set, zip(*found, strict=True))
            rows = max(rows, *map(int, digits))
            columns = max(columns, *map(_column_number, letters))
        if rows * columns > limits.MOST_SHEET_CELLS:
            raise UserError(
                f"A sheet's values reach row {rows:,} and column {columns:,}, and the limit is "
                f"{limits.MOST_SHEET_CELLS:,} cells. Delete stray cells, or save the table as CSV."
            )
        following = part.read(BLOCK_BYTES)
        block = following and block[-200:] + following


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
