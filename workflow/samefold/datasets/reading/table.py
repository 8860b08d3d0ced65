"""Turn a grid into named columns of data rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pandas as pd
import pyarrow as pa

from samefold.arrays import Bools
from samefold.config.datasets import FRAME_LAYOUT, FileLayout
from samefold.datasets import limits
from samefold.datasets.formats import content_of, format_of
from samefold.datasets.labels import by_spelling, column_names, tidy_name
from samefold.datasets.reading.cells import Cells, with_ascii_digits
from samefold.datasets.reading.gaps import column_gaps, table_gaps, with_gaps_found
from samefold.datasets.reading.grid import Declared, Grid, is_filled
from samefold.datasets.reading.header import ExpectedNames, find_first_data_row, find_header
from samefold.datasets.reading.settings import skip_rows
from samefold.datasets.reading.stray_rows import refuse_stray_rows
from samefold.datasets.reading.typed import frame_grid
from samefold.datasets.schema import ColumnSchema, Gaps, Schema
from samefold.messages import UserError, counted, listing, quoted

Source = Path | pd.DataFrame
NO_HEADER = "Set `header: false`; the columns are then column_1, column_2 and so on."
NO_ROWS = "The file has a header, but no rows of data."
# Fewer values could count 1, 2, 3 by chance.
LEAST_NUMBERED_ROWS = 5


@dataclass(frozen=True)
class Table:
    columns: dict[str, Cells]
    layout: FileLayout
    """What it was read with."""
    separator: str | None
    notes: tuple[str, ...]
    filled: Bools
    """For each row below the header, whether it holds anything. Only those are in `columns`."""
    skipped: int = 0
    """Rows below the header that `skip_rows` left out."""


def read_table(
    source: Source,
    own: FileLayout | None,
    expected: Sequence[str],
    categorical: Sequence[str] = (),
    trained: Schema | None = None,
) -> Table:
    """`expected` are names that the header should hold; `categorical` may hold any word.

    New rows come with the schema of training. They may be none, and `own` settings add to it.
    """
    given = own or FileLayout()
    settings = given.model_dump(include=set(FileLayout.model_fields), exclude_unset=True)
    layout = FileLayout(**trained.layout.model_dump() | settings) if trained else given
    if isinstance(source, pd.DataFrame):
        if not trained:
            if source.empty:
                raise UserError(f"The data frame is empty: its shape is {source.shape}.")
            limits.check_shape(*source.shape)
        # Its columns have names and its rows are data, however a training file was written.
        grid, layout = frame_grid(source), FileLayout(**layout.model_dump(include=FRAME_LAYOUT))
        columns = _with_gaps(_named_columns(grid, grid.names, layout), own, layout, trained)
        filled = np.ones(len(source), dtype=np.bool_)
        return Table(columns, layout, None, _about_repeats(columns), filled)
    wanted = ExpectedNames(expected if layout.header and not layout.columns else ())
    grid = resolve_name(format_of(source).reader)(content_of(source), layout, wanted)
    # Blank lines count as rows, but not those that end a file.
    is_row = np.logical_or.accumulate(grid.widths[::-1] > 0)[::-1]
    all_lines = grid.lines[is_row]
    grid, header, above, notes = _below_the_header(grid.where(grid.filled()), layout, wanted)
    if not (len(grid.lines) or trained):
        raise UserError(NO_ROWS)
    columns = _with_gaps(_named_columns(grid, header, layout), own, layout, trained)
    notes += [
        f"Column {quoted(n)}: {c.declared.note}." for n, c in columns.items() if c.declared.note
    ]
    if grid.names is None and len(grid.lines):
        if len(columns) == 1 and len(expected) == 1 and not wanted.positions(list(columns)):
            raise UserError(
                "Only one column was found. Name what divides them with `separator`. If a "
                "spreadsheet shows each row in one cell, split it there with Text to Columns."
            )
        refuse_stray_rows(list(columns.values()), header or (), layout, ExpectedNames(categorical))
    if header is not None and not layout.columns:
        _refuse_names_by_position(expected, columns)
    if layout.skip_rows:
        notes.append(f"Left out by `skip_rows`: {_rows(sorted(layout.skip_rows))}.")
    return Table(
        columns,
        layout,
        grid.separator,
        (*grid.notes, *notes, *_about_repeats(columns)),
        filled=np.isin(all_lines[all_lines > above], grid.lines),
        skipped=len({line for line in layout.skip_rows if line > above}),
    )


def _below_the_header(
    grid: Grid, layout: FileLayout, wanted: ExpectedNames
) -> tuple[Grid, Sequence[str] | None, int, list[str]]:
    """The data rows, the header, the last line above the data, and a note on any title."""
    if grid.names:
        return grid, grid.names, 0, []
    if not len(grid.lines):
        raise UserError("The file is empty: it has no rows of data.")
    start = find_header(grid, wanted) if layout.header else find_first_data_row(grid)
    if start is None:
        raise UserError(f"Row {grid.lines[0]} looks like data, not like a header. {NO_HEADER}")
    notes = [f"Skipped as a title above the table: {_rows(grid.lines[:start])}."] if start else []
    body = grid.where(np.arange(len(grid.lines)) >= start + layout.header)
    if not layout.header:
        return body, None, body.lines[0] - 1, notes
    header = [column[start].as_py() for column in grid.columns[: grid.widths[start]]]
    return body, _lined_up(header, body), grid.lines[start], notes


def _lined_up(header: Sequence[str], grid: Grid) -> Sequence[str]:
    """NumPy starts its header with a #, and R gives its row numbers no cell in the header."""
    if not len(grid.lines):
        return header
    if header[0] == "#" and (grid.widths == len(header) - 1).all():
        return header[1:]
    if (grid.widths == len(header) + 1).all() and grid.filled(len(header)).any():
        numbers = pa.array(np.arange(1, len(grid.lines) + 1)).cast(pa.large_string())
        if len(numbers) >= LEAST_NUMBERED_ROWS and grid.columns[0].equals(numbers):
            return ["", *header]
    return header


