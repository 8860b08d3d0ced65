"""The paired difference between two models, and what a family of such tests shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from typing import Self

import numpy as np
from scipy.special import stdtr, stdtrit

from samefold.arrays import Floats
from samefold.evaluation.inference.bounds import ALPHA, Interval
from samefold.evaluation.inference.design import Design, Estimate, Variance

# Agresti and Min's half an imagined disagreement each way.
UNSEEN_DISAGREEMENTS = 1


@dataclass(frozen=True)
class Difference:
    """Student's t distribution: for the test, and as the posterior of Benavoli et al. (2017)."""

    value: float
    variance: Variance

    @classmethod
    def between(cls, one: Estimate, other: Estimate, design: Design) -> Self:
        return cls.of(one.minus(other), design)

    @classmethod
    def of(cls, estimate: Estimate, design: Design) -> Self:
        variance = design.variance(estimate, UNSEEN_DISAGREEMENTS)
        return cls(estimate.value, variance.resting_on(estimate))

    @property
    def error(self) -> float:
        return max(sqrt(self.variance.value), np.finfo(float).eps.item())

    @property
    def p_value(self) -> float:
        """Two-sided."""
        return 2 * float(stdtr(self.variance.freedom, -abs(self.value) / self.error))

    def interval(self, alpha: float = ALPHA) -> Interval:
        half = float(stdtrit(self.variance.freedom, 1 - alpha / 2)) * self.error
        return Interval(self.value - half, self.value + half)

    def probabilities(self, margin: float) -> tuple[float, float, float]:
        """That the true difference is below, within and above the margin around zero."""
        below = float(stdtr(self.variance.freedom, (-margin - self.value) / self.error))
        above = float(stdtr(self.variance.freedom, (self.value - margin) / self.error))
        return below, max(1 - below - above, 0.0), above


def holm(p_values: Sequence[float]) -> Floats:
    """Adjusted so that the chance of any false finding among them is at most the level."""
    order = np.argsort(p_values)
    scaled = np.asarray(p_values, dtype=float)[order] * np.arange(len(order), 0, -1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return adjusted


def last_level(adjusted: Floats) -> float:
    """The level at which Holm's steps stop. Intervals at this level agree with the tests."""
    return ALPHA / max(int((adjusted >= ALPHA).sum()), 1)
