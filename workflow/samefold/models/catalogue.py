"""The kinds of model. Import paths keep scikit-learn out of the Snakemake process."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from samefold.config.models import ModelSpec, class_path
from samefold.messages import UserError, listing

# A class is rare when the commonest has more than this many times its rows.
RARE_BEYOND = 2.5
LARGE_FOR_AN_SVM = 10_000


@dataclass(frozen=True, repr=False)
class ByRows:
    """A default that follows the number of training rows, as a power law within bounds."""

    at_1000_rows: float
    power: float
    least: float
    most: float

    def at(self, rows: int) -> float:
        value = min(max(self.at_1000_rows * (rows / 1000) ** self.power, self.least), self.most)
        return round(value) if isinstance(self.at_1000_rows, int) else float(value)

    def __repr__(self) -> str:
        return f"{self.at_1000_rows:g}(n/1000)^{self.power:g} in [{self.least:g}, {self.most:g}]"


@dataclass(frozen=True)
class Cost:
    """A power law for one fit on one core, through a rough measurement on noisy classes."""

    seconds: float
    rows: int
    row_power: float
    column_power: float
    members: int = 1
    cheap_up_to_columns: int = 0


@dataclass(frozen=True)
class Inputs:
    """What an estimator can take, and how it wants its numbers. `encoders/` does the rest."""

    scaling: Literal["none", "standard", "arcsinh", "quantiles", "splines", "bins"] = "standard"
    takes_missing: bool = False
    takes_empty_columns: bool = False
    """Whether missing values may fill a whole column."""
    takes_categories: bool = False
    """As their codes, in place of one-hot columns."""
    takes_sparse: bool = False
    flags_missing: bool = False
    """Whether it wants a column that tells where a number was filled in."""
    adds_components: bool = False
    """Whether it wants the principal components beside the columns."""
    sentence_encoder: str | None = None
    """The pretrained model from which each text gets a second score."""


UNSCALED = Inputs("none")


@dataclass(frozen=True)
class Kind:
    title: str
    estimator: str
    family: str | None = None
    """Its row in the table of strengths and weaknesses."""
    inputs: Inputs | None = Inputs()
    """None if it gets the table's own columns."""
    learns: bool = True
    """Whether it learns from the features. One that does not can be fitted on a single class."""
    has_members: bool = False
    """Whether it combines other models, and has no parameters of its own."""
    defaults: dict[str, Any] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    search_space: dict[str, list[Any]] = field(default_factory=dict)
    """What `tune: true` tries. Ties go to the earlier value, so the smoothest model comes first.
    The number of trees is left out: it sets the cost, and more of them do little harm."""
    own_search: dict[str, list[Any]] = field(default_factory=dict)
    """What it searches without being asked, for the lowest log loss."""
    cost: Cost | None = None
    """None where there is no reason to expect a long fit."""
    one_pass: Callable[[Any], bool] = lambda model: True
    """Whether the fitted model predicts the class of its highest score."""
    keeps_ties: Callable[[Any], bool] = lambda model: False
    """Whether that holds for ties too, which otherwise cost a second pass."""
    trusted_types: tuple[str, ...] = ()
    """What the fitted model holds, beyond the estimators and arrays that skops trusts."""
    stores_rows: bool = False
    """Whether it always does. Any fit is also searched for them."""
    keeps: Literal["quantiles", "ranges", "class means"] | None = None
    """What it keeps of each column that would be single rows' values after a plain fit."""
    takes_threads: bool = False
    """Whether `n_jobs` speeds up its fit, and leaves the result as it is."""
    takes_follow_up: bool = False
    """Whether it learns from the times, and so from the censored rows too."""
    is_svm: bool = False
    """Whether an approximation stands in for it on a large table."""
    words: str | None = None
    """What the methods paragraph calls it, if not its title."""


TREE, TREE_TYPES = "sklearn.tree.DecisionTreeClassifier", ("sklearn.tree._tree.Tree",)
SPLINE_PENALTIES = [0.01, 0.03, 0.1, 0.3, 1, 3, 10]
DISTANCES = "BrayCurtis Canberra Chebyshev Euclidean Hamming Manhattan Minkowski"