def _rows(lines: Sequence[int] | np.ndarray) -> str:
    return f"{'row' if len(lines) == 1 else 'rows'} {listing(lines, 8)}"


def _named_columns(
    grid: Grid, header: Sequence[str] | None, layout: FileLayout
) -> dict[str, Cells]:
    filled = [is_filled(column) for column in grid.columns]
    is_used = [bool(cells.any()) for cells in filled]
    usual_width = Counter(grid.widths[:1000].tolist() or [len(grid.columns)]).most_common(1)[0][0]
    if header is None or layout.columns:
        headings = [f"column_{position + 1}" for position in range(usual_width)]
    else:
        headings = list(map(tidy_name, header))
    _refuse_ragged_rows(grid, headings, is_used, layout, header is not None and not layout.columns)
    if layout.columns:
        if len(layout.columns) > len(headings) or any(is_used[len(layout.columns) :]):
            raise UserError(
                f"{counted(len(layout.columns), 'name')} for a table of "
                f"{counted(len(headings), 'column')}: give one name for each under `columns`."
            )
        headings = list(layout.columns)
    columns: dict[str, Cells] = {}
    for at, (name, heading) in enumerate(zip(column_names(headings), headings, strict=True)):
        if heading or is_used[at]:
            # A file without rows may have only the names.
            stored = grid.columns[at] if at < len(filled) else pa.array([], pa.large_string())
            columns[name] = Cells(
                name,
                with_ascii_digits(stored),
                is_filled(stored),
                grid.lines,
                grid.declared.get(at, Declared()),
                heading,
                is_in_frame=grid.is_frame,
            )
    return columns


def _with_gaps(
    columns: dict[str, Cells], own: FileLayout | None, layout: FileLayout, trained: Schema | None
) -> dict[str, Cells]:
    """A column's markers go before the table's, and the table's own before those of training."""
    names, known = list(columns), {}
    if trained:
        spellings = by_spelling(list(trained.columns), names).items()
        known = {each: trained.columns[name] for name, found in spellings for each in found}
    before = table_gaps(trained.layout) if trained else Gaps()
    everywhere, named = (table_gaps(own), column_gaps(own, names)) if own else (Gaps(), {})
    read = {}
    for name, cells in columns.items():
        column = known.get(name) or ColumnSchema("dropped")
        # Another file may give one of training's missing codes to a real category.
        labels = cells.declared.levels.items() if column.levels else ()
        real = Gaps(not_missing=tuple(code for code, label in labels if label in column.levels))
        gaps = before.then(column.gaps).then(real).then(everywhere).then(named.get(name, Gaps()))
        cells = replace(cells, has_fixed_role=trained is not None, takes_settings=own is not None)
        levels = (*cells.declared.levels, *column.levels)
        read[name] = with_gaps_found(cells, gaps, layout.decimal, levels)
    return read


def _about_repeats(columns: dict[str, Cells]) -> tuple[str, ...]:
    by_heading: dict[str, list[str]] = {}
    for name, cells in columns.items():
        by_heading.setdefault(cells.heading, []).append(name)
    repeated = [names for heading, names in by_heading.items() if heading and len(names) > 1]
    if not repeated:
        return ()
    renamed = listing((quoted(name) for names in repeated for name in names), 8)
    return (f"Columns of the same name are told apart from left to right: {renamed}.",)


def _refuse_ragged_rows(
    grid: Grid, names: Sequence[str], is_used: Sequence[bool], layout: FileLayout, by_header: bool
) -> None:
    """A cell too many or too few moves values into the wrong columns."""
    if not len(grid.lines):
        return
    needed = max(
        (at + 1 for at, name in enumerate(names) if is_used[at] or (by_header and name)), default=0
    )
    ragged = (grid.widths < needed) | grid.filled(len(names))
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
