"""What the functions of a metric give."""

from dataclasses import dataclass

from samefold.arrays import Floats


@dataclass(frozen=True)
class Value:
    metric: str
    value: float
    """NaN when it does not exist. The note then says why."""
    note: str | None = None
    of_class: int | None = None


@dataclass(frozen=True)
class Influence:
    """What each entry of `Predictions` adds to a metric, which can then be treated as a mean."""

    metric: str
    effect: Floats
    """The metric's derivative by each entry's weight. They sum to zero."""
    error_cost: Floats
    """How far the metric would move if the entry were wrong rather than right.

    It tells how precise a score can be even when the sample shows no error.
    """
