"""`samefold predict`: classify new rows with a saved model."""

import sys
from argparse import Namespace
from pathlib import Path

import pandas as pd

from samefold.cli import saved, written
from samefold.cli.output_file import (
    SUFFIXES,
    keep_if_changed,
    require_replaceable,
    require_room,
    write_output,
)
from samefold.datasets.reading import NewRows, read_as_trained
from samefold.datasets.reading.advice import advising, for_flags
from samefold.messages import UserError, counted, listing, quoted
from samefold.naming import file_stem, printable
from samefold.steps import paths


def main(options: Namespace) -> int:
    table: Path = options.table
    if not table.is_file():
        raise UserError(f"There is no file '{table}'.")
    output = options.output or Path(
        paths.REPORTS, paths.NEW_PREDICTIONS, f"{file_stem(table.stem)}.csv"
    )
    if output.suffix.lower() not in SUFFIXES:
        raise UserError(f"--output must end in .csv, .xlsx or .parquet, and it is '{output}'.")
    if output.exists() and output.samefile(table):
        raise UserError("--output is the table itself. Name another file.")
    require_replaceable(output)
    model = saved.load(options)
    layout = saved.layout_of(options)
    with advising(for_flags(layout)):
        new = read_as_trained(table, model.schema, layout)
    predicted = model.answer(new.features)
    result = _lined_up(predicted, new)
    require_room(output, result)
    if kept := keep_if_changed(output):
        print(f"The earlier {output} may hold your changes, and is now {kept}.")
    changed = write_output(output, result)
    written.remember(output)
    for note in filter(None, (*model.notes, *map(for_flags(layout), new.notes), changed)):
        print(f"Note: {printable(note)}", file=sys.stderr)
    for warning in new.warnings:
        print(f"Warning: {printable(warning)}", file=sys.stderr)
    counts = predicted["predicted"].value_counts()
    tally = listing(f"{count:,} as {quoted(label)}" for label, count in counts.items())
    name, rows = model.contents["name"], counted(len(predicted), "row")
    print(printable(f"{name} classified {rows}{tally and ': '}{tally}."))
    if new.empty_rows:
        print(f"Kept in place, without a prediction: {counted(new.empty_rows, 'empty row')}.")
    print(f"Predictions: {output.absolute()}")
    return 0


def _lined_up(predicted: pd.DataFrame, new: NewRows) -> pd.DataFrame:
    """One row for each of the user's, beside their columns, so that identifiers stay with it."""
    columns = {"row": pd.Series(new.rows), **dict(predicted.items())}
    for name, values in new.table.items():
        while name in columns:
            name = f"input_{name}"
        columns[str(name)] = values
    every_row = pd.RangeIndex(len(new.rows) + new.empty_rows, name="row")
    return pd.DataFrame(columns).set_index("row").reindex(every_row).reset_index()
