"""The one way to fit: a recipe as a scikit-learn classifier."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.metaestimators import available_if

from samefold.arrays import Floats, Ints
from samefold.config.models import class_path
from samefold.datasets.labels import positive_class
from samefold.models.calibration import unfitted_calibration
from samefold.models.catalogue import KINDS
from samefold.models.class_weights import weigh
from samefold.models.ensemble import fit_ensemble
from samefold.models.estimators import (
    build_estimator,
    has_converged,
    reproducibly,
)
from samefold.models.existing_score import ExistingScore
from samefold.models.inner_folds import Training
from samefold.models.libraries import Renumbered
from samefold.models.prediction import (
    FittedClassifier,
    as_array,
    own_columns,
    score_method,
)
from samefold.models.preprocessing import (
    Memory,
    categorical_arguments,
    fit_preprocessing,
    preprocessed,
    scaling_of,
)
from samefold.models.recipe import Recipe
from samefold.models.search import Choice, Scorer, search
from samefold.models.selection import strongest_columns
from samefold.models.stored_rows import stores_rows

ONE_CLASS = "A training fold held only one class, so the model always predicted it there."


class Classifier(FittedClassifier):
    """Search, selection, preprocessing, weights, estimator, calibration and threshold.

    `classes` are all labels in their order, of which the training rows may lack some. Tuning
    optimises the first of `scoring` that is defined. Fits with one `memory` share preprocessing.
    """

    fit_seconds_: float
    """With the search, and with the preprocessing even where it was shared."""
    has_converged_: bool
    is_calibrated_: bool
    stores_rows_ = False
    threshold_source_: str | None
    """A key of `description.THRESHOLD_SOURCES`, unless the labels are the estimator's own."""

    def __init__(
        self,
        recipe: Recipe,
        classes: Sequence[Any] | None = None,
        scoring: Sequence[Scorer] = (),
        memory: Memory | None = None,
    ) -> None:
        self.recipe = recipe
        self.classes = classes
        self.scoring = scoring
        self.memory = memory

    def fit(self, X: Any, y: Any, groups: Any = None, times: Any = None) -> Self:
        """Inner folds keep each of `groups` together, and train on earlier `times` only."""
        recipe = self.recipe
        self.classes_ = as_array(np.unique(y) if self.classes is None else self.classes)
        index_of = {label: index for index, label in enumerate(self.classes_.tolist())}
        y = np.array([index_of.get(label, -1) for label in np.asarray(y).tolist()])
        if y.min() < 0:
            raise ValueError("y holds a label that is not among `classes`.")
        labels = self._labels()
        self.positive_ = positive_class(labels, y, recipe.positive) if len(labels) == 2 else None
        rows = Training(pd.DataFrame(X), y, _ranks(groups), _ranks(times))
        if np.ptp(y) == 0 and recipe.model.kind != "baseline" and not recipe.model.score:
            return self._fit_one_class(rows)
        if recipe.model.kind == "ensemble":
            mean, choice, has_converged = fit_ensemble(self, rows)
            self.columns_ = mean.columns_among(rows.X.columns)
            unchanged = FunctionTransformer().fit(own_columns(rows.X, self.columns_))
            return self._keep(unchanged, mean, choice, has_converged)
        return self.fit_chosen(rows, search(self, rows))

    def fit_chosen(self, rows: Training, choice: Choice) -> Self:
        """The second half of `fit`: preprocessing and estimator, on all training rows."""
        recipe, y = self.recipe, rows.y
        spec = recipe.with_params(choice.params).model if choice.params else recipe.model
        # Building first keeps the import of the estimator's module out of the time.
        build = partial(build_estimator, spec, recipe.seed, self._labels(), len(y))
        model = build()
        matrix, preparing, transformer = self._prepare(rows)
        arguments = categorical_arguments(spec, transformer)
        with reproducibly(recipe.seed) as caught:
            start = perf_counter()
            try:
                notes = _fit_estimator(model, matrix, y, recipe.is_weighted, arguments)
            except ValueError:
                if len(np.unique(y)) > y.max():
                    raise
                # XGBoost, for one, refuses classes with a gap in their numbers.
                model = Renumbered(build())
                notes = _fit_estimator(model, matrix, y, recipe.is_weighted, arguments)
            seconds = choice.seconds + preparing + perf_counter() - start
        self.stores_rows_ = stores_rows(model, matrix)
        if isinstance(model, ExistingScore):
            notes += model.notes()
        choice = replace(choice, notes=(*choice.notes, *notes), seconds=seconds)
        return self._keep(transformer, model, choice, has_converged(caught))

    def member(self, recipe: Recipe) -> Self:
        """An unfitted classifier that knows this one's classes."""
        recipe = recipe.model_copy(update={"positive": self.recipe.positive})
        member = type(self)(recipe, self.classes, self.scoring, self.memory)
        member.classes_, member.positive_ = self.classes_, self.positive_
        return member

    def _fit_one_class(self, rows: Training) -> Self:
        model = OnlyClass(build_estimator(self.recipe.model, self.recipe.seed, self._labels()))
        matrix, seconds, transformer = self._prepare(rows)
        choice = Choice(notes=(ONE_CLASS,), seconds=seconds)
        if self.recipe.may_calibrate and score_method(model) == "decision_function":
            counts = np.bincount(rows.y, minlength=len(self.classes_))
            choice = replace(choice, calibration=unfitted_calibration(counts, False))
        return self._keep(transformer, model.fit(matrix, rows.y), choice, True)

    def _prepare(self, rows: Training) -> tuple[Any, ...]:
        spec, start = self.recipe.model, perf_counter()
        self.columns_ = list(spec.features) or None
        if spec.select:
            X = own_columns(rows.X, self.columns_)
            self.columns_ = strongest_columns(X, rows.y, spec.select)
        X, selecting = own_columns(rows.X, self.columns_), perf_counter() - start
        # The baseline looks at no column, and encoding them all can take gigabytes.
        scaling = None if spec.kind == "baseline" else scaling_of(spec)
        settings = scaling, self.recipe.seed, X, rows.y
        matrix, seconds, transformer = self._shared(fit_preprocessing, *settings)
        return matrix, selecting + seconds, transformer

    def _keep(self, transformer: Any, model: Any, choice: Choice, has_converged: bool) -> Self:
        self.pipeline_ = Pipeline([("prepare", transformer), ("model", model)])
        self.chosen_, self.notes_, self.has_converged_ = choice.params, choice.notes, has_converged
        self.calibration_, self.is_calibrated_ = choice.calibration, choice.is_calibrated
        self.threshold_, self.priors_ = choice.decision.threshold, choice.decision.priors
        self.threshold_source_, self.fit_seconds_ = choice.decision.source, choice.seconds
        path = class_path(model)
        kinds = [kind for kind in KINDS.values() if kind.estimator == path]
        self._is_one_pass = any(kind.one_pass(model) for kind in kinds)
        self._keeps_ties = any(kind.keeps_ties(model) for kind in kinds)
        return self

    def _labels(self) -> list[str]:
        return [str(label) for label in self.classes_.tolist()]

    def preprocess(self, X: Any) -> tuple[Any, float]:
        if not hasattr(self, "pipeline_"):
            raise NotFittedError("This classifier is not fitted yet.")
        return self._shared(preprocessed, self.pipeline_["prepare"], own_columns(X, self.columns_))

    def _shared(self, function: Callable[..., tuple[Any, ...]], *arguments: Any) -> tuple[Any, ...]:
        return self.memory.call(function, *arguments) if self.memory else function(*arguments)

    def _estimator(self) -> Any:
        """scikit-learn's tools ask which scores a classifier gives before they fit it."""
        if hasattr(self, "pipeline_"):
            return super()._estimator()
        return build_estimator(self.recipe.model, self.recipe.seed)

    def _recalibrates(self) -> bool:
        if hasattr(self, "pipeline_"):
            return super()._recalibrates()
        return self.recipe.may_calibrate


