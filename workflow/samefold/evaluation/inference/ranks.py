"""Compare models across data sets by their ranks (Demšar 2006)."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf, isnan, nan, sqrt

import numpy as np
from scipy.stats import chi2, rankdata, studentized_range

from samefold.evaluation.inference.bounds import ALPHA
from samefold.messages import listing

FEWEST_DATASETS = 5
MOST_NAMED = 4


@dataclass(frozen=True)
class Ranks:
    mean_ranks: dict[str, float]
    """Best first. Rank 1 is the best on a data set."""
    datasets: int
    left_out: tuple[str, ...]
    """Models that lack a value on some data set."""
    chi_square: float
    """Friedman's statistic, without a correction for ties, as Demšar gives it."""
    p_value: float
    critical_difference: float
    """Nemenyi's, at 5%."""
    repeated: tuple[str, ...] = ()
    """Data sets that do not count, as an earlier one has the same table."""

    @property
    def shows_a_difference(self) -> bool:
        return self.p_value < ALPHA

    @property
    def cliques(self) -> tuple[tuple[str, ...], ...]:
        """The longest runs of two or more models that cannot be told apart."""
        names, ranks = tuple(self.mean_ranks), np.array(list(self.mean_ranks.values()))
        if not self.shows_a_difference:
            return (names,)
        ends = np.searchsorted(ranks, ranks + self.critical_difference)
        starts = np.flatnonzero(np.diff(ends, prepend=0))
        return tuple(names[start : ends[start]] for start in starts if ends[start] - start > 1)

    @property
    def sentence(self) -> str:
        best, rank = next(iter(self.mean_ranks.items()))
        leaders = [name for name, other in self.mean_ranks.items() if other == rank]
        subject = f"{best} has" if len(leaders) == 1 else f"{listing(leaders, MOST_NAMED)} share"
        text = f"Across {self.datasets} data sets, {subject} the best mean rank ({rank:.3g})"
        p_value = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.2g}"
        tied = next((clique for clique in self.cliques if best in clique), (best,))
        behind = [name for name in self.mean_ranks if name not in tied]
        if not self.shows_a_difference:
            text += f", but the models are not shown to differ (Friedman test, {p_value})."
        elif behind:
            text += f". The models differ (Friedman test, {p_value}), and {best} is shown to "
            text += f"rank above {listing(behind, MOST_NAMED)}."
        else:
            text += f". The models differ (Friedman test, {p_value}), but no single pair is "
            text += "shown to differ."
        if self.datasets < FEWEST_DATASETS:
            text += f" {self.datasets} data sets are too few to say much about models in general."
        if self.left_out:
            text += f" Left out for lack of a value: {listing(self.left_out, MOST_NAMED)}."
        if self.repeated:
            text += " Not counted, for sharing a table with an earlier data set: "
            text += f"{listing(self.repeated, MOST_NAMED)}."
        return text


def across_datasets(
    values: Mapping[str, Mapping[str, float]],
    higher_is_better: bool,
    tables: Mapping[str, str] | None = None,
) -> Ranks | None:
    """`values` is by data set, then model. None without two models that share two data sets.

    `tables` tells which data sets come from one table. They are not independent, so only the
    first of them counts.
    """
    first: dict[str, str] = {}
    usable = [name for name, row in values.items() if not all(map(isnan, row.values()))]
    for name in usable:
        first.setdefault(tables[name] if tables else name, name)
    scored = [values[name] for name in first.values()]
    names = list(dict.fromkeys(name for row in scored for name in row))
    complete = [name for name in names if not any(isnan(row.get(name, nan)) for row in scored)]
    datasets, models = len(scored), len(complete)
    if datasets < 2 or models < 2:
        return None
    table = np.array([[row[name] for name in complete] for row in scored]).round(12)
    means = rankdata(-table if higher_is_better else table, axis=1).mean(axis=0)
    spread = models * (models + 1) / (6 * datasets)
    chi_square = 2 * float(((means - (models + 1) / 2) ** 2).sum()) / spread
    return Ranks(
        {complete[index]: float(means[index]) for index in np.argsort(means, kind="stable")},
        datasets,
        tuple(name for name in names if name not in complete),
        chi_square,
        float(chi2.sf(chi_square, models - 1)),
        float(studentized_range.ppf(1 - ALPHA, models, inf)) * sqrt(spread / 2),
        tuple(name for name in usable if name not in first.values()),
    )
