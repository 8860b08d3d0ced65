"""The final model as a scikit-learn classifier of the user's own columns and labels."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from numbers import Integral
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if

from samefold.arrays import Floats
from samefold.datasets.dataset import Dataset
from samefold.datasets.own_labels import as_pandas_reads
from samefold.datasets.schema import FEATURE_ROLES
from samefold.evaluation.inference.independent import Score
from samefold.evaluation.prediction_sets import PredictionSets
from samefold.export.drift import DriftWarning
from samefold.export.model_file import read_contents, write_contents
from samefold.export.own_models import remember
from samefold.export.possible import cutoffs_for, possible
from samefold.export.predictor import BadRows, Predictor
from samefold.export.reasons import made_up_rows, reasons_for
from samefold.export.saved_model import contents_of
from samefold.messages import UserError, counted, listing, quoted
from samefold.models.base import Classifier
from samefold.models.prediction import FittedClassifier
from samefold.models.recipe import Recipe
from samefold.models.weighted_mean import weights_of


def _has(method: str) -> Callable[["FinalClassifier"], bool]:
    return lambda final: hasattr(final._classifier, method)


class FinalClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A fitted model that takes a DataFrame with the training table's columns, or an array."""

    name_: str
    classes_: NDArray[Any]
    """Sorted, as scikit-learn's metrics assume. The columns of the scores are in this order."""
    positive_: Any
    """The positive class's label, when there are two classes."""
    threshold_: float | None
    """A row is called positive when its score for the positive class is at least this."""
    threshold_source_: str | None
    """The rule for the labels: "prevalence", "evidence", "fixed", "rate" or "weights"."""
    weights_: dict[str, float]
    """An ensemble's members, the heaviest first."""
    chosen_: dict[str, Any]
    """The parameters that tuning chose."""
    notes_: tuple[str, ...]
    stores_rows_: bool
    """Whether it holds training rows, as k-NN and an SVM do, and so does its file."""
    pipeline_: Any
    """The preprocessing and the estimator, which as a built-in kind knows classes by index."""
    feature_names_in_: NDArray[Any]
    n_features_in_: int

    _contents: Mapping[str, Any]
    _predictor: Predictor
    _classifier: FittedClassifier
    _labels: NDArray[Any]
    _order: list[int]
    _is_fitted_here = False
    # scikit-learn's diagram would show only the class's name, so a notebook gets the text.
    _repr_html_ = _repr_mimebundle_ = None

    @classmethod
    def from_contents(cls, contents: Mapping[str, Any]) -> Self:
        final, labels = cls(), contents.get("labels") or as_pandas_reads(contents["classes"])
        final._contents, final._predictor = contents, Predictor(contents)
        final._classifier = final._predictor.classifier
        final._labels, final._order = pd.Series(labels).to_numpy(), _sorted_order(labels)
        final.name_, final.classes_ = contents["name"], final._labels[final._order]
        positive = final._classifier.positive_
        final.positive_ = None if positive is None else labels[positive]
        final.threshold_, final.chosen_ = contents["threshold"], contents["chosen"]
        final.notes_, final.pipeline_ = tuple(contents["notes"]), contents["pipeline"]
        final.threshold_source_ = contents.get("threshold_source")
        final.stores_rows_ = contents["stores_rows"]
        final.weights_ = weights_of(final._classifier)
        final.feature_names_in_ = np.array(contents["features"], dtype=object)
        final.n_features_in_ = len(contents["features"])
        return final

    @property
    def contents_(self) -> Mapping[str, Any]:
        """All that its file holds."""
        return MappingProxyType(self._contents)

    def fit(self, X: Any, y: Any) -> Self:
        # Ignoring the call would let cross-validation score the model on its own training rows.
        raise TypeError("This model is fitted already, and cannot be fitted again.")

    def predict(self, X: Any) -> NDArray[Any]:
        predicted = self._predictor.respond(self._features(X), needs_scores=False).predicted
        self._predictor.warn_of(predicted)
        return self._labels[predicted]

    @available_if(_has("predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        if not len(features := self._features(X)):
            return np.empty((0, len(self._order)))
        return np.asarray(self._classifier.predict_proba(features)[:, self._order])

    @available_if(_has("decision_function"))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Floats:
        if not len(features := self._features(X)):
            return np.empty(0 if len(self._order) == 2 else (0, len(self._order)))
        scores: Floats = self._classifier.decision_function(features)
        if scores.ndim == 1:  # It speaks for the second class.
            return scores if self._order == [0, 1] else -scores
        return scores[:, self._order]

    def explain(self, X: Any, label: Any = None) -> pd.DataFrame:
        """Shapley values: `base` and a column for each feature, which sum to a row's probability.

        That is the probability of `label`, or else of the positive class, or with more classes of
        the predicted one. `base` is its mean over `background_`.
        """
        found = reasons_for(self._predictor, self._features(X), self._code(label))
        return _indexed_like(X, found.as_frame())

    def reasons(self, X: Any, count: int = 3, label: Any = None) -> pd.DataFrame:
        """The largest values of `explain` in words: "age 71 raises the risk by 12 points"."""
        if not (isinstance(count, Integral) and count > 0):
            raise UserError(f"`count` is a whole number from 1, and it is {count!r}.")
        found = reasons_for(self._predictor, self._features(X), self._code(label))
        return _indexed_like(X, found.in_words(self._predictor, count))

    def predict_set(self, X: Any, coverage: float = 0.9) -> pd.DataFrame:
        """For each class, whether it cannot be ruled out.

        Of the new rows of any one class, at least the share `coverage` keep it, on average.
        """
        cutoffs, warning = cutoffs_for(self._predictor, coverage)
        if warning:
            warnings.warn(warning, stacklevel=2)
        response = self._predictor.respond(self._features(X))
        self._predictor.warn_of(response.predicted)
        kept = possible(cutoffs, response)[:, self._order]
        return _indexed_like(X, pd.DataFrame(kept, columns=self.classes_))

    def outside_range(self, X: Any) -> pd.DataFrame:
        """For each column of numbers, whether a row lies far outside the training range."""
        self._predictor.stored("reference", "the training ranges")
        with warnings.catch_warnings(action="ignore", category=DriftWarning):
            features, known = self._features(X), self._predictor.reference
        return _indexed_like(X, known.far_outside(features) if known else features[[]])

    @property
    def background_(self) -> pd.DataFrame:
        """The made-up rows that `explain` compares a row with."""
        try:
            return made_up_rows(self._predictor)
        except UserError as error:
            raise AttributeError(str(error)) from None

    def save(self, path: str | Path) -> None:
        """For `samefold.load_model` and `samefold predict`. Only a saved model is replaced."""
        path = Path(path).expanduser()
        if path.exists() and path.suffix != ".skops":
            raise UserError(f"{path} exists, and is no .skops file. Name another.")
        path.parent.mkdir(parents=True, exist_ok=True)
        labels = self._contents.get("labels") and self._labels.tolist()
        # Labels of other types, such as dates, could be loaded only on trust.
        if not all(type(label) in (bool, int, float, str) for label in labels or ()):
            labels = self._contents["classes"]
        write_contents({**self._contents, "labels": labels}, path)
        if self._is_fitted_here:  # Saving a stranger's model again does not make it one's own.
            remember(path)

    def __repr__(self) -> str:
        shown = {"classes": self.classes_.tolist(), "features": self.n_features_in_}
        if self.threshold_ is not None:
            shown |= {"positive": self.positive_, "threshold": float(f"{self.threshold_:.3g}")}
        if self.stores_rows_:
            shown["stores_rows"] = True
        details = ", ".join(f"{name}={value!r}" for name, value in shown.items())
        return f"FinalClassifier({self.name_!r}, {details})"

    def __sklearn_clone__(self) -> Self:
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        return tags

    def _code(self, label: Any) -> int | None:
        if label is None:
            return None
        for names in (self._labels.tolist(), self._contents["classes"]):
            if label in names:
                return int(names.index(label))
        raise UserError(
            f"`label` is one of {listing(map(repr, self.classes_.tolist()))}, and it is {label!r}."
        )

    def _features(self, X: Any) -> pd.DataFrame:
        return self._predictor.read(self._named(X))

    def _named(self, X: Any) -> pd.DataFrame:
        if hasattr(X, "to_pandas"):  # Such as Polars' and Arrow's tables.
            X = X.to_pandas()
        if isinstance(X, pd.DataFrame):
            return X
        # A list that mixes numbers and text must not become text.
        array = X.toarray() if issparse(X) else np.asarray(X, getattr(X, "dtype", object))
        columns = self._predictor.schema.columns
        # An array like the one in training also has the columns that were dropped.
        design = {column.role for column in columns.values()}.difference(FEATURE_ROLES)
        for left_out in (design, design - {"dropped"}, {"target"}):
            names = [name for name, column in columns.items() if column.role not in left_out]
            if array.ndim == 2 and array.shape[1] == len(names):
                is_features = len(names) == self.n_features_in_
                names = list(self.feature_names_in_) if is_features else names
                return pd.DataFrame(array, columns=names).infer_objects()
        raise BadRows(
            f"X has the shape {array.shape}, but the model needs rows of "
            f"{counted(self.n_features_in_, 'column')}: "
            f"{listing(map(quoted, self.feature_names_in_))}."
        )


def final_classifier(
    fitted: Classifier,
    recipe: Recipe,
    dataset: Dataset,
    name: str,
    scores: Mapping[str, Score] | None = None,
    sets: PredictionSets | None = None,
) -> FinalClassifier:
    contents = contents_of(fitted, recipe, dataset, name, scores, sets)
    labels = dataset.labels and list(dataset.labels)
    final = FinalClassifier.from_contents(contents | {"labels": labels})
    final._is_fitted_here = True
    return final


def load_classifier(path: str | Path, trust: Sequence[str] = ()) -> FinalClassifier:
    """`trust` names the types of a custom estimator that may be loaded."""
    contents, warning = read_contents(Path(path).expanduser(), trust)
    if warning:
        warnings.warn(warning, stacklevel=2)
    return FinalClassifier.from_contents(contents)


def _indexed_like(X: Any, answer: pd.DataFrame) -> pd.DataFrame:
    return answer.set_axis(X.index) if isinstance(X, pd.DataFrame) else answer


def _sorted_order(labels: Sequence[Any]) -> list[int]:
    try:
        return sorted(range(len(labels)), key=labels.__getitem__)
    except TypeError:  # Numbers beside text have no order.
        return list(range(len(labels)))