def _svm(title: str, **entry: Any) -> Kind:
    def one_pass(model: Any) -> bool:
        return len(model.classes_) == 2 and not hasattr(model, "predict_proba")

    # Unweighted, it gives up on a rare class, and its scores are too flat to calibrate.
    entry["defaults"] |= {"class_weight": "balanced"}
    entry |= {"stores_rows": True, "is_svm": True}
    return Kind(
        title, "sklearn.svm.SVC", family="svm", one_pass=one_pass, keeps_ties=one_pass, **entry
    )


FOREST = Kind(
    "Random forest",
    "sklearn.ensemble.RandomForestClassifier",
    family="forest",
    inputs=UNSCALED,
    defaults={"criterion": "entropy", "min_samples_leaf": ByRows(3, 0.5, 1, 3)},
    search_space={"max_features": ["sqrt", 0.7], "min_samples_leaf": [10, 3, 1]},
    cost=Cost(7.3, 20_000, 1.2, 0.5, members=100),
    takes_threads=True,
    keeps_ties=lambda model: True,
    trusted_types=TREE_TYPES,
)
LIGHTGBM = Kind(
    "LightGBM",
    "lightgbm.sklearn.LGBMClassifier",
    family="boosting",
    inputs=Inputs("none", takes_missing=True, takes_empty_columns=True, takes_categories=True),
    # The library's own defaults are for large tables, and overfit a small one.
    defaults={
        "n_estimators": ByRows(200, 0.2, 200, 500),
        "learning_rate": 0.05,
        "num_leaves": ByRows(4, 0.5, 4, 63),
        "min_child_samples": ByRows(10, 0.5, 1, 20),
        "reg_lambda": ByRows(5.0, 0.5, 0.5, 5),
        "subsample": 0.8,
        "subsample_freq": 1,
        "colsample_bytree": 0.5,
        "max_bin": ByRows(63, 0.5, 63, 255),
        # One category against the rest. Splitting them into any two sets overfits.
        "max_cat_to_onehot": 64,
        # Otherwise it times two layouts and takes the quicker, which changes the last digits.
        "force_col_wise": True,
        "deterministic": True,
    },
    # LightGBM knows more aliases. These would meet a default above under another name.
    aliases={
        **dict.fromkeys(("num_iterations", "num_boost_round", "max_iter"), "n_estimators"),
        **dict.fromkeys(("max_leaves", "max_leaf_nodes"), "num_leaves"),
        **dict.fromkeys(("min_data_in_leaf", "min_samples_leaf"), "min_child_samples"),
        **dict.fromkeys(("lambda_l2", "l2_regularization"), "reg_lambda"),
        **dict.fromkeys(("eta", "shrinkage_rate"), "learning_rate"),
        "bagging_fraction": "subsample",
        "bagging_freq": "subsample_freq",
        "feature_fraction": "colsample_bytree",
        "max_bins": "max_bin",
    },
    search_space={
        "num_leaves": [3, 6, 12, 24],
        "learning_rate": [0.03, 0.08],
        "extra_trees": [True, False],
    },
    cost=Cost(4.0, 100_000, 1.0, 0.8, members=500),
    one_pass=lambda model: not callable(model.objective),
    keeps_ties=lambda model: True,
    keeps="ranges",
    takes_threads=True,
    trusted_types=(
        "collections.OrderedDict",
        "lightgbm.basic.Booster",
        "lightgbm.sklearn.LGBMClassifier",
    ),
)

