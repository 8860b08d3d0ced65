"""What a model predicts at every point of a plane, and how confidently."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd
from sklearn.svm import SVC

from samefold.arrays import Floats, Ints
from samefold.datasets.dataset import Dataset
from samefold.datasets.labels import find_columns
from samefold.evaluation.cross_validation import fit_classifier
from samefold.models.base import Classifier
from samefold.models.encoders.codes import are_categories_too
from samefold.models.estimators import reproducibly
from samefold.models.prediction import Response
from samefold.studies.context import Findings, TaskContext
from samefold.studies.sampling import learnable, sample_rows, with_features

GRID = 90
MOST_FITTED_ROWS = 1000
MOST_POINTS = 500
# Every pair of classes has a margin, and more than these make a tangle.
MOST_CLASSES_WITH_MARGINS = 12
NO_PLANE = "A surface needs two numeric columns. Codes, such as a user's number, do not count."
MOST_CANDIDATES = 40
MOST_ROWS_FOR_CHOOSING = 5000
ONLY = "surface"


@dataclass(frozen=True)
class Surface:
    grid: pd.DataFrame
    """GRID rows of GRID points, from the bottom left."""
    points: pd.DataFrame
    features: list[str]
    extent: list[float]
    classes: Sequence[str]
    fitted_rows: int
    support_vectors: int | None


def with_surfaces(found: Findings, surfaces: Mapping[str, Surface]) -> Findings:
    facts = {name: dict(vars(surface)) for name, surface in surfaces.items()}
    frames = {
        f"{part} {name}": facts[name].pop(part) for name in facts for part in ("grid", "points")
    }
    return replace(found, drawing=frames, facts=found.facts | {"surfaces": facts})


def surfaces_in(found: Findings) -> dict[str, Surface]:
    return {
        name: Surface(found.drawing[f"grid {name}"], found.drawing[f"points {name}"], **facts)
        for name, facts in found.facts["surfaces"].items()
    }


def surface(context: TaskContext) -> Findings:
    dataset, seed = learnable(context.load()[0]), context.recipe.seed
    named = context.task.settings["features"]
    if (pair := drawn_pair(dataset, named, seed)) is None:
        return Findings(failure=NO_PLANE)
    plane, rows = with_features(dataset, pair), sample_rows(dataset.target, MOST_FITTED_ROWS, seed)
    drawn = surface_of(
        fit_classifier(context.recipe, plane, rows, context.memory), plane, rows, seed
    )
    facts = {
        "rows": len(plane.target),
        "columns": dataset.features.shape[1],
        "is_named": bool(named),
    }
    return with_surfaces(Findings(facts=facts), {ONLY: drawn})


def drawn_pair(dataset: Dataset, named: Sequence[str], seed: int) -> list[str] | None:
    """The named columns, or else the pair with the least Wilks' lambda."""
    numeric = dataset.names("numeric")
    if named:
        return find_columns(named, numeric, "surface_features")
    codes = {column.name for column in dataset.columns if are_categories_too([column])}
    numeric = [name for name in numeric if name not in codes]
    if len(numeric) <= 2:
        return numeric if len(numeric) == 2 else None
    rows = sample_rows(dataset.target, MOST_ROWS_FOR_CHOOSING, seed)
    values = dataset.features[numeric].iloc[rows]
    centred = ((values - values.mean()) / values.std()).fillna(0)
    within = centred - centred.groupby(dataset.target[rows]).transform("mean")
    unexplained = ((within**2).sum() / (centred**2).sum()).fillna(1)
    # A column of two values gives two lines of points, which show little of a boundary.
    order = (unexplained + (values.nunique() <= 2)).sort_values(kind="stable")
    plenty = max(2, int((values.nunique() > 2).sum()))
    best = set(order.index[: min(plenty, MOST_CANDIDATES)])
    names = [name for name in numeric if name in best]
    left, total = (
        frame[names].to_numpy().T @ frame[names].to_numpy() for frame in (within, centred)
    )
    ridge = 1e-6 * len(rows) * np.eye(2)

    def wilks_lambda(pair: tuple[int, int]) -> float:
        block = np.ix_(pair, pair)
        return float(np.linalg.det(left[block] + ridge) / np.linalg.det(total[block] + ridge))

    return [names[index] for index in min(combinations(range(len(names)), 2), key=wilks_lambda)]


def surface_of(
    classifier: Classifier, plane: Dataset, rows: Ints, seed: int, marks_support: bool = False
) -> Surface:
    """`plane` has two numeric features, and the classifier was fitted on its `rows`."""
    rows = rows[plane.is_known[rows]]
    values = plane.features.iloc[rows]
    (left, right), (bottom, top) = (_limits(column) for _, column in values.items())
    x, y = np.meshgrid(np.linspace(left, right, GRID), np.linspace(bottom, top, GRID))
    grid = pd.DataFrame(np.column_stack([x.ravel(), y.ravel()]), columns=values.columns)
    with reproducibly(seed):
        response = classifier.respond(grid)
    shading = pd.DataFrame({"predicted": response.predicted, "confidence": confidence(response)})
    points = values.set_axis(["x", "y"], axis=1).assign(actual=plane.target[rows])
    model, support = classifier.pipeline_["model"], None
    # An SVM's scores per class are mostly votes, which do not fade at the boundary.
    if isinstance(model, SVC) and len(model.classes_) <= MOST_CLASSES_WITH_MARGINS:
        margins = margin(model, classifier.pipeline_["prepare"].transform(grid))
        shading = shading.assign(confidence=np.tanh(margins.clip(0)), margin=margins)
        if marks_support:
            points["is_support"] = np.isin(np.arange(len(rows)), model.support_)
            support = len(model.support_)
    shown = sample_rows(plane.target[rows], MOST_POINTS, seed)
    about = list(values.columns), [left, right, bottom, top], plane.classes, len(rows)
    return Surface(shading, points.iloc[shown].dropna(), *about, support)


def confidence(response: Response) -> Floats:
    """From 0 where two classes score the same, to 1 where one is certain."""
    if response.scores is None:
        return np.ones(len(response.predicted))
    ordered = np.sort(np.nan_to_num(response.scores, nan=-np.inf), axis=1)
    lead = np.nan_to_num(ordered[:, -1] - ordered[:, -2], nan=0)
    return np.asarray(lead if response.are_probabilities else np.tanh(lead / 2))


def margin(model: SVC, prepared: Floats) -> Floats:
    """By how much the winning class beats its closest rival. The margin ends where this is 1."""
    by_pair = copy(model).set_params(decision_function_shape="ovo", break_ties=False)
    values = by_pair.decision_function(prepared).reshape(len(prepared), -1)
    least = np.full((len(model.classes_), len(prepared)), np.inf)
    for (first, second), value in zip(combinations(range(len(least)), 2), values.T, strict=True):
        least[first] = np.minimum(least[first], value)
        least[second] = np.minimum(least[second], -value)
    return np.asarray(least.max(axis=0))


def _limits(values: "pd.Series[float]") -> tuple[float, float]:
    low, high = np.nan_to_num([values.min(), values.max()])
    margin = 0.06 * (high - low) or 0.5
    return float(low - margin), float(high + margin)
