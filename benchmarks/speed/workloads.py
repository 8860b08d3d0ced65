"""The configs that are timed. All have version 1, whose models are plain scikit-learn pipelines."""

from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).parents[2]
ADULT = ROOT.parent / "shared" / "tables" / "adult.test"
EIGHT_MODELS = [
    *("knn", "decision_tree", "random_forest", "gradient_boosting"),
    *("logistic_regression", "gaussian_nb", "svm_rbf", "mlp"),
]
MODELS_THAT_SCALE = ["logistic_regression", "gaussian_nb", "gradient_boosting"]
QUICK_MODELS = [
    *("knn", "decision_tree", "logistic_regression", "gaussian_nb", "multinomial_nb"),
    *("svm_linear", "svm_poly", "svm_rbf"),
    {"kind": "knn", "name": "1nn", "params": {"n_neighbors": 1}},
]
Settings = dict[str, Any]

DEMO: Settings = yaml.safe_load((ROOT / "config" / "config.yaml").read_bytes())
SMALL_FITS: Settings = {
    "datasets": DEMO["datasets"],
    "models": [*EIGHT_MODELS, "svm_linear", "baseline"],
    "studies": [],
}
BREAST_CANCER: Settings = {"datasets": ["breast_cancer"], "models": EIGHT_MODELS, "studies": []}
WARM_UP: Settings = BREAST_CANCER | {"models": ["gaussian_nb"], "resampling": {"folds": 2}}
CENSUS: Settings = BREAST_CANCER | {
    "datasets": [{"path": str(ADULT), "header": False, "target": "column_15"}]
}
