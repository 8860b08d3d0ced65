"""`samefold.validate`: a fitted model on a labelled table, in memory."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from samefold.config import Cohort
from samefold.datasets.reading.advice import advising, for_python, reworded
from samefold.export.classifier import FinalClassifier, load_classifier
from samefold.library.driver import as_in_a_worker
from samefold.library.frames import cohort_of, cohorts_of
from samefold.library.results import Results, as_stored
from samefold.messages import UserError, quoted, suggestion
from samefold.naming import numbered
from samefold.report.validation import plain_validation, validation_page
from samefold.steps.validation import validate, validation_tables

SETTINGS = Cohort.model_fields.keys() - {"path"} | {"subgroups"}


def run_validation(
    model: Any, X: Any, y: Any, development: Any, trust: Sequence[str], settings: dict[str, Any]
) -> Results:
    for key in settings.keys() - SETTINGS:
        hint = suggestion(key, sorted(SETTINGS))
        raise UserError(f"`validate` has no setting {quoted(key)}. {hint}")
    if y is not None and "target" in settings:
        raise UserError("Give either `y` or `target`.")
    file = Path(model).expanduser() if isinstance(model, str | PathLike) else None
    model = load_classifier(file, trust) if file else model
    if not isinstance(model, FinalClassifier):
        raise UserError("`validate` takes `results.model`, or a model that samefold saved, first.")
    named = settings.pop("subgroups", None)
    subgroups = [] if named is None else list(map(str, np.atleast_1d(named)))
    table = cohort_of({"target": y, **settings, "path": X}, numbered("external"))
    fitted_on = next(iter(cohorts_of(development)), None)
    wording = for_python(has_cohorts=False)
    with as_in_a_worker(), advising(wording):
        found = validate(model.contents_, file, table, fitted_on, subgroups, "`development=`")
    found = reworded(replace(found, notes=[*model.notes_, *found.notes]), wording)
    return Results(
        summary=plain_validation(found),
        tables={name: as_stored([frame]) for name, frame in validation_tables(found).items()},
        models={found.dataset: model},
        page=partial(validation_page, found),
    )