def _ranks(values: Any) -> Ints | None:
    return None if values is None else np.unique(values, return_inverse=True)[1]


def _fit_estimator(
    model: Any, matrix: Any, y: Ints, is_weighted: bool, arguments: dict[str, Any]
) -> tuple[str, ...]:
    """Returns the notes on the class weights."""
    if getattr(model, "early_stopping", None) == "auto" and 1 in np.bincount(y):
        # On a large table, boosting holds out a share of each class, which one row cannot give.
        model.set_params(early_stopping=False)
    weights, notes = weigh(
        model.estimator if isinstance(model, Renumbered) else model, y, is_weighted
    )
    model.fit(matrix, y, **weights, **arguments)
    return notes


class OnlyClass(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """For training rows of one class, which most estimators refuse.

    It gives the same kind of score as the estimator it replaces, so that all folds agree.
    """

    def __init__(self, replaced: Any) -> None:
        self.replaced = replaced

    def fit(self, X: Any, y: Ints) -> Self:
        self.classes_ = np.unique(y)
        return self

    def predict(self, X: Any) -> Ints:
        return np.repeat(self.classes_, X.shape[0])

    def _certainty(self, X: Any) -> Floats:
        return np.ones((X.shape[0], 1))

    predict_proba = available_if(lambda self: hasattr(self.replaced, "predict_proba"))(_certainty)
    decision_function = available_if(lambda self: hasattr(self.replaced, "decision_function"))(
        _certainty
    )
