"""The built-in sweeps and their data. Snakemake imports this, so it stays light."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from samefold.config import ModelSpec
from samefold.studies.task import textbook

CREDIT = 'F. van der Sommen, lecture "Supervised learning: classification", TU Eindhoven'
Steps = dict[str, dict[str, Any]]
"""The parameters of each surface, under its label."""


@dataclass(frozen=True)
class Source:
    """Generated data with two features."""

    title: str
    generator: str
    params: dict[str, Any]
    training_rows: int


_FOUR = {"centers": [[-2.2, 0], [0.3, 2.2], [2.4, -0.2], [-0.2, -2.1]], "cluster_std": 1.15}
_TWO = {"centers": [[-1.4, -0.9], [1.4, 0.9]], "cluster_std": 1.0}
USUAL = (
    Source("two moons", "moons", {"noise": 0.3}, 200),
    Source("four clouds", "blobs", _FOUR, 200),
)
# Support vectors stand out only among few rows, and C matters most where a line nearly fits.
SPARSE = (Source("two clouds", "blobs", _TWO, 40), Source("four clouds", "blobs", _FOUR, 60))


@dataclass(frozen=True)
class BuiltIn:
    name: str
    title: str
    model: ModelSpec
    explanation: str
    steps: Steps
    on_generated: dict[int, Steps] = field(default_factory=dict)
    """By the number of classes, where they differ from those on a user's table."""
    sources: tuple[Source, Source] = USUAL
    is_cheap: bool = False
    """Cheap sweeps run on a user's table unasked."""
    needs_plane: bool = False
    """The model takes exactly two features."""
    follows_lecture: bool = False
    """Its settings include those of the lecture in `CREDIT`."""


@dataclass(frozen=True)
class Family:
    title: str
    sweeps: Sequence[BuiltIn]


def _steps(parameter: str, label: str, *values: Any) -> Steps:
    return {label.format(value): {parameter: value} for value in values}


def _limited(*settings: tuple[int, int]) -> Steps:
    return {
        f"{nodes} nodes, {candidates} candidate{'s' * (candidates > 1)}": {
            "forest__max_leaf_nodes": nodes + 1,
            "forest__max_features": candidates,
        }
        for nodes, candidates in settings
    }


# Extra trees draw one random threshold per candidate column, so copies of the two columns are the
# way to offer a node more than two candidate splits.
_COPIES = {
    "estimator": "sklearn.compose.ColumnTransformer",
    "params": {"transformers": [["copies", "passthrough", [0, 1] * 8]]},
}
_TREES = {
    "estimator": "sklearn.ensemble.ExtraTreesClassifier",
    "params": {"n_estimators": 100, "criterion": "entropy"},
}
RANDOM_SPLITS = ModelSpec(
    name="random_splits",
    estimator="sklearn.pipeline.Pipeline",
    params={"steps": [["copy", _COPIES], ["forest", _TREES]]},
    scale=False,
    calibrate=False,
)
# On so few rows the usual solver stops early, while smooth units still draw a straight line.
_PERCEPTRON = textbook("mlp", solver="lbfgs", alpha=0.03, max_iter=3000, tol=3e-4)
_K_ON_TWO = _steps("n_neighbors", "k = {}", 1, 3, 5, 10)
_K_ON_FOUR = _steps("n_neighbors", "k = {}", 1, 3, 10, 25)
_NO_LIMIT: Steps = {"No limit": {"max_depth": None}}

