"""Test models against the best, allowing for the number of models that could have been it.

This is multiple comparison with the best (Hsu, 1984). A model that truly is the best is wrongly
put behind only if one of its k - 1 rivals leads it by luck, so those are the comparisons to
correct for, and not all pairs.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import single
from scipy.optimize import brentq
from scipy.special import ndtri, owens_t

from samefold.arrays import Floats
from samefold.evaluation.inference.bounds import ALPHA
from samefold.evaluation.inference.design import Design, Estimate
from samefold.evaluation.inference.differences import Difference

POWER = 0.8


@dataclass(frozen=True)
class AdjustedTest:
    """A pair's test within its family."""

    difference: Difference
    """The trailing model's value minus the leading one's."""
    p_value: float
    level: float
    """The unadjusted level at which the difference's interval agrees with the test."""

    @property
    def is_tied(self) -> bool:
        return self.p_value >= ALPHA

    def rows_needed(self, rows: int, margin: float) -> int | None:
        """To two digits. The error is taken to shrink with the root of the table's `rows`."""
        if not (gap := max(abs(self.difference.value), margin)):
            return None
        errors = float(ndtri(1 - self.level / 2) + ndtri(POWER))
        needed = rows * (errors * self.difference.error / gap) ** 2
        return int(float(f"{needed:.2g}")) if needed > rows else None


def against_the_best(estimates: Sequence[Estimate], design: Design) -> list[AdjustedTest]:
    """`estimates` are in rank order. There is a test for each but the first."""
    effects = np.array([estimate.by_unit for estimate in estimates])
    covariance = effects @ effects.T
    tests = []
    for place in range(1, len(estimates)):
        difference = Difference.between(estimates[place], estimates[0], design)
        links = _links(covariance, place)
        tests.append(AdjustedTest(difference, any_of(difference.p_value, links), _level(links)))
    return tests


def any_of(p_value: float, links: Floats) -> float:
    """Hunter's (1976) bound on the chance that any of some correlated tests is this extreme.

    `links` are the correlations along a tree that joins the tests. It never exceeds Bonferroni's
    bound, and a copy of a test adds nothing. Doubling one tail keeps the test two-sided.
    """
    slopes = np.sqrt((1 - links) / np.maximum(1 + links, np.finfo(float).eps))
    return min(p_value + 4 * float(owens_t(ndtri(p_value / 2), slopes).sum()), 1.0)


def _level(links: Floats) -> float:
    bonferroni = ALPHA / (len(links) + 1)
    return float(brentq(lambda level: any_of(level, links) - ALPHA, bonferroni / 2, ALPHA))


def _links(covariance: Floats, place: int) -> Floats:
    """The tree of strongest correlations among the rivals' leads over one model."""
    rivals = np.delete(np.arange(len(covariance)), place)
    if len(rivals) < 2:
        return np.empty(0)
    shared = covariance[place]
    leads = (covariance - shared - shared[:, None] + shared[place])[np.ix_(rivals, rivals)]
    spread = np.sqrt(np.maximum(leads.diagonal(), 0))
    scale = np.outer(spread, spread)
    correlation = np.divide(leads, scale, out=np.zeros_like(leads), where=scale > 0).clip(-1, 1)
    # Single linkage merges along the edges of the minimum spanning tree.
    links: Floats = 1 - single(1 - correlation[np.triu_indices(len(rivals), 1)])[:, 2]
    return links
