"""Turn a grid into named columns of data rows."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samefold.arrays import Bools
from samefold.config import FileLayout
from samefold.datasets.formats import content_of, format_of
from samefold.datasets.reading.cells import Cells, find_present, gap_numbers, with_ascii_digits
from samefold.datasets.reading.grid import Array, Grid, as_mask, is_text
from samefold.datasets.reading.header import ExpectedNames, find_first_data_row, find_header
from samefold.datasets.reading.settings import skip_rows
from samefold.datasets.reading.stray_rows import refuse_stray_rows
from samefold.messages import UserError, counted, listing, quoted

NO_HEADER = (
    "Set `header: false` (`--no-header`); the columns are then column_1, column_2 and so on."
)
# Fewer values could count 1, 2, 3 by chance.
LEAST_NUMBERED_ROWS = 5


@dataclass(frozen=True)
class Table:
    columns: dict[str, Cells]
    separator: str | None
    notes: tuple[str, ...]
    skipped: int = 0
    """Rows below the header that `skip_rows` left out."""


def read_table(
    path: Path, layout: FileLayout, expected: Sequence[str], categorical: Sequence[str] = ()
) -> Table:
    """`expected` are names that the header should hold; `categorical` may hold any word."""
    wanted = ExpectedNames(expected if layout.header and not layout.columns else ())
    grid: Grid = resolve_name(format_of(path).reader)(content_of(path), layout, wanted)
    grid = grid.where(_holds_anything(grid.columns, len(grid.lines)))
    if not len(grid.lines):
        raise UserError("The file is empty: it has no rows of data.")
    notes = list(grid.notes)
    header, header_line = grid.names, 0
    if header is None:
        start = find_header(grid, wanted) if layout.header else find_first_data_row(grid)
        if start is None:
            raise UserError(f"Row {grid.lines[0]} looks like data, not like a header. {NO_HEADER}")
        if start:
            notes.append(f"Skipped as a title above the table: {_rows(grid.lines[:start])}.")
        if layout.header:
            header_line = grid.lines[start]
            header = [column[start].as_py() for column in grid.columns[: grid.widths[start]]]
        grid = grid.where(np.arange(len(grid.lines)) >= start + layout.header)
        if not len(grid.lines):
            raise UserError("The file has a header, but no rows of data.")
        header = header and _lined_up(header, grid)
    if layout.skip_rows:
        notes.append(f"Left out by `skip_rows`: {_rows(sorted(layout.skip_rows))}.")
    columns = named_columns(grid, header, layout)
    if grid.names is None:
        if len(columns) == 1 and len(expected) == 1 and not wanted.positions(list(columns)):
            raise UserError(
                "Only one column was found. Name what divides them with `separator`. If a "
                "spreadsheet shows each row in one cell, split it there with Text to Columns."
            )
        refuse_stray_rows(list(columns.values()), header or (), layout, ExpectedNames(categorical))
    if header is not None and not layout.columns:
        _refuse_names_by_position(expected, columns)
    skipped = len({line for line in layout.skip_rows if line > header_line})
    return Table(columns, grid.separator, tuple(notes), skipped)


def _lined_up(header: Sequence[str], grid: Grid) -> Sequence[str]:
    """NumPy starts its header with a #, and R gives its row numbers no cell in the header."""
    if header[0] == "#" and (grid.widths == len(header) - 1).all():
        return header[1:]
    if (grid.widths == len(header) + 1).all() and _holds_anything(
        grid.columns[len(header) :], len(grid.lines)
    ).any():
        numbers = pa.array(np.arange(1, len(grid.lines) + 1)).cast(pa.large_string())
        if len(numbers) >= LEAST_NUMBERED_ROWS and grid.columns[0].equals(numbers):
            return ["", *header]
    return header


def _rows(lines: Sequence[int] | np.ndarray) -> str:
    return f"{'row' if len(lines) == 1 else 'rows'} {listing(lines, 8)}"


def _holds_anything(columns: Sequence[Array], rows: int) -> Bools:
    filled = np.zeros(rows, dtype=np.bool_)
    for column in columns:
        filled |= as_mask(pc.not_equal(column, "") if is_text(column) else column.is_valid())
        if filled.all():
            break
    return filled


def tidy_name(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()))


def named_columns(grid: Grid, header: Sequence[str] | None, layout: FileLayout) -> dict[str, Cells]:
    is_used = [bool(_holds_anything([column], len(grid.lines)).any()) for column in grid.columns]
    usual_width = Counter(grid.widths[:1000].tolist()).most_common(1)[0][0]
    if header is None or layout.columns:
        names = [f"column_{position + 1}" for position in range(usual_width)]
    else:
        names = list(map(tidy_name, header))
    _refuse_ragged_rows(grid, names, is_used, layout, header is not None and not layout.columns)
    if layout.columns:
        if len(layout.columns) > len(names) or any(is_used[len(layout.columns) :]):
            raise UserError(
                f"columns: {counted(len(layout.columns), 'name')} for a table of "
                f"{counted(len(names), 'column')}. Give one name for each."
            )
        names = list(layout.columns)
    columns: dict[str, Cells] = {}
    positions: dict[str, int] = {}
    for position, (given, stored) in enumerate(zip(names, grid.columns, strict=False)):
        if not given and not is_used[position]:
            continue
        name = given or f"column_{position + 1}"
        if name in columns:
            fix = "" if grid.is_frame else " in the header, or name all columns with `columns`"
            raise UserError(
                f"Columns {positions[name] + 1} and {position + 1} are both named {quoted(name)}. "
                f"Rename one{fix}."
            )
        stored = with_ascii_digits(stored)
        present, hint = find_present(stored, layout), grid.hints.get(position)
        columns[name] = Cells(
            name, stored, present, grid.lines, hint, not given, gap_numbers(layout), grid.is_frame
        )
        positions[name] = position
    return columns


def _refuse_ragged_rows(
    grid: Grid, names: Sequence[str], is_used: Sequence[bool], layout: FileLayout, by_header: bool
) -> None:
    """A cell too many or too few moves values into the wrong columns."""
    needed = max(
        (at + 1 for at, name in enumerate(names) if is_used[at] or (by_header and name)), default=0
    )
    ragged = (grid.widths < needed) | _holds_anything(grid.columns[len(names) :], len(grid.lines))
    if not ragged.any():
        return
    first = int(ragged.argmax())
    fault = (
        f"Row {grid.lines[first]} has {counted(int(grid.widths[first]), 'cell')}, but "
        f"{'the header has' if by_header else 'most rows have'} {len(names)}."
    )
    if 2 * ragged.sum() > len(ragged):
        raise UserError(
            f"{fault} Most rows differ from the header. Check `separator`, put quotes around cells "
            "that hold it, add the header's missing names, or name all columns with `columns`."
        )
    fix = skip_rows(layout, grid.lines[ragged])
    raise UserError(f"{fault} Correct the file, or leave such rows out with {fix}.")


def _refuse_names_by_position(expected: Sequence[str], columns: dict[str, Cells]) -> None:
    for name in expected:
        if re.fullmatch(r"column_\d+", name) and not ExpectedNames([name]).positions(list(columns)):
            raise UserError(
                f"There is no column {quoted(name)}, as the first row was read as a header. "
                f"Is it data? {NO_HEADER}"
            )
