"""Turn a table's columns into the numbers that an estimator takes."""

import hashlib
import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from math import inf
from time import perf_counter
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.compose import ColumnTransformer
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    KBinsDiscretizer,
    OneHotEncoder,
    OrdinalEncoder,
    QuantileTransformer,
    StandardScaler,
    TargetEncoder,
)

from samefold.arrays import Ints
from samefold.config import ModelSpec
from samefold.datasets.dataset import MOST_LEVELS
from samefold.messages import UserError
from samefold.models.catalogue import FOR_TREES, Scaling, kind_of
from samefold.models.estimators import build_estimator, is_estimator, reproducibly
from samefold.models.libraries import remember_signatures
from samefold.models.prediction import through, transform
from samefold.models.splines import QuantileSplines

BINS = 8
# The cost of principal components is cubic in the columns.
MOST_ROTATED_COLUMNS = 1000
# The share of rows beyond the commonest levels from which target encoding beats a column each.
LONG_TAIL = 0.25
# A level's own rate counts for half once it has this many rows.
TARGET_SMOOTHING = 10.0
BYTES_FROM_ROWS = 100_000
# 200 MB, of which an estimator may make several copies.
MOST_ONE_HOT_CELLS = 25_000_000
STEPS = (
    ColumnTransformer,
    FunctionTransformer,
    OneHotEncoder,
    Pipeline,
    SimpleImputer,
    StandardScaler,
)


@dataclass
class Memory:
    """Like a pipeline's `memory`, but in RAM. Preprocessing costs more than many a fit."""

    most_results: int = 600
    most_cells: float = 60_000_000
    order: Literal["K", "C"] = "K"
    """The layout of the arrays that it hands out, on which the last digit of a sum depends."""
    results: dict[bytes, tuple[Any, ...]] = field(default_factory=dict, repr=False)

    def call(self, function: Callable[..., tuple[Any, ...]], *arguments: Any) -> tuple[Any, ...]:
        """`function` returns a matrix first. Equal arguments get the first call's result."""
        return self.recall((function, arguments), lambda: function(*arguments))

    def recall(self, call: object, compute: Callable[[], tuple[Any, ...]]) -> tuple[Any, ...]:
        """`call` holds all that the result depends on."""
        digest = hashlib.sha256()
        digest.update(pickle.dumps(call, 5, buffer_callback=lambda data: digest.update(data.raw())))
        if (key := digest.digest()) not in self.results:
            result = compute()
            while self._is_full():
                self.results.popitem()  # Folds come round in turn, so the newest is needed last.
            self.results[key] = result
        matrix, *others = self.results[key]
        # An estimator may write into its input.
        return matrix.copy(self.order) if isinstance(matrix, np.ndarray) else matrix.copy(), *others

    def _is_full(self) -> bool:
        cells = sum(matrix.size for matrix, *_ in self.results.values())
        return len(self.results) >= self.most_results or cells > self.most_cells

    def __sklearn_clone__(self) -> Self:
        return self


def scaling_of(spec: ModelSpec) -> Scaling | None:
    """None if the estimator gets the table's own columns, with no preprocessing at all."""
    if _takes_frame(spec):
        return None
    usual = kind_of(spec).scaling
    if spec.scale is None:
        return usual
    if not spec.scale:
        return usual if usual in ("gaps", "native") else "none"
    return "standard" if usual in FOR_TREES else usual


def categorical_arguments(spec: ModelSpec, transformer: Any) -> dict[str, Any]:
    """Tell LightGBM's `fit` which columns hold the numbers of levels."""
    if scaling_of(spec) != "native":
        return {}
    levels = transformer.output_indices_["categorical"]
    return {"categorical_feature": list(range(levels.start, levels.stop))}