_NEIGHBOURS = (
    BuiltIn(
        "k",
        "k, with Euclidean distance",
        textbook("knn", metric="euclidean"),
        "A new row gets the class that most of its k nearest training rows have. With k = 1, every "
        "training row has a patch of its own. A larger k smooths the boundary.",
        _K_ON_TWO,
        dict.fromkeys((2, 4), _K_ON_TWO | _steps("n_neighbors", "k = {}", 25, 100)),
        follows_lecture=True,
        is_cheap=True,
    ),
    BuiltIn(
        "k_city_block",
        "k, with city-block distance",
        textbook("knn", metric="cityblock"),
        "City-block distance adds up the differences along the axes, so the borders between "
        "patches run along the axes and the diagonals.",
        _K_ON_TWO,
        {4: _K_ON_FOUR},
        follows_lecture=True,
    ),
)
_SVM = (
    BuiltIn(
        "C",
        "C of the linear SVM",
        textbook("svm_linear"),
        "An SVM looks for the widest strip between the classes, called the margin. C is the cost "
        "of a row that lies inside the strip or on its wrong side. A higher C gives a narrower "
        "margin, which depends on fewer rows: the support vectors.",
        _steps("C", "C = {}", 0.1, 1, 10, 100),
        sources=SPARSE,
        follows_lecture=True,
    ),
    BuiltIn(
        "kernel",
        "The kernel",
        textbook("svm_poly").model_copy(update={"name": "svm"}),
        "The kernel decides which shapes a boundary can take. C is 1 throughout.",
        {
            "Linear": {"kernel": "linear"},
            "Quadratic": {"kernel": "poly", "degree": 2},
            "Cubic": {"kernel": "poly", "degree": 3},
            "RBF": {"kernel": "rbf"},
        },
        is_cheap=True,
    ),
)
_TREE = (
    BuiltIn(
        "depth",
        "The tree's depth",
        textbook("decision_tree"),
        "A tree splits the rows by one question at a time, and its depth is the most questions "
        "that it may ask of a row. Without a limit, it goes on until it cannot separate the "
        "training rows any further.",
        _steps("max_depth", "Depth {}", 1, 2, 5) | _NO_LIMIT,
        dict.fromkeys((2, 4), _steps("max_depth", "Depth {}", 1, 2, 3, 5, 7) | _NO_LIMIT),
        is_cheap=True,
    ),
)
_FOREST = (
    BuiltIn(
        "trees",
        "The number of trees",
        textbook("random_forest"),
        "Each tree is trained on its own random sample of the rows, and the forest averages their "
        "answers. More trees give smoother probabilities.",
        {"1 tree": {"n_estimators": 1}} | _steps("n_estimators", "{} trees", 5, 25, 100),
    ),
    BuiltIn(
        "candidate_features",
        "Candidate features",
        textbook("random_forest"),
        "Each split may choose only among a few random features, which makes the trees differ. "
        "If all features are on offer, the forest is the same as bagged trees.",
        {"1 feature": {"max_features": 1}, "All features": {"max_features": None}},
    ),
    BuiltIn(
        "candidate_splits",
        "Tree size and number of random splits",
        RANDOM_SPLITS,
        "Each of 100 trees may split only a few times (its nodes), and each node takes the best "
        "of a few random splits (its candidates). This kind of forest is called extremely "
        "randomised trees. An ordinary one tries every cut of its candidate features.",
        _limited((5, 1), (5, 3), (5, 8)),
        {4: _limited((4, 3), (10, 3), (10, 8))},
        needs_plane=True,
        follows_lecture=True,
    ),
)
_NETWORK = (
    BuiltIn(
        "layers",
        "Hidden layers",
        _PERCEPTRON,
        "A neural network is made of layers of simple units. Each unit can add a bend to the "
        "boundary, and a second layer combines the bends.",
        {
            "2 units": {"hidden_layer_sizes": [2]},
            "8 units": {"hidden_layer_sizes": [8]},
            "32 units": {"hidden_layer_sizes": [32]},
            "2 layers of 32": {"hidden_layer_sizes": [32, 32]},
        },
    ),
    BuiltIn(
        "activation",
        "The activation",
        _PERCEPTRON,
        "One layer of 32 units. With the identity the network stays a linear model; logistic and "
        "tanh units can bend it smoothly, and ReLU units join straight pieces.",
        _steps("activation", "{}", "identity", "logistic", "tanh", "relu"),
    ),
)

FAMILIES = {
    "knn": Family("k-nearest neighbours", _NEIGHBOURS),
    "svm": Family("Support vector machine", _SVM),
    "decision_tree": Family("Decision tree", _TREE),
    "random_forest": Family("Random forest", _FOREST),
    "mlp": Family("Multilayer perceptron", _NETWORK),
}
BUILT_INS = {sweep.name: sweep for family in FAMILIES.values() for sweep in family.sweeps}
