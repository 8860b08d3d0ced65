"""The one way to fit: a recipe as a scikit-learn classifier."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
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
from samefold.models.class_weights import CANNOT_WEIGH, ONLY_THRESHOLD
from samefold.models.ensemble import fit_ensemble
from samefold.models.estimators import build_estimator
from samefold.models.fitting import fit_estimator
from samefold.models.own_types import OwnTypes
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
from samefold.models.training import Training

ONE_CLASS = "A training fold held only one class, so the model always predicted it there."


class Classifier(FittedClassifier):
    """Search, selection, preprocessing, weights, estimator, calibration and threshold.

    `classes` are all labels in their order, of which the training rows may lack some. Tuning
    optimises the first of `scoring` that is defined. Fits with one `memory` share preprocessing.
    A user's estimator sees the classes as `labels`, and the columns with `dtypes`.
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
        labels: Sequence[Any] | None = None,
        dtypes: Mapping[Any, Any] | None = None,
    ) -> None:
        self.recipe = recipe
        self.classes = classes
        self.scoring = scoring
        self.memory = memory
        self.labels = labels
        self.dtypes = dtypes

    def fit(self, X: Any, y: Any, groups: Any = None, times: Any = None) -> Self:
        """Every inner split keeps each of `groups` together, and trains on earlier `times` only."""
        recipe = self.recipe
        self.classes_ = as_array(np.unique(y) if self.classes is None else self.classes)
        index_of = {label: index for index, label in enumerate(self.classes_.tolist())}
        y = np.array([index_of.get(label, -1) for label in np.asarray(y).tolist()])
        if y.min() < 0:
            raise ValueError("y holds a label that is not among `classes`.")
        names = list(map(str, self.classes_.tolist()))
        self.positive_ = positive_class(names, y, recipe.positive) if len(names) == 2 else None
        times = np.arange(len(y)) if times is None and recipe.is_time_ordered else times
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
        recipe = self.recipe.with_params(choice.params) if choice.params else self.recipe
        matrix, preparing, transformer = self.prepare(rows)
        classes = self.classes_.tolist()
        labels, arguments = self.labels or classes, categorical_arguments(recipe.model, transformer)
        fitted = fit_estimator(recipe, matrix, rows, classes, labels, arguments)
        self.stores_rows_ = stores_rows(fitted.model, matrix)
        is_moved = choice.decision.source == "prevalence"
        notes = (ONLY_THRESHOLD if is_moved and x == CANNOT_WEIGH else x for x in fitted.notes)
        seconds = choice.seconds + preparing + fitted.seconds
        choice = replace(choice, notes=(*choice.notes, *notes), seconds=seconds)
        self._keep(transformer, fitted.model, choice, fitted.has_converged)
        if recipe.model.estimator is not None:
            self.pipeline_.labels_ = fitted.labels
        return self

    def alike(self, recipe: Recipe, memory: Memory | None) -> Self:
        """An unfitted classifier that knows this one's classes."""
        classes = self.classes_.tolist()
        other = type(self)(recipe, classes, self.scoring, memory, self.labels, self.dtypes)
        other.classes_, other.positive_ = self.classes_, self.positive_
        return other

    def _fit_one_class(self, rows: Training) -> Self:
        model = OnlyClass(build_estimator(self.recipe.model, self.recipe.seed))
        matrix, seconds, transformer = self.prepare(rows)
        choice = Choice(notes=(ONE_CLASS,), seconds=seconds)
        if self.recipe.may_calibrate and score_method(model) == "decision_function":
            counts = np.bincount(rows.y, minlength=len(self.classes_))
            choice = replace(choice, calibration=unfitted_calibration(counts, False))
        return self._keep(transformer, model.fit(matrix, rows.y), choice, True)

    def prepare(self, rows: Training) -> tuple[Any, ...]:
        """The rows as the estimator is fitted on them, the seconds, and the fitted transformer."""
        spec, start = self.recipe.model, perf_counter()
        self.columns_ = list(spec.features) or None
        if spec.select:
            X = own_columns(rows.X, self.columns_)
            self.columns_ = strongest_columns(X, rows.y, spec.select, rows.groups)
        X, selecting = own_columns(rows.X, self.columns_), perf_counter() - start
        # The baseline looks at no column, and encoding them all can take gigabytes.
        scaling = None if spec.kind == "baseline" else scaling_of(spec)
        if scaling is None and spec.estimator is not None and self.dtypes:
            own = OwnTypes.of({name: self.dtypes[name] for name in X if name in self.dtypes})
            return own.transform(X), perf_counter() - start, own
        settings = scaling, self.recipe.seed, rows._replace(X=X)
        matrix, seconds, transformer = self._shared(fit_preprocessing, *settings)
        return matrix, selecting + seconds, transformer

    def _keep(self, transformer: Any, model: Any, choice: Choice, has_converged: bool) -> Self:
        self.pipeline_ = Pipeline([("prepare", transformer), ("model", model)])
        self.chosen_, self.has_converged_ = choice.params, has_converged
        self.notes_ = (*choice.notes, *choice.decision.notes)
        self.calibration_, self.is_calibrated_ = choice.calibration, choice.is_calibrated
        self.threshold_, self.priors_ = choice.decision.threshold, choice.decision.priors
        self.threshold_source_, self.fit_seconds_ = choice.decision.source, choice.seconds
        path = class_path(model)
        kinds = [kind for kind in KINDS.values() if kind.estimator == path]
        self._is_one_pass = any(kind.one_pass(model) for kind in kinds)
        self._keeps_ties = any(kind.keeps_ties(model) for kind in kinds)
        return self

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
