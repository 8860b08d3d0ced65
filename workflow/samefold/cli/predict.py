"""`samefold predict`: classify new rows with a saved model."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from samefold.arrays import Bools, Floats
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
from samefold.export.possible import cutoffs_for, possible
from samefold.export.predictor import Predictor
from samefold.export.reasons import BASE, reasons_for
from samefold.messages import UserError, counted, listing, percent, quoted
from samefold.models.prediction import Response
from samefold.naming import file_stem, printable
from samefold.steps import paths


class Added(NamedTuple):
    columns: pd.DataFrame
    sentence: str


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
    if options.reasons is not None and options.reasons < 1:
        raise UserError(f"--reasons is a whole number from 1, and it is {options.reasons}.")
    require_replaceable(output)
    model = saved.load(options)
    cutoffs, too_few = (
        (None, None) if options.coverage is None else cutoffs_for(model, options.coverage)
    )
    layout = saved.layout_of(options)
    with advising(for_flags(layout)):
        new = read_as_trained(table, model.schema, layout)
    response = model.respond(new.features)
    predicted = model.answer(response)
    added = [
        _possible_classes(model, response, options.coverage, cutoffs)
        if cutoffs is not None
        else None,
        _outside_range(model, new.features),
        _reasons(model, new.features, options.reasons) if options.reasons else None,
    ]
    result = _lined_up(pd.concat([predicted, *(at.columns for at in added if at)], axis=1), new)
    require_room(output, result)
    if kept := keep_if_changed(output):
        print(f"The earlier {output} may hold your changes, and is now {kept}.")
    changed = write_output(output, result)
    written.remember(output)
    for note in filter(None, (*model.notes, *map(for_flags(layout), new.notes), changed)):
        print(f"Note: {printable(note)}", file=sys.stderr)
    drift = *model.about_rows(new), *model.about_predictions(response.predicted)
    for warning in filter(None, (*new.warnings, *drift, too_few)):
        print(f"Warning: {printable(warning)}", file=sys.stderr)
    counts = predicted["predicted"].value_counts()
    tally = listing(f"{count:,} as {quoted(label)}" for label, count in counts.items())
    name, rows = model.contents["name"], counted(len(predicted), "row")
    print(printable(f"{name} classified {rows}{tally and ': '}{tally}."))
    for each in filter(None, added):
        print(printable(each.sentence))
    if new.empty_rows:
        print(f"Kept in place, without a prediction: {counted(new.empty_rows, 'empty row')}.")
    print(f"Predictions: {output.absolute()}")
    return 0


def _possible_classes(
    model: Predictor, response: Response, coverage: float, cutoffs: Floats
) -> Added:
    kept, classes = possible(cutoffs, response), model.classifier.classes_
    columns = pd.DataFrame(
        kept, columns=[f"possible_{label}" for label in classes], dtype="boolean"
    )
    columns.insert(0, "possible", _named(kept, classes, " or "))
    return Added(
        columns,
        f"At a coverage of {100 * coverage:g}%, a single class is left for "
        f"{(kept.sum(axis=1) == 1).sum():,} of {counted(len(kept), 'row')}. The column "
        "'possible' has the classes that cannot be ruled out.",
    )


def _outside_range(model: Predictor, features: pd.DataFrame) -> Added | None:
    far = model.reference.far_outside(features) if model.reference else pd.DataFrame()
    if not (rows := int(far.any(axis=1).sum())):
        return None
    return Added(
        pd.DataFrame({"outside_range": _named(far.to_numpy(), far.columns.to_numpy(), ", ")}),
        f"The column 'outside_range' marks {counted(rows, 'row')} far outside the training range.",
    )


def _reasons(model: Predictor, features: pd.DataFrame, count: int) -> Added:
    found, positive = reasons_for(model, features), model.contents["positive"]
    values = found.as_frame().add_prefix("shapley_").rename(columns={f"shapley_{BASE}": BASE})
    whose = "the predicted class" if positive is None else quoted(positive)
    about = f"The reasons explain the probability of {whose}"
    if positive is not None:
        about = f"In the reasons, the risk is the probability of {whose}"
        about += f", counted from a base of {percent(found.base[0])}" if len(features) else ""
    about += ". Points are percentage points."
    if not hasattr(model.classifier, "predict_proba"):
        about += " This model gives no probabilities, so its answer counts as 100% or 0%."
    return Added(pd.concat([found.in_words(model, count), values], axis=1), about)


def _named(marks: Bools, names: Any, joint: str) -> "pd.Series[str]":
    """For each row, the names that it has marked."""
    distinct, places = np.unique(marks, axis=0, return_inverse=True)
    texts = pd.array([joint.join(names[own]) or None for own in distinct], dtype="str")
    return pd.Series(texts.take(places.ravel()))


def _lined_up(predicted: pd.DataFrame, new: NewRows) -> pd.DataFrame:
    """One row for each of the user's, beside their columns, so that identifiers stay with it."""
    columns = {"row": pd.Series(new.rows), **dict(predicted.items())}
    for name, values in new.table.items():
        while name in columns:
            name = f"input_{name}"
        columns[str(name)] = values
    every_row = pd.RangeIndex(len(new.rows) + new.empty_rows, name="row")
    return pd.DataFrame(columns).set_index("row").reindex(every_row).reset_index()