def _takes_frame(spec: ModelSpec) -> bool:
    if spec.kind == "ensemble" or spec.score:
        return True
    if spec.preprocess is not None or spec.kind is not None:
        return spec.preprocess is False
    try:
        estimator = build_estimator(spec, seed=0)
    except UserError:
        return False  # Its fits fail with that error, and the report must still be written.
    if isinstance(spec.estimator, str):
        # Configs rely on the encoded matrix, unless they could never have worked with it.
        return any(map(_selects_by_name, _first_steps(estimator)))
    return any(map(_prepares_columns, estimator.get_params().values()))


def _first_steps(estimator: Any) -> Iterator[Any]:
    """The estimator, and those of its parts that are handed its input unchanged."""
    yield estimator
    params = estimator.get_params()
    names = [estimator.steps[0][0]] if isinstance(estimator, Pipeline) else params
    for name in names:
        if "__" not in name and is_estimator(params[name]):
            yield from _first_steps(params[name])


def _selects_by_name(step: Any) -> bool:
    return isinstance(step, ColumnTransformer) and any(
        callable(columns) or any(isinstance(name, str) for name in np.ravel(columns))
        for _, _, columns in step.transformers
    )


def _prepares_columns(part: Any) -> bool:
    """Whether it selects, fills or encodes columns, or is the user's own code and so may."""
    if not (is_estimator(part) and hasattr(part, "transform")) or hasattr(part, "predict"):
        return False
    module = type(part).__module__
    return (
        not module.startswith("sklearn.")
        or module.startswith("sklearn.impute.")
        or isinstance(part, ColumnTransformer | FunctionTransformer)
        or part.__sklearn_tags__().input_tags.categorical
    )


def fit_preprocessing(
    scaling: Scaling | None, seed: int, X: pd.DataFrame, y: Ints
) -> tuple[Any, float, Any]:
    """The transformed rows, the seconds that they took, and the fitted transformer."""
    transformer = build_preprocessing(scaling, X, seed, int(y.max()) + 1)
    remember_signatures(*STEPS)
    settings = config_context(transform_output="default", skip_parameter_validation=True)
    with reproducibly(seed), settings:
        start = perf_counter()
        return through(transformer, "fit_transform", X, y), perf_counter() - start, transformer


def preprocessed(transformer: Any, X: Any) -> tuple[Any, float]:
    """As `transform`. On a small table of numbers, most of its time goes to repeated checks."""
    is_dense = isinstance(transformer, ColumnTransformer) and not transformer.sparse_output_
    if not is_dense or any(names for _, _, names in transformer.transformers_[1:]):
        return transform(transformer, X)
    start, (_, steps, names) = perf_counter(), transformer.transformers_[0]
    if not (names and isinstance(X, pd.DataFrame) and names == list(X.columns)):
        return transform(transformer, X)
    values, imputer = np.asarray(X.loc[:, names]), steps["impute"]
    has_flags = getattr(imputer, "add_indicator", False)
    if values.dtype != float or has_flags or not (values.size and np.isfinite(values).all()):
        return transform(transformer, X)
    with config_context(transform_output="default"):
        for _, step in steps.steps[2:]:
            values = step.transform(values)
    return np.hstack([values]), perf_counter() - start


