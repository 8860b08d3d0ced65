"""Save a fitted model with all that new rows need, and load it to predict frames of text."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from samefold.config import FileLayout
from samefold.datasets.dataset import Dataset, Role
from samefold.datasets.reading import schema_of
from samefold.evaluation.external.profile import profile_of
from samefold.export.model_file import installed_versions, read_contents, write_contents
from samefold.export.predictor import Predictor
from samefold.export.probe import make_probe
from samefold.models.prediction import FittedClassifier
from samefold.models.recipe import Recipe
from samefold.models.stored_rows import NOTE


@dataclass(frozen=True)
class SavedModel:
    name: str
    dataset: str
    classes: tuple[str, ...]
    positive: str | None
    """The positive class's label, when there are two classes."""
    threshold: float | None
    roles: dict[str, Role]
    """Every column of the training table, in its order."""
    levels: dict[str, tuple[str, ...]]
    """The values that each categorical column had in training."""
    layout: FileLayout
    chosen: dict[str, Any]
    versions: dict[str, str]
    notes: tuple[str, ...]
    """What the user should be told before relying on the predictions."""
    predictor: Predictor = field(repr=False)

    def predict(self, features: pd.DataFrame) -> pd.DataFrame:
        """`predicted` as text, and `score_<label>` for each class if the model gives scores."""
        return self.predictor.predict(features)


def contents_of(
    fitted: FittedClassifier,
    recipe: Recipe,
    dataset: Dataset,
    dataset_name: str,
) -> dict[str, Any]:
    """What a model file holds. `migration.py` makes the same of an earlier release's file."""
    schema = schema_of(dataset)
    if fitted.columns_ is not None:  # New rows need only the columns that the model takes.
        dataset = replace(dataset, features=dataset.features[fitted.columns_])
    features, point = dataset.features, recipe.operating_point
    stores_rows = getattr(fitted, "stores_rows_", False)
    contents = {
        "name": recipe.model.name,
        "dataset": dataset_name,
        "pipeline": fitted.pipeline_,
        "classes": list(dataset.classes),
        "positive": None if fitted.positive_ is None else dataset.classes[fitted.positive_],
        "threshold": fitted.threshold_,
        "threshold_source": getattr(fitted, "threshold_source_", None),
        "calibration": fitted.calibration_,
        "priors": fitted.priors_,
        "features": list(features.columns),
        "schema": schema.with_features(features.columns).to_json(),
        "chosen": fitted.chosen_,
        "notes": [*fitted.notes_, *[NOTE] * stores_rows],
        "stores_rows": stores_rows,
        "operating_point": point and point.model_dump(exclude_none=True),
        "versions": installed_versions(),
        "development": asdict(profile_of(dataset)),
    }
    return contents | {"probe": make_probe(contents, features)}


def save_model(
    fitted: FittedClassifier,
    recipe: Recipe,
    dataset: Dataset,
    dataset_name: str,
    path: Path,
) -> None:
    write_contents(contents_of(fitted, recipe, dataset, dataset_name), path)


def load_model(path: str | Path, trust: Sequence[str] = ()) -> SavedModel:
    """`trust` names the types of a custom estimator that may be loaded."""
    contents, doubt = read_contents(Path(path), trust)
    predictor = Predictor(contents)
    schema = predictor.schema
    return SavedModel(
        name=contents["name"],
        dataset=contents["dataset"],
        classes=tuple(contents["classes"]),
        positive=contents["positive"],
        threshold=contents["threshold"],
        roles={name: column.role for name, column in schema.columns.items()},
        levels={name: schema.columns[name].levels for name in schema.names("categorical")},
        layout=schema.layout,
        chosen=contents["chosen"],
        versions=contents["versions"],
        notes=(*contents["notes"], *filter(None, [doubt or _checked(contents["versions"])])),
        predictor=predictor,
    )


def _checked(versions: dict[str, str]) -> str | None:
    saved, installed = versions["scikit-learn"], installed_versions()["scikit-learn"]
    if saved == installed:
        return None
    return (
        f"The model was saved with scikit-learn {saved}, and {installed} is installed. "
        "It predicts the same as before for the made-up rows that it carries."
    )
