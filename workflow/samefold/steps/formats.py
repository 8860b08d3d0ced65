"""How each step's value is read from its file in data/derived/, and written to it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from samefold.drawing.blocks import Panel
from samefold.evaluation.importance import Importance
from samefold.evaluation.results import (
    Check,
    DatasetResult,
    FinalModel,
    Fit,
    ModelResult,
    Race,
    ScoredModel,
    TrialScores,
)
from samefold.steps import store
from samefold.steps.files import read_json, replacing, write_json


class Format(NamedTuple):
    read: Callable[[Path], Any]
    write: Callable[[Path, Any], None]


def _json(kind: Any) -> Format:
    return Format(partial(read_json, kind=kind), write_json)


def _predictions_with(kind: Any) -> Format:
    return Format(
        partial(store.read_predictions, kind=kind),
        lambda path, value: store.write_predictions(path, *value),
    )


def _write_saved(path: Path, final: Any) -> None:
    record, classifier = final
    with replacing(path) as temporary:
        classifier.save(temporary)
    write_json(path.with_suffix(".json"), replace(record, file=f"{path.parent.name}/{path.name}"))


DATASET = Format(store.read_dataset, store.write_dataset)
FOLDS = Format(store.read_folds, store.write_folds)
NOTHING = _json(None)
CHECKS = _json(list[Check])
FITS = _predictions_with(list[Fit])
TESTED = _predictions_with(Fit)
SCORES = Format(
    lambda path: ScoredModel(*store.read_predictions(path, ModelResult)[::-1]),
    lambda path, scored: store.write_predictions(path, scored.predictions, scored.result),
)
RESULT = _json(DatasetResult)
CHOICE = _json(list[int])
RACE = _json(Race)
TRIAL = _json(TrialScores)
IMPORTANCE = _json(Importance)
FINAL = Format(
    lambda path: (read_json(path, FinalModel), None), lambda path, final: write_json(path, final[0])
)
SAVED = Format(lambda path: FINAL.read(path.with_suffix(".json")), _write_saved)
FINDINGS = Format(store.read_findings, store.write_findings)
PANEL = _json(Panel)