KINDS = {
    "baseline": Kind(
        "Always the most frequent class",
        "sklearn.dummy.DummyClassifier",
        inputs=None,  # It looks at no column, and encoding them all can take gigabytes.
        learns=False,
        one_pass=lambda model: model.strategy in ("prior", "most_frequent"),
        keeps_ties=lambda model: True,
        words="a baseline that predicts the most frequent class",
    ),
    "knn": Kind(
        "k-nearest neighbours",
        "sklearn.neighbors.KNeighborsClassifier",
        family="neighbours",
        defaults={"n_neighbors": ByRows(25, 0.5, 1, 100)},
        search_space={"n_neighbors": [25, 15, 9, 5, 3, 1], "p": [2, 1]},
        # With few columns, a tree finds the neighbours without comparing all pairs of rows.
        cost=Cost(1.5, 40_000, 2.0, 0.4, cheap_up_to_columns=8),
        keeps_ties=lambda model: model.weights == "uniform",
        stores_rows=True,
        trusted_types=(
            "sklearn.neighbors._ball_tree.BallTree",
            "sklearn.neighbors._kd_tree.KDTree",
            *(f"sklearn.metrics._dist_metrics.{name}Distance64" for name in DISTANCES.split()),
        ),
    ),
    "decision_tree": Kind(
        "Decision tree",
        TREE,
        family="tree",
        inputs=UNSCALED,
        defaults={"criterion": "entropy", "min_samples_leaf": ByRows(20, 0.6, 1, 100)},
        search_space={"max_depth": [2, 3, 5, 8, None], "min_samples_leaf": [20, 5, 1]},
        cost=Cost(5.4, 100_000, 1.2, 1.0),
        keeps_ties=lambda model: True,
        trusted_types=TREE_TYPES,
    ),
    "random_forest": FOREST,
    # For an ensemble, where fifty more trees add little, and larger ones would outgrow all else.
    "random_forest_small": replace(
        FOREST,
        title="Small random forest",
        defaults=FOREST.defaults | {"n_estimators": 50, "max_samples": ByRows(20.0, -1, 0.001, 1)},
        cost=None,
    ),
    "extra_trees": Kind(
        "Extra trees",
        "sklearn.ensemble.ExtraTreesClassifier",
        family="forest",
        # It cuts at random within a column's range, most of which one outlier would leave empty.
        inputs=Inputs("quantiles"),
        defaults={
            "criterion": "entropy",
            "max_features": 0.5,
            "min_samples_leaf": ByRows(5, 0.5, 1, 5),
        },
        search_space={"max_features": ["sqrt", 0.5, 1.0], "min_samples_leaf": [10, 5, 2, 1]},
        cost=Cost(4.0, 20_000, 1.2, 1.0, members=100),
        takes_threads=True,
        keeps_ties=lambda model: True,
        trusted_types=TREE_TYPES,
    ),
    "bagging": Kind(
        "Bagged trees",
        "sklearn.ensemble.BaggingClassifier",
        family="bagging",
        inputs=UNSCALED,
        defaults={
            "n_estimators": 30,
            "estimator": {"estimator": TREE},
            "max_samples": 0.5,
            "estimator__min_samples_leaf": ByRows(5, 0.5, 1, 5),
        },
        search_space={"max_features": [1.0, 0.7], "estimator__min_samples_leaf": [10, 3, 1]},
        cost=Cost(6.7, 9_000, 1.2, 1.0, members=50),
        keeps_ties=lambda model: True,
        trusted_types=TREE_TYPES,
    ),
    "adaboost": Kind(
        "AdaBoost",
        "sklearn.ensemble.AdaBoostClassifier",
        family="boosting",
        inputs=UNSCALED,
        defaults={
            "n_estimators": 50,
            "estimator": {"estimator": TREE, "params": {"max_depth": 1}},
        },
        search_space={"estimator__max_depth": [1, 2, 3], "learning_rate": [0.3, 1.0]},
        cost=Cost(4.6, 20_000, 1.05, 0.9, members=100),
        trusted_types=TREE_TYPES,
    ),
    "gradient_boosting": Kind(
        "Gradient boosting",
        "sklearn.ensemble.HistGradientBoostingClassifier",
        family="boosting",
        inputs=Inputs("none", takes_missing=True),
        aliases={"n_estimators": "max_iter"},
        search_space={"learning_rate": [0.03, 0.1, 0.3], "max_depth": [2, 4, None]},
        keeps="quantiles",
        trusted_types=("sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",),
        defaults={
            "max_iter": ByRows(60, 0.3, 60, 300),
            "max_leaf_nodes": ByRows(6, 0.4, 6, 63),
            "min_samples_leaf": ByRows(10, 0.5, 1, 20),
            "l2_regularization": ByRows(5.0, 0.5, 0.5, 5),
            "max_features": 0.5,
            "max_bins": ByRows(63, 0.5, 63, 255),
        },
    ),
    "lightgbm": LIGHTGBM,
    # Large trees find what several columns say together, such as a hotel's rate by room and week.
    "lightgbm_deep": replace(
        LIGHTGBM,
        title="LightGBM with large trees",
        defaults=LIGHTGBM.defaults
        | {
            "n_estimators": ByRows(150, 0.5, 150, 500),
            "num_leaves": ByRows(16, 0.3, 16, 127),
            "min_child_samples": 5,
            "reg_lambda": 1,
            "colsample_bytree": 0.8,
        },
    ),
    # A tree cuts along one column at a time, and so misses a small difference between two.
    "lightgbm_rotated": replace(
        LIGHTGBM,
        title="LightGBM with principal components",
        inputs=Inputs("arcsinh", flags_missing=True, adds_components=True),
        defaults=LIGHTGBM.defaults | {"colsample_bytree": 0.3, "extra_trees": True},
    ),
    "logistic_regression": Kind(
        "Logistic regression",
        "sklearn.linear_model.LogisticRegression",
        family="logistic",
        defaults={"max_iter": 1000, "C": 0.3},
        search_space={"C": [0.001, 0.01, 0.1, 1, 10, 100]},
    ),
    "spline_logistic": Kind(
        "Logistic regression on splines",
        "sklearn.linear_model.LogisticRegression",
        inputs=Inputs("splines", flags_missing=True),
        defaults={"C": 0.3, "max_iter": 1000},
        search_space={"C": SPLINE_PENALTIES},
        own_search={"C": [0.02, 0.1, 0.5, 3]},
        cost=Cost(3.0, 100_000, 1.0, 1.0),
        trusted_types=("samefold.models.splines.QuantileSplines",),
    ),
    "cox": Kind(
        "Cox regression",
        "samefold.models.cox.Cox",
        defaults={"alpha": 1.0},
        search_space={"alpha": [1000, 100, 10, 1, 0.1]},
        takes_follow_up=True,
        trusted_types=("samefold.models.cox.Cox",),
    ),
    "gaussian_nb": Kind(
        "Gaussian naive Bayes",
        "sklearn.naive_bayes.GaussianNB",
        family="bayes",
        search_space={"var_smoothing": [1e-9, 1e-6, 1e-3, 0.01, 0.1, 1]},
        keeps="class means",
    ),
    "multinomial_nb": Kind(
        "Multinomial naive Bayes",
        "sklearn.naive_bayes.MultinomialNB",
        family="bayes",
        # It models counts, so each measurement becomes a count of one in the bin that it falls in.
        inputs=Inputs("bins", takes_sparse=True),
        search_space={"alpha": [10, 3, 1, 0.3, 0.1, 0.01]},
        keeps="class means",
    ),
    "svm_linear": _svm(
        "Linear SVM",
        defaults={"kernel": "linear"},
        search_space={"C": [0.001, 0.01, 0.1, 1, 10]},
        cost=Cost(1.7, 9_000, 2.1, 0.7),
    ),
    "svm_poly": _svm(
        "Polynomial SVM",
        # Without coef0, a cubic kernel has no even terms and cannot enclose a region.
        defaults={"kernel": "poly", "coef0": 1.0},
        search_space={"C": [0.01, 0.1, 1, 10], "degree": [2, 3]},
        cost=Cost(2.8, 12_000, 2.1, 0.4),
    ),
    "svm_rbf": _svm(
        "RBF SVM",
        defaults={"kernel": "rbf"},
        search_space={"C": [0.1, 1, 10, 100], "gamma": ["scale", 0.01, 0.1, 1]},
        cost=Cost(2.9, 12_000, 2.1, 0.4),
    ),
    "mlp": Kind(
        "Multilayer perceptron",
        "sklearn.neural_network.MLPClassifier",
        family="network",
        defaults={
            "hidden_layer_sizes": [32],
            "learning_rate_init": 0.01,
            "max_iter": 1000,
            "alpha": ByRows(3.0, -1, 0.0001, 3),
            "tol": 0.001,
        },
        search_space={"alpha": [1, 0.03, 0.0001], "hidden_layer_sizes": [[32], [32, 32]]},
        cost=Cost(4.2, 30_000, 1.0, 0.2),
        trusted_types=(
            "sklearn.neural_network._stochastic_optimizers.AdamOptimizer",
            "sklearn.neural_network._stochastic_optimizers.SGDOptimizer",
        ),
    ),
    "tabular_net": Kind(
        "Neural network for tables",
        "samefold.models.network.TabularNet",
        family="network",
        inputs=Inputs("arcsinh", flags_missing=True),
        defaults={
            "layers": ByRows(1, 0.4, 1, 2),
            "units": ByRows(32, 0.33, 32, 64),
            "ramps": ByRows(4, 0.33, 4, 8),
            "alpha": ByRows(7.0, 0.22, 7, 11),
            "epochs": ByRows(100, -0.33, 8, 25),
            "batch_size": ByRows(128, 0.33, 128, 512),
        },
        search_space={"alpha": [20, 8, 3], "layers": [1, 2]},
        trusted_types=("samefold.models.network.TabularNet",),
    ),
    "ensemble": Kind(
        "Ensemble",
        "samefold.models.weighted_mean.WeightedMean",
        inputs=None,
        has_members=True,
        keeps_ties=lambda model: True,
        trusted_types=(
            "samefold.models.prediction.FittedClassifier",
            "samefold.models.weighted_mean.WeightedMean",
        ),
    ),
}
EXISTING_SCORE = Kind(
    "Existing score",
    "samefold.models.existing_score.ExistingScore",
    inputs=None,
    learns=False,
)
OF_PREPROCESSING = (
    *("numpy.asarray", "numpy.dtype"),
    "samefold.models.bins.Bins",
    "samefold.models.columnwise.Columnwise",
    "samefold.models.dates.DateParts",
    *(f"samefold.models.levels.{name}" for name in ("Codes", "OneHot")),
    "samefold.models.own_types.OwnTypes",
    *(f"samefold.models.scaling.{name}" for name in ("Medians", "Standardised", "WithComponents")),
    "samefold.models.splines.Quantiles",
    "samefold.models.target_encoding.TargetEncoding",
    "samefold.models.words.TextScore",
)
TRUSTED_TYPES = frozenset({*OF_PREPROCESSING, EXISTING_SCORE.estimator}).union(
    *(kind.trusted_types for kind in KINDS.values())
)


