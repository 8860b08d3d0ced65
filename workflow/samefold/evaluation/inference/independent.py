"""Compare two scores of one model that come from different test rows."""

from dataclasses import dataclass
from math import hypot

from samefold.evaluation.catalogue import METRICS


@dataclass(frozen=True)
class Score:
    """With its 95% interval."""

    value: float
    low: float
    high: float


def is_worse(score: Score, other: Score, metric: str, margin: float) -> bool:
    """The interval of the difference comes from the two independent ones (Newcombe, 1998)."""
    lower, upper = (score, other) if METRICS[metric].higher_is_better else (other, score)
    reach = hypot(lower.high - lower.value, upper.value - upper.low)
    return upper.value - lower.value > max(reach, margin)
