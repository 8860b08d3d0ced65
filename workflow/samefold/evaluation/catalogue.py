"""The metrics by name, with all that is known of each. Imports nothing heavy."""

from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import Literal


@dataclass(frozen=True)
class Family:
    """Metrics that are computed together. Both functions take predictions and metrics' names."""

    needs: Literal["counts", "scores", "probabilities", "fits", "calibration"]
    values: str | None = None
    """Yields each `Value`, and those of the classes if its third argument is true."""
    influences: str | None = None
    """Yields each `Influence`. Without them a metric has no interval and cannot rank models."""


@dataclass(frozen=True)
class Metric:
    title: str
    family: Family
    higher_is_better: bool = True
    bounds: tuple[float, float] = (0.0, 1.0)
    binary_bounds: tuple[float, float] | None = None
    """Where they differ with two classes."""
    per_class: bool = False
    """Whether each class has a value. The metric then has a macro and a micro average too."""
    favours_large_classes: bool = False
    is_overstated_by_small_folds: bool = False
    is_logged_per_fold: bool = True
    """In MLflow. A run per fold with every metric would double the time that logging takes."""
    is_logged_with_interval: bool = False

    @property
    def needs(self) -> str:
        return self.family.needs

    @property
    def direction(self) -> int:
        return 1 if self.higher_is_better else -1

    def bounds_for(self, classes: int) -> tuple[float, float]:
        return self.binary_bounds if self.binary_bounds and classes == 2 else self.bounds


COUNTS = Family(
    "counts",
    "samefold.evaluation.metrics.from_counts:values",
    "samefold.evaluation.metrics.from_counts:influences",
)
AREAS = Family(
    "scores",
    "samefold.evaluation.metrics.from_scores:values",
    "samefold.evaluation.metrics.from_scores:influences",
)
LOSSES = Family(
    "probabilities",
    "samefold.evaluation.metrics.from_probabilities:values",
    "samefold.evaluation.metrics.from_probabilities:influences",
)
# Each fit records these itself.
FITS = Family("fits")
# They come with their intervals from calibration.py. Neither higher nor lower is better.
CALIBRATION = Family("calibration")

_rate = partial(Metric, family=COUNTS, per_class=True)
_error_rate = partial(_rate, higher_is_better=False, is_logged_per_fold=False)
_cost = partial(Metric, higher_is_better=False, bounds=(0.0, inf))
_calibration = partial(Metric, family=CALIBRATION, bounds=(-inf, inf), is_logged_per_fold=False)

PLAIN_METRICS = {
    "accuracy": Metric(
        "accuracy", COUNTS, favours_large_classes=True, is_logged_with_interval=True
    ),
    "balanced_accuracy": Metric("balanced accuracy", COUNTS, is_logged_with_interval=True),
    "tpr": _rate("sensitivity"),
    "tnr": _rate("specificity"),
    "fpr": _error_rate("false positive rate"),
    "fnr": _error_rate("false negative rate"),
    "ppv": _rate("positive predictive value"),
    "npv": _rate("negative predictive value"),
    "fdr": _error_rate("false discovery rate"),
    "for": _error_rate("false omission rate"),
    "f1": _rate("F1", is_logged_with_interval=True),
    "mcc": Metric("MCC", COUNTS, bounds=(-1.0, 1.0), is_logged_with_interval=True),
    "auc": Metric("AUC", AREAS, per_class=True, is_logged_with_interval=True),
    "average_precision": Metric(
        "average precision", AREAS, per_class=True, is_overstated_by_small_folds=True
    ),
    "log_loss": _cost("log loss", LOSSES),
    "brier": _cost("Brier score", LOSSES, bounds=(0.0, 2.0), binary_bounds=(0.0, 1.0)),
    "calibration_intercept": _calibration("calibration intercept"),
    "calibration_slope": _calibration("calibration slope"),
    "observed_to_expected": _calibration("observed to expected ratio", bounds=(0.0, inf)),
    "train_accuracy": Metric("training accuracy", FITS),
    "train_balanced_accuracy": Metric("training balanced accuracy", FITS, is_logged_per_fold=False),
    "fit_seconds": _cost("fit time", FITS),
    "predict_seconds": _cost("predict time", FITS),
}

METRICS = PLAIN_METRICS | {
    f"{name}_{average}": replace(
        metric,
        title=f"{average} {metric.title}",
        per_class=False,
        is_logged_with_interval=False,
        favours_large_classes=average == "micro",
        is_logged_per_fold=False,
    )
    for name, metric in PLAIN_METRICS.items()
    if metric.per_class
    for average in ("macro", "micro")
}

RANKING_METRICS = [name for name, metric in METRICS.items() if metric.family.influences]
CALIBRATION_METRICS = [name for name, metric in METRICS.items() if metric.family == CALIBRATION]