def kind_of(spec: ModelSpec) -> Kind:
    if spec.score:
        return EXISTING_SCORE
    if spec.estimator is None:
        return KINDS[str(spec.kind)]
    path = spec.estimator if isinstance(spec.estimator, str) else class_path(spec.estimator)
    return Kind(path.split(".")[-1], path)


def has_members(spec: ModelSpec) -> bool:
    """Like `is_learner`, it also answers for a misspelt kind, which is reported elsewhere."""
    return spec.kind in KINDS and kind_of(spec).has_members


def is_additive(spec: ModelSpec) -> bool:
    """Whether it is a regression, whose score has one term for each column."""
    regressions = (KINDS[kind].estimator for kind in ("logistic_regression", "cox"))
    return kind_of(spec).estimator in regressions


def is_learner(spec: ModelSpec) -> bool:
    """Whether it is one model that learns from the features, and so can be in an ensemble."""
    if spec.kind and spec.kind not in KINDS:
        return True
    return kind_of(spec).learns and not has_members(spec)


def params_of(spec: ModelSpec) -> dict[str, Any]:
    kind = kind_of(spec)
    # The defaults for an ensemble's members suit its usual members only.
    defaults = {
        key: item
        for key, item in kind.defaults.items()
        if "__" not in key or key.split("__")[0] not in spec.params
    }
    return defaults | {kind.aliases.get(key, key): item for key, item in spec.params.items()}


def grid_of(spec: ModelSpec) -> dict[str, list[Any]]:
    """The values to search. `tune: true` leaves alone what `params` has fixed."""
    if spec.tune is not True:
        own = kind_of(spec).own_search
        return {key: own[key] for key in own if key not in spec.params} | (spec.tune or {})
    if spec.kind is None:
        raise UserError(
            "tune: only the built-in kinds have usual values. "
            "List the values to try, as in `tune: {C: [0.1, 1, 10]}`."
        )
    usual, aliases = kind_of(spec).search_space, kind_of(spec).aliases
    fixed = {aliases.get(key, key) for key in spec.params}
    # The usual values of an ensemble's members suit its usual members only.
    grid = {
        key: values
        for key, values in usual.items()
        if key not in fixed and key.split("__")[0] not in fixed
    }
    if usual and not grid:
        raise UserError(
            f"tune: true searches {listing(usual)}, which `params` has fixed. "
            "Change `params`, or list the values to try."
        )
    return grid
