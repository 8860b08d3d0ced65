"""What goes into a comparison and what comes out. Table, figure and sentence all read this."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from math import inf
from typing import Literal

from samefold.evaluation.predictions import Predictions

# Values that differ only by the order in which they were summed are the same.
DIGITS = 12

Grounds = Literal["first", "ensemble", "readable", "objection"]
"""Why a model is chosen: it ranks first, it is an ensemble that ties with the first, it is easier
to read than the strongest and as good, or the strongest meets an objection."""


@dataclass(frozen=True)
class Entry:
    """A model with predictions for every fold."""

    name: str
    title: str
    complexity: float
    """How many columns it needs if a person can read it, and otherwise infinite."""
    predictions: Predictions
    is_baseline: bool = False
    is_ensemble: bool = False
    stores_rows: bool = False
    """Whether its file would hold rows of a user's table."""

    @property
    def is_readable(self) -> bool:
        return self.complexity < inf


@dataclass(frozen=True)
class Standing:
    """One model against the best. For the best, the p-value and probabilities are NaN."""

    name: str
    title: str
    is_baseline: bool
    value: float
    rank: int
    """From 1. Of two models with the same value, the one that is easier to read comes first."""
    tied_with_best: bool
    p_value: float
    difference: float
    """This model's value minus the best's. Its interval holds 0 exactly when they are tied."""
    difference_low: float
    difference_high: float
    p_better: float
    """The probability that this model is truly better than the best by more than the margin."""
    p_equivalent: float
    p_worse: float
    rows_needed: int | None = None
    """For a tied model, the sample size with 80% power for its difference, or for the margin."""


@dataclass(frozen=True)
class Pair:
    """`model` minus `other`, with a 95% interval and a p-value for this one comparison."""

    model: str
    other: str
    difference: float
    ci_low: float
    ci_high: float
    p_value: float
    p_adjusted: float
    """By Holm's method, over all pairs."""

    def reversed(self) -> "Pair":
        negated = -self.difference, -self.ci_high, -self.ci_low
        return Pair(self.other, self.model, *negated, self.p_value, self.p_adjusted)


def both_ways(pairs: Iterable[Pair]) -> Iterator[Pair]:
    return (each for pair in pairs for each in (pair, pair.reversed()))


@dataclass(frozen=True)
class Corrected:
    """A model's score corrected for selection bias, with a 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Verdict:
    metric: str
    margin: float
    standings: tuple[Standing, ...]
    unranked: dict[str, str]
    """For each model whose metric has no value, the reason."""
    recommended: str | None
    """None if every model meets an objection."""
    beats_baseline: bool
    """Whether some model is shown to be better than the baseline, and than guessing."""
    corrected: Corrected | None
    method: str
    objections: dict[str, str] = field(default_factory=dict)
    """Why a model is not recommended, as the rest of a sentence that starts with its title."""
    grounds: Grounds = "first"
    rival: str | None = None
    """The other model that the grounds speak of."""
    fallback: str | None = None
    """Where none is recommended, the model that comes nearest to it."""
    strongest: str | None = None
    """What `final_model: best` saves: an ensemble that is tied with the best, or else the best."""
    withheld: str | None = None
    """The model that would be the strongest, if it did not store rows."""
    storing: tuple[str, ...] = ()
    """The models whose file would hold rows of a user's table."""
    uncorrected: str | None = None
    """The ensemble whose score to expect is its own."""
    expected: dict[str, Corrected] = field(default_factory=dict)
    """Each model's score on new rows. Only an ensemble's may exceed the corrected best."""
    pairs: tuple[Pair, ...] = ()
    """Each pair once, the better ranked as `model`."""
    has_absent: bool = False
    """Whether a model failed, was skipped or left the race."""

    @property
    def best(self) -> str | None:
        return self.standings[0].name if self.standings else None

    @property
    def tied(self) -> list[Standing]:
        """The best and the models that cannot be told apart from it, without the baseline."""
        return [one for one in self.standings if one.tied_with_best and not one.is_baseline]

    def standing(self, name: str) -> Standing:
        return next(standing for standing in self.standings if standing.name == name)

    def pair(self, model: str, other: str) -> Pair:
        return next(at for at in both_ways(self.pairs) if (at.model, at.other) == (model, other))
