"""What is saved of a fitted model, and how the commands load it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, astuple, replace
from pathlib import Path
from typing import Any

import numpy as np

from samefold.datasets.dataset import Dataset
from samefold.datasets.reading import schema_of
from samefold.datasets.schema import Schema
from samefold.datasets.usual_values import sample_of, some_rows
from samefold.evaluation.external.profile import Profile, profile_of
from samefold.evaluation.inference.independent import Score
from samefold.evaluation.prediction_sets import PredictionSets
from samefold.export.background import make_background
from samefold.export.model_file import installed_versions, read_contents
from samefold.export.own_categories import forget_rare_categories
from samefold.export.predictor import Predictor, classifier_of
from samefold.export.probe import make_probe
from samefold.export.reasons import MOST_COLUMNS
from samefold.export.reference import make_reference
from samefold.models.base import Classifier
from samefold.models.estimators import reproducibly
from samefold.models.prediction import FittedClassifier
from samefold.models.recipe import Recipe
from samefold.models.stored_rows import NOTE

PREDICTED_ROWS = 2000


def contents_of(
    fitted: Classifier,
    recipe: Recipe,
    dataset: Dataset,
    dataset_name: str,
    scores: Mapping[str, Score] | None = None,
    sets: PredictionSets | None = None,
) -> dict[str, Any]:
    """What a model file holds. `migration/` makes the same of an earlier release's file."""
    schema = schema_of(dataset)
    if fitted.columns_ is not None:  # New rows need only the columns that the model takes.
        dataset = replace(dataset, features=dataset.features[fitted.columns_])
    features, point = dataset.features, recipe.operating_point
    about_categories = forget_rare_categories(fitted, features, schema)
    outcome = schema.outcome and schema.outcome.in_words(schema.target)
    about_outcome = [f"The model gives the risk of {outcome}."] if outcome else []
    contents = {
        "name": recipe.model.name,
        "dataset": dataset_name,
        "pipeline": fitted.pipeline_,
        "classes": list(dataset.classes),
        "positive": None if fitted.positive_ is None else dataset.classes[fitted.positive_],
        "threshold": fitted.threshold_,
        "threshold_source": fitted.threshold_source_,
        "calibration": fitted.calibration_,
        "priors": fitted.priors_,
        "features": list(features.columns),
        "schema": schema.with_features(features.columns).to_json(),
        "chosen": fitted.chosen_,
        "notes": [*fitted.notes_, *[NOTE] * fitted.stores_rows_, *about_categories, *about_outcome],
        "stores_rows": fitted.stores_rows_,
        "operating_point": point and point.model_dump(exclude_none=True),
        "versions": installed_versions(),
        "development": asdict(profile := profile_of(dataset)),
        "scores": {metric: astuple(each) for metric, each in (scores or {}).items()},
        "cutoffs": sets and np.array(sets.cutoffs),
    }
    with reproducibly(recipe.seed):
        contents |= _of_the_rows(classifier_of(contents), dataset, schema, profile, sets)
    return contents | {"probe": make_probe(contents, features)}


def _of_the_rows(
    model: FittedClassifier,
    dataset: Dataset,
    schema: Schema,
    profile: Profile,
    sets: PredictionSets | None,
) -> dict[str, Any]:
    """What new rows are compared with. A user's estimator may refuse the made-up rows."""
    features, _, weights = sample_of(dataset, rows := some_rows(dataset.features, PREDICTED_ROWS))
    found: dict[str, Any] = {"reference": None, "background": None}
    with suppress(Exception):
        predicted = model.respond(features.copy(), needs_scores=False).predicted
        tested = sets.predicted if sets else []
        found["reference"] = asdict(make_reference(dataset, profile, rows, predicted, tested))
        if features.shape[1] <= MOST_COLUMNS:
            mean = np.average(model.chances(features.copy()), axis=0, weights=weights)
            found["background"] = make_background(model.chances, dataset, schema, mean)
    return found


def load_predictor(path: str | Path, trust: Sequence[str] = ()) -> Predictor:
    """`trust` names the types of a custom estimator that may be loaded."""
    contents, warning = read_contents(Path(path), trust)
    about_versions = warning or _checked(contents["versions"])
    return Predictor(contents, (*contents["notes"], *filter(None, [about_versions])))


def _checked(versions: dict[str, str]) -> str | None:
    saved, installed = versions["scikit-learn"], installed_versions()["scikit-learn"]
    if saved == installed:
        return None
    return (
        f"The model was saved with scikit-learn {saved}, and {installed} is installed. "
        "It predicts the same as before for the made-up rows that it carries."
    )
