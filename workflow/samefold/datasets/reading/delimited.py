"""Read CSV and its relatives."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import dropwhile, islice
from statistics import fmean

from samefold.config.datasets import FileLayout
from samefold.datasets import limits
from samefold.datasets.reading.cells import is_number
from samefold.datasets.reading.grid import CELLS_AT_ONCE, Grid, grid_of
from samefold.datasets.reading.header import ExpectedNames
from samefold.datasets.reading.lines import Lines
from samefold.messages import UserError, quoted

# Among equally consistent separators the first wins: cells often hold the later ones.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "vertical bars", ",": "commas", " ": "spaces"}
SAMPLED_ROWS = 200


def read_delimited(data: bytes, layout: FileLayout, wanted: ExpectedNames) -> Grid:
    lines = Lines(data, layout.encoding)
    declared = re.fullmatch(r'"?sep=(.)"?\s*', next(iter(lines), ""), re.IGNORECASE)
    skipped = {*layout.skip_rows, *([1] if declared else [])}

    def split_at(separator: str) -> Iterator[tuple[int, list[str]]]:
        return _records(lines, separator, skipped)

    separator = layout.separator or (declared and declared[1])
    if not separator:
        separator = max(SEPARATORS, key=lambda mark: _plausibility(mark, split_at(mark), wanted))
    # Parsing would reach the limit on cells only after minutes.
    width = _usual_width(_sample(split_at(separator)))[0]
    limits.check_shape(lines.count, width)
    grid = grid_of(split_at(separator))
    note = f"Cells are separated by {SEPARATORS.get(separator, quoted(separator))}."
    return replace(grid, separator=separator, notes=(*lines.notes, *[note] * (separator != ",")))


def _sample(records: Iterator[tuple[int, list[str]]]) -> list[list[str]]:
    rows = []
    with suppress(UserError):  # Quotes make no sense under the wrong separator.
        for _, cells in islice((record for record in records if record[1]), SAMPLED_ROWS):
            rows.append(cells)
            if len(rows) * len(cells) > CELLS_AT_ONCE:
                break
    return rows


def _usual_width(rows: list[list[str]]) -> tuple[int, int]:
    """The commonest number of cells, and how many rows have it."""
    return Counter(map(len, rows or [[""]])).most_common(1)[0]


def _plausibility(
    separator: str, records: Iterator[tuple[int, list[str]]], wanted: ExpectedNames
) -> tuple[bool, float]:
    """Whether a wanted name becomes a cell, then how well the rows agree on their width."""
    rows = _sample(records)
    table = list(dropwhile(lambda row: len(row) == 1, rows))
    width, count = _usual_width(table)
    if width == 1:
        return False, 0.0
    names_found = any(wanted.positions(row) for row in table[:20] if len(row) > 1)
    # Near ties go to tabs, which no cell holds, and to whatever leaves numbers whole.
    numbers = fmean(bool(is_number(cell.strip())) for cell in table[-1])
    return names_found, count / len(rows) + 0.1 * (numbers + (separator == "\t"))


def _records(
    lines: Iterable[str], separator: str, skipped: Collection[int]
) -> Iterator[tuple[int, list[str]]]:
    """Each row with the number of its first line."""
    raw: list[str] = []
    start = 1

    def feed() -> Iterator[str]:
        nonlocal start
        characters = 0
        for number, line in enumerate(lines, 1):
            if not raw:
                if number in skipped and line.count('"') % 2 == 0:
                    continue
                start, characters = number, 0
            characters += len(line)
            limits.check_row_length(characters, start)
            raw.append(line.replace("\t", " ").strip() + "\n" if separator == " " else line)
            yield raw[-1]

    try:
        for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True):
            if len(raw) > 1:
                _require_closed_quotes(raw, separator)
                _refuse_swallowed_rows(raw, separator, len(cells), start)
            raw.clear()
            # Any other library may have raised the csv module's own limit.
            if max(map(len, cells), default=0) > limits.MOST_CSV_CELL_CHARACTERS:
                raise csv.Error
            if start not in skipped:
                yield start, cells
    except csv.Error:
        raise UserError(
            f"Row {start} opens a quotation mark that is never closed, or has a cell of more "
            f"than {limits.MOST_CSV_CELL_CHARACTERS:,} characters. Correct it in the file."
        ) from None


def _require_closed_quotes(raw: list[str], separator: str) -> None:
    """A stray quotation mark swallows the rows below it, which only strict parsing notices."""
    tight = raw if separator == " " else [re.sub(r'" +', '"', line) for line in raw]
    list(csv.reader(tight, delimiter=separator, skipinitialspace=True, strict=True))


def _refuse_swallowed_rows(raw: list[str], separator: str, width: int, start: int) -> None:
    """Two ditto marks make a well-formed cell of all the rows between them."""
    rows = [[cell.strip() for cell in line.split(separator)] for line in raw]
    if all(len(row) == width for row in rows) and ('"' in rows[0] or separator == "\t"):
        raise UserError(
            f"Row {start} has a quotation mark that joins rows {start} to {start + len(raw) - 1} "
            "into one. Remove it, or write out the value that it stands for."
        )
