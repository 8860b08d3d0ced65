"""The models of a config that lists none. docs/evidence.md has their time and accuracy."""

from importlib.util import find_spec
from typing import Any, Literal

Effort = Literal["quick", "standard", "thorough"]

SENTENCE_LIBRARIES = ("onnxruntime", "tokenizers", "huggingface_hub")
TEXTBOOK = (
    *("knn", "decision_tree", "random_forest", "bagging", "adaboost", "gradient_boosting"),
    *("logistic_regression", "gaussian_nb", "multinomial_nb"),
    *("svm_linear", "svm_poly", "svm_rbf", "mlp"),
)
STRONG = ("extra_trees", "lightgbm", "spline_logistic")
TUNED = (
    "knn",
    "decision_tree",
    "random_forest",
    "logistic_regression",
    "svm_rbf",
    "mlp",
    "lightgbm",
)
# Their probabilities are sound as they come, and finding that out would cost three more fits.
SOUND = ("random_forest", "extra_trees", "gradient_boosting", "mlp", "lightgbm")


def _lightgbm(name: str, **params: Any) -> dict[str, Any]:
    return {"name": f"lightgbm_{name}", "kind": "lightgbm", "params": params}


def _network(name: str, **params: Any) -> dict[str, Any]:
    return {"name": f"{name}_net", "kind": "tabular_net", "params": params}


# Each member is fitted again inside every training fold, so those that add nothing are left out.
MEMBERS = [
    *("logistic_regression", "spline_logistic"),
    *("lightgbm", "lightgbm_deep", "tabular_net", "random_forest_small"),
]
# Unlike settings gain more as members than a search for the one best setting does. An SVM would
# put rows of the table into the saved model.
MORE_MEMBERS = [
    *("random_forest", "extra_trees", "mlp", "lightgbm_rotated"),
    _lightgbm("stumps", num_leaves=2, n_estimators=400),
    _network("smooth", layers=2, units=96, ramps=0, epochs=64, alpha=6),
    _network("deep", layers=3, units=96, ramps=12, epochs=50, alpha=16, dropout=0.15),
    _lightgbm("random", num_leaves=12, colsample_bytree=1.0, extra_trees=True),
]

# With the extra `sentences`. Without a text column, or without the download, they get no weight.
READERS = [
    {"name": f"{kind}_sentences", "kind": kind, "sentence_encoder": True}
    for kind in ("logistic_regression", "lightgbm")
    if all(map(find_spec, SENTENCE_LIBRARIES))
]

# Its pictures show what the textbook describes, such as a tree that overfits.
TEXTBOOK_PARAMS: dict[str, dict[str, Any]] = {
    "knn": {"n_neighbors": 5},
    "decision_tree": {"max_depth": 6, "min_samples_leaf": 1},
    "random_forest": {"min_samples_leaf": 1},
    "bagging": {"max_samples": 1.0, "estimator__min_samples_leaf": 1},
    "mlp": {"alpha": 0.0001, "tol": 0.0001},
}


def _standard(kind: str, params: dict[str, Any] | None = None) -> Any:
    entry = ({"params": params} if params else {}) | ({"calibrate": False} if kind in SOUND else {})
    return {"kind": kind} | entry if entry else kind


DEMONSTRATION = tuple(_standard(kind, TEXTBOOK_PARAMS.get(kind)) for kind in TEXTBOOK)

EFFORTS: dict[str, tuple[Any, ...]] = {
    "quick": ("logistic_regression", "spline_logistic", "lightgbm"),
    "standard": (
        *map(_standard, (*TEXTBOOK, *STRONG)),
        {"kind": "ensemble", "members": MEMBERS},
    ),
    "thorough": (
        *({"kind": kind, "tune": True} if kind in TUNED else kind for kind in (*TEXTBOOK, *STRONG)),
        {"kind": "ensemble", "members": [*MEMBERS, *MORE_MEMBERS, *READERS]},
    ),
}


def models_of(effort: str, is_weighted: bool, has_follow_up: bool = False) -> list[Any]:
    """Class weights distort every kind's probabilities, so then none is spared its calibration."""
    return [
        entry | {"calibrate": None} if is_weighted and isinstance(entry, dict) else entry
        for entry in (*EFFORTS[effort], *["cox"] * has_follow_up)
    ]
