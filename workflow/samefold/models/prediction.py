"""The one way to predict: from a fitted pipeline, its classes, calibration and threshold.

This file and all that it imports are copied into every MLflow model, and run without samefold.
"""

import inspect
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.pipeline import Pipeline
from sklearn.utils.metaestimators import available_if

from samefold.arrays import Floats, Ints
from samefold.models.calibration import Calibration, calibrated
from samefold.models.columnwise import Columns, Columnwise
from samefold.models.direct import direct_probabilities
from samefold.models.reuse import clock

MANY_ROWS = 10_000


@dataclass(frozen=True)
class Response:
    """A classifier's answer in one shape, whatever its estimator offers."""

    predicted: Ints
    """Indices into the classes."""
    scores: Floats | None
    """One column per class."""
    are_probabilities: bool
    seconds: float
    """The time to preprocess and classify the rows. A second pass for the scores is not in it."""


def _gives_probabilities(classifier: "FittedClassifier") -> bool:
    method = score_method(classifier._estimator())
    return method == "predict_proba" or (method is not None and classifier._recalibrates())


def _gives_decision_scores(classifier: "FittedClassifier") -> bool:
    """Not where the labels come from calibrated ones, as the two would disagree."""
    keeps_labels = classifier.calibration_ and classifier.calibration_.get("keeps_labels")
    is_own = not classifier._recalibrates() or (keeps_labels and classifier.threshold_ is None)
    return bool(is_own) and hasattr(classifier._estimator(), "decision_function")


class FittedClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    pipeline_: Pipeline
    """Its steps are "prepare" and "model". The model knows the classes by their indices, or else
    by the pipeline's `labels_`."""
    classes_: NDArray[Any]
    threshold_: float | None = None
    """A row is called positive when its score for the positive class is at least this."""
    positive_: int | None
    """The index of the positive class, when there are two."""
    calibration_: Calibration | None = None
    priors_: Floats | None = None
    """With more than two classes, a row gets the one whose probability most exceeds its prior."""
    columns_: list[Any] | None = None
    """The columns that it takes from a table, unless it takes them all."""
    is_one_pass_ = False
    """Whether the predicted class can be read from the scores, which spares a slow second pass."""
    keeps_ties_ = False
    """Whether it can even where two scores tie."""

    @classmethod
    def from_parts(
        cls,
        pipeline: Pipeline,
        classes: Sequence[Any],
        threshold: float | None = None,
        positive: int | None = None,
        calibration: Calibration | None = None,
        priors: Floats | None = None,
        columns: list[Any] | None = None,
    ) -> Self:
        fitted = cls()
        fitted.pipeline_, fitted.classes_ = pipeline, as_array(classes)
        fitted.threshold_, fitted.positive_ = threshold, positive
        fitted.calibration_, fitted.priors_, fitted.columns_ = calibration, priors, columns
        return fitted

    def fit(self, X: Any, y: Any) -> Self:
        # Ignoring the call would let cross-validation score the model on its own training rows.
        raise TypeError("This model is fitted already, and cannot be fitted again.")

    def preprocess(self, X: Any) -> tuple[Any, float]:
        """The rows as the estimator takes them, and the seconds that this took."""
        prepare = self.pipeline_.steps[0][1]
        if isinstance(X, Columns):
            if isinstance(prepare, Columnwise):
                return transform(prepare, X)
            X = X.frame.copy()  # An estimator may write into its input, which others need too.
        return transform(prepare, own_columns(X, self.columns_))

    def respond(self, X: Any, needs_scores: bool = True) -> Response:
        model, (matrix, seconds) = self._estimator(), self.preprocess(X)
        method = score_method(model)
        are_probabilities = method == "predict_proba"
        has_own_labels = self.threshold_ is None and self.priors_ is None
        if not needs_scores and has_own_labels and not self._recalibrates():
            method = None
        # An estimator may write into its input, which a second pass needs as it was.
        rows = deepcopy(matrix) if method and not self.is_one_pass_ else matrix
        start = perf_counter()
        raw = call_method(model, method, rows) if method and self.is_one_pass_ else None
        if raw is not None and (self.keeps_ties_ or not _has_ties(raw)):
            answers = model.classes_[raw.argmax(axis=1) if are_probabilities else (raw >= 0) * 1]
        else:
            start = perf_counter()
            answers = call_method(model, "predict", rows)
        seconds += perf_counter() - start
        predicted = class_indices(answers, matrix.shape[0], self._models_labels())
        if method is None:
            return Response(predicted, None, are_probabilities, seconds)
        scores = self._by_class(call_method(model, method, matrix) if raw is None else raw, method)
        response = Response(predicted, scores, are_probabilities, seconds)
        return adjusted(response, self.calibration_, self.positive_, self.threshold_, self.priors_)

    def predict(self, X: Any) -> NDArray[Any]:
        predicted = self.respond(X, needs_scores=False).predicted
        return self.classes_[predicted]

    @available_if(_gives_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        method = str(score_method(self._estimator()))
        scores = self._scores(X, method)
        if self.calibration_ is None:
            return scores
        return calibrated(scores, method == "predict_proba", self.calibration_)

    @available_if(_gives_decision_scores)  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Floats:
        scores = self._scores(X, "decision_function")
        return scores[:, 1] if len(self.classes_) == 2 else scores

    def chances(self, X: Any) -> Floats:
        """The probabilities. A model that has none gives its class 1 and the others 0."""
        if _gives_probabilities(self):
            return np.asarray(self.predict_proba(X))
        return np.eye(len(self.classes_))[self.respond(X, needs_scores=False).predicted]

    def _estimator(self) -> Any:
        return self.pipeline_.steps[-1][1]

    def _models_labels(self) -> Sequence[Any]:
        return getattr(self.pipeline_, "labels_", range(len(self.classes_)))

    def _recalibrates(self) -> bool:
        return self.calibration_ is not None and self.calibration_["slopes"] is not None

    def _scores(self, X: Any, method: str) -> Floats:
        matrix, _ = self.preprocess(X)
        return self._by_class(call_method(self._estimator(), method, matrix), method)

    def _by_class(self, raw: Any, method: str) -> Floats:
        """Spread the estimator's columns over all classes: its training rows may lack some."""
        learnt = self._estimator().classes_
        known = class_indices(learnt, len(learnt), self._models_labels())
        given = np.asarray(raw, dtype=float)
        if given.ndim == 1:
            given = np.column_stack([-given, given])
        if given.shape[1] != len(known) or np.isnan(given).any():
            raise ValueError("the model's scores are not one number for each row and class")
        unseen = 0.0 if method == "predict_proba" else np.nan
        scores = np.full((len(given), len(self.classes_)), unseen)
        scores[:, known] = given
        return scores


def adjusted(
    response: Response,
    calibration: Calibration | None,
    positive: int | None = None,
    threshold: float | None = None,
    priors: Floats | None = None,
) -> Response:
    """An estimator's response, calibrated and then labelled by the threshold or the priors."""
    if (scores := response.scores) is None:
        return response
    if calibration is not None:
        scores = calibrated(scores, response.are_probabilities, calibration)
        keeps_labels = calibration["slopes"] is None or calibration.get("keeps_labels")
        predicted = response.predicted if keeps_labels else scores.argmax(axis=1)
        response = Response(predicted, scores, True, response.seconds)
    if threshold is not None and positive is not None:
        return replace(response, predicted=classify(scores, positive, threshold))
    if priors is not None:
        return replace(response, predicted=(scores / np.where(priors, priors, 1)).argmax(axis=1))
    return response


def _has_ties(probabilities: Floats) -> bool:
    """Rounding can make two classes equal that the estimator's own `predict` tells apart."""
    is_top = probabilities > probabilities.max(axis=1, keepdims=True) - 1e-9
    return bool(np.count_nonzero(is_top) != len(probabilities))


def call_method(model: Any, method: str, rows: Any) -> Any:
    if method == "predict_proba" and (direct := direct_probabilities(model, rows)) is not None:
        return direct
    # CatBoost predicts on all cores, whatever it was fitted with, unless each call says no.
    function = getattr(model, method)
    code = getattr(inspect.unwrap(function), "__code__", None)
    if code and "thread_count" in code.co_varnames[: code.co_argcount]:
        return function(rows, thread_count=model.get_params().get("thread_count", 1))
    return function(rows)


def as_array(labels: Any) -> NDArray[Any]:
    """Text stays Python's, as numpy's own would drop a final NUL and turn numbers into text."""
    is_text = any(isinstance(label, str) for label in labels)
    return np.array(labels, dtype=object if is_text else None)


def own_columns(X: Any, columns: list[Any] | None) -> Any:
    return X if columns is None else pd.DataFrame(X)[columns]


def transform(transformer: Any, X: Any) -> tuple[Any, float]:
    start = clock()
    # The user's program may have asked all transformers for frames, which cannot be sparse.
    with config_context(transform_output="default"):
        matrix = transformer.transform(X if isinstance(X, Columns) else pd.DataFrame(X))
    # Version 0.2.0 saved encoders that give bytes.
    is_bytes = not isinstance(matrix, pd.DataFrame) and matrix.dtype == np.uint8
    return matrix.astype(float) if is_bytes else matrix, clock() - start


def compact(X: pd.DataFrame) -> pd.DataFrame:
    """A large table's text as categories, which are quicker to copy and to encode."""
    if len(X) < MANY_ROWS:
        return X
    X = X.copy(deep=False)
    for name in X.columns[X.dtypes == "str"]:
        codes, levels = pd.factorize(X[name])
        X[name] = pd.Categorical.from_codes(codes, levels)
    return X


def score_method(model: Any) -> str | None:
    methods = ("predict_proba", "decision_function")
    return next((method for method in methods if hasattr(model, method)), None)


def classify(scores: Floats, positive: int, threshold: float) -> Ints:
    return np.where(scores[:, positive] >= threshold, positive, 1 - positive)


def class_indices(answers: Any, rows: int, labels: Sequence[Any]) -> Ints:
    index_of = {label: index for index, label in enumerate(labels) if label is not None}
    predicted = [index_of.get(answer, -1) for answer in np.ravel(answers).tolist()]
    if len(predicted) != rows or -1 in predicted:
        raise ValueError("predict did not return one of the training classes for each row")
    return np.array(predicted, dtype=np.int64)
