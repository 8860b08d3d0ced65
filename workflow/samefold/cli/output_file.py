"""The file that `samefold predict` writes, without losing one of the user's."""

import re
from datetime import datetime
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from python_calamine import CalamineError, CalamineWorkbook

from samefold.cli import written
from samefold.messages import UserError
from samefold.naming import numbered
from samefold.report.sheets import write_text
from samefold.steps.files import replacing
from samefold.steps.table_files import as_arrow, write_csv, write_parquet

FIRST_COLUMNS = ["row", "predicted"]
SUFFIXES = (".csv", ".xlsx", ".parquet")
# What a sheet holds.
MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS = 1_048_575, 16_384, 32_767
# What a spreadsheet shows again as it was written: no plus, no padding zeros, 11 digits at most.
SAME_AS_A_NUMBER = r"0|-?[1-9]\d{0,10}|-?(?=.{3,12}$)(?:0|[1-9]\d*)\.\d*[1-9]"


def write_output(output: Path, table: pd.DataFrame) -> str | None:
    """Returns a note if a cell had to be changed."""
    suffix = output.suffix.lower()
    if suffix == ".parquet":
        write_parquet(output, [table])
    elif suffix == ".xlsx":
        _write_workbook(output, table)
    elif write_csv(output, (arrow := as_arrow(table)).schema, [arrow]):
        return (
            "Text that a spreadsheet would run as a formula has an apostrophe before it. "
            "An --output that ends in .xlsx or .parquet keeps it as it is."
        )
    return None


def require_room(output: Path, table: pd.DataFrame) -> None:
    if output.suffix.lower() != ".xlsx":
        return
    texts = [
        table.columns.to_series(),
        *(table[name] for name in table if table[name].dtype == "str"),
    ]
    is_too_long = any((text.str.len() > MOST_CHARACTERS).any() for text in texts)
    if is_too_long or len(table) > MOST_ROWS or len(table.columns) > MOST_COLUMNS:
        raise UserError(
            f"A sheet holds {MOST_ROWS:,} rows, {MOST_COLUMNS:,} columns and {MOST_CHARACTERS:,} "
            "characters in a cell, and the predictions need more. Let --output end in .csv."
        )


def _write_workbook(output: Path, table: pd.DataFrame) -> None:
    import xlsxwriter

    columns = [[name, *_as_cells(column)] for name, column in table.items()]
    with (
        replacing(output) as temporary,
        xlsxwriter.Workbook(temporary, {"constant_memory": True}) as book,
    ):
        sheet = book.add_worksheet("predictions")
        sheet.freeze_panes(1, 0)
        for row, cells in enumerate(zip(*columns, strict=True)):
            for position, cell in enumerate(cells):
                if isinstance(cell, str):
                    write_text(sheet, row, position, cell)
                elif isinstance(cell, bool):
                    sheet.write_boolean(row, position, cell)
                elif cell is not None:
                    sheet.write_number(row, position, cell)


def _as_cells(column: "pd.Series[Any]") -> list[Any]:
    """Text stays text, unless all of its column means the same as numbers."""
    if column.dtype == "str":
        column = column.mask(column == "")
        if all(re.fullmatch(SAME_AS_A_NUMBER, text) for text in column.dropna().unique()):
            column = column.astype(float)
    return column.astype(object).where(column.notna(), None).tolist()


def require_replaceable(output: Path) -> None:
    if _holds_something_else(output) and not _holds_predictions(output):
        raise UserError(f"'{output}' exists, and samefold did not write it. Name another --output.")


def keep_if_changed(output: Path) -> Path | None:
    """Predictions that the user may have worked on get a new name, which is returned."""
    if not _holds_something_else(output):
        return None
    time = f"{datetime.fromtimestamp(output.stat().st_mtime):%Y-%m-%d_%H-%M-%S}"
    names = map(output.with_stem, numbered(f"{output.stem}.{time}"))
    return output.rename(next(name for name in names if not name.exists()))


def _holds_something_else(output: Path) -> bool:
    return output.exists() and output.stat().st_size > 0 and not written.is_unchanged(output)


def _holds_predictions(output: Path) -> bool:
    with output.open("rb") as file:
        if output.suffix.lower() == ".csv":
            start = file.read(100).decode("utf-8-sig", "replace").replace('"', "")
            return start.replace(";", ",").startswith(",".join(FIRST_COLUMNS))
        try:
            if output.suffix.lower() == ".xlsx":
                book = CalamineWorkbook.from_filelike(file)
                sheet = book.get_sheet_by_index(0, load_merged_cells=False)
                return [row[:2] for row in sheet.to_python(nrows=1)] == [FIRST_COLUMNS]
            return bool(pq.read_schema(file).names[:2] == FIRST_COLUMNS)
        except (pa.ArrowInvalid, CalamineError):
            return False
