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
    StandardScaler,
)

from samefold.config import ModelSpec
from samefold.datasets.dataset import MOST_LEVELS
from samefold.messages import UserError
from samefold.models.catalogue import FOR_TREES, Scaling, kind_of
from samefold.models.estimators import build_estimator, is_estimator, reproducibly
from samefold.models.libraries import remember_signatures
from samefold.models.prediction import through, transform
from samefold.models.single_rows import LEAST_ROWS, median
from samefold.models.splines import Quantiles, QuantileSplines
from samefold.models.target_encoding import TargetEncoding
from samefold.models.training import Training

BINS = 8
# The cost of principal components is cubic in the columns.
MOST_ROTATED_COLUMNS = 1000
# The share of rows beyond the commonest levels from which target encoding beats a column each.
LONG_TAIL = 0.25
ENCODING_FOLDS = 5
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
    if any(map(_names_categories, _first_steps(estimator))):
        return True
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


def _names_categories(step: Any) -> bool:
    """As boosting can be told which of the table's columns are categorical."""
    params = step.get_params(deep=False)
    given = (params.get(key) for key in ("cat_features", "categorical_features"))
    return any(np.ndim(columns) and np.size(columns) for columns in given)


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


def fit_preprocessing(scaling: Scaling | None, seed: int, rows: Training) -> tuple[Any, float, Any]:
    """The transformed rows, the seconds that they took, and the fitted transformer."""
    X, y = rows.X if scaling is None else _without_lone_values(rows.X), rows.y
    transformer = build_preprocessing(scaling, X, seed, int(y.max()) + 1)
    columns = transformer[0] if isinstance(transformer, Pipeline) else transformer
    is_supervised = any(name == "many_levels" for name, *_ in getattr(columns, "transformers", ()))
    remember_signatures(*STEPS)
    settings = config_context(
        transform_output="default",
        skip_parameter_validation=True,
        enable_metadata_routing=is_supervised,
    )
    with reproducibly(seed), settings:
        start, given = perf_counter(), {}
        if is_supervised:
            given = {"groups": rows.groups, "splits": rows.splits(ENCODING_FOLDS, seed)}
        matrix = through(transformer, "fit_transform", X, y, **given)
        seconds = perf_counter() - start
    if scaling == "bins":
        _open_outer_bins(transformer)
    return matrix, seconds, transformer


def _without_lone_values(X: pd.DataFrame) -> pd.DataFrame:
    """Any summary of a numeric column with one or two values would give them away."""
    is_lone = X.notna().to_numpy().sum(axis=0) < min(LEAST_ROWS, len(X))
    if len(lone := X.columns[is_lone & (X.dtypes == "float64")]):
        X = X.copy(deep=False)
        X[lone] = np.nan
    return X


def _open_outer_bins(columns: ColumnTransformer) -> None:
    """The outer edges are a column's lowest and highest value, and no row is binned by them."""
    for _, steps, names in columns.transformers_:
        if names and isinstance(steps, Pipeline):
            for edges in steps["bin"].bin_edges_:
                edges[[0, -1]] = -inf, inf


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
        strategy=median, keep_empty_features=True, add_indicator=scaling in ("splines", "rotated")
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
        rates = [("encode", TargetEncoding())]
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
        return [("rank", Quantiles())]
    return [("splines", QuantileSplines())] if scaling == "splines" else []