def build_preprocessing(
    scaling: Scaling | None,
    X: pd.DataFrame,
    seed: int,
    classes: int = 2,
) -> Any:
    """An unfitted transformer for the training rows `X`."""
    if scaling is None:
        return FunctionTransformer()
    is_numeric = X.dtypes.map(pd.api.types.is_numeric_dtype).astype(bool)
    numeric, categorical = list(X.columns[is_numeric]), list(X.columns[~is_numeric])
    many = _with_many_levels(X, categorical, scaling, classes)
    few = [name for name in categorical if name not in many]
    # A column that is empty in one training fold must keep its place.
    imputer = SimpleImputer(
        strategy="median", keep_empty_features=True, add_indicator=scaling in ("splines", "rotated")
    )
    # scikit-learn's boosting takes gaps, but fails on a column of nothing else.
    keeps_gaps = scaling == "native" or (scaling == "gaps" and X[numeric].notna().any().all())
    steps = [
        # The imputer checks its input three times, which is slow on a frame.
        ("array", FunctionTransformer(np.asarray, feature_names_out="one-to-one")),
        ("impute", "passthrough" if keeps_gaps else imputer),
        *_scaling_steps(scaling, len(X), seed),
    ]
    # Bins multiply the columns. Only multinomial naive Bayes has them, and it takes sparse rows.
    is_sparse = scaling == "bins"
    # A gap is a level of its own. An unseen level counts as a rare one, or else as none at all.
    encoder = OneHotEncoder(
        handle_unknown="infrequent_if_exist",
        max_categories=MOST_LEVELS,
        sparse_output=is_sparse,
        # Bytes save memory, until the numeric columns beside them or `through` make them floats.
        dtype=np.uint8 if numeric or len(X) > BYTES_FROM_ROWS else np.float64,
    )
    if scaling == "native":
        encoder = OrdinalEncoder(
            handle_unknown="use_encoded_value",
            unknown_value=np.nan,
            max_categories=MOST_LEVELS,
            encoded_missing_value=MOST_LEVELS + 1,
        )
    parts = [("numeric", Pipeline(steps), numeric), ("categorical", encoder, few)]
    if many:
        # It encodes each training row from other rows' labels, in folds that `reproducibly` seeds.
        rates = [("encode", TargetEncoder(smooth=TARGET_SMOOTHING))]
        parts.append(("many_levels", Pipeline(rates + _scaling_steps(scaling, len(X), seed)), many))
    columns = ColumnTransformer(parts, sparse_threshold=float(is_sparse))
    if scaling != "rotated" or len(numeric) + X[few].nunique().sum() > MOST_ROTATED_COLUMNS:
        return columns
    # The default solver can fail to converge on one-hot columns.
    components = PCA(0.9999, svd_solver="covariance_eigh")
    both = FeatureUnion([("own", "passthrough"), ("rotated", components)])
    return Pipeline([("columns", columns), ("rotate", both)])


def one_hot_room(scaling: str, rows: int) -> float:
    """In columns. Principal components hold the matrix four times, and some make no dense one."""
    return (
        {"rotated": 1 / 4, "native": inf, "bins": inf}.get(scaling, 1) * MOST_ONE_HOT_CELLS / rows
    )


def _with_many_levels(
    X: pd.DataFrame, names: list[Any], scaling: Scaling, classes: int
) -> list[Any]:
    """Those with a long tail, and then the widest, until a column for each level fits in memory."""
    counts = {name: X[name].value_counts().to_numpy() for name in names}
    widths = {
        name: min(int(np.count_nonzero(rows)), MOST_LEVELS)
        for name, rows in counts.items()
        if rows[MOST_LEVELS:].sum() <= LONG_TAIL * len(X)
    }
    room, few = one_hot_room(scaling, len(X)), set()
    for name in sorted(widths, key=widths.__getitem__):
        room -= widths[name]
        if room >= 0 or widths[name] <= classes:  # Target encoding takes a column for each class.
            few.add(name)
    return [name for name in names if name not in few]


def _scaling_steps(scaling: Scaling, rows: int, seed: int) -> list[tuple[str, Any]]:
    if scaling == "standard":
        return [("scale", StandardScaler())]
    if scaling == "rotated":  # A few outliers would decide the components.
        tame = FunctionTransformer(np.arcsinh, feature_names_out="one-to-one")
        return [("scale", StandardScaler()), ("tame", tame)]
    if scaling == "bins":
        # Quantiles would put a column of mostly zeros into a single bin.
        bins = max(2, min(BINS, rows))
        return [("bin", KBinsDiscretizer(bins, strategy="kmeans", random_state=seed))]
    if scaling == "quantiles":
        return [("rank", QuantileTransformer(n_quantiles=min(rows, 100), random_state=seed))]
    return [("splines", QuantileSplines())] if scaling == "splines" else []
