"""Which of the ranked models to use: the simplest that scores close to the best and can be trusted.

Models are known by their places in the ranking.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import entr

from samefold.evaluation.inference.bounds import ALPHA
from samefold.evaluation.inference.design import Design, Estimate
from samefold.evaluation.inference.differences import Difference
from samefold.evaluation.inference.multiplicity import AdjustedTest, against_the_best
from samefold.evaluation.inference.verdict import DIGITS, Entry, Verdict
from samefold.evaluation.metrics import overall_value

# Gaps in log loss, as shares of the classes' entropy: the loss of knowing only their sizes.
SLIGHT_LOSS = 0.01
NOTICEABLE_LOSS = 0.02
LARGE_LOSS = 0.1


@dataclass(frozen=True)
class Contest:
    ranked: Sequence[Entry]
    estimates: Sequence[Estimate]
    design: Design
    direction: int
    margin: float


def with_recommendation(
    verdict: Verdict,
    contest: Contest,
    tests: Mapping[int, AdjustedTest],
    beat_baseline: Collection[int],
    is_strict: bool,
) -> Verdict:
    """`tests` are against the best. Strictly, a model needs probabilities, and must keep up."""
    ranked, margin = contest.ranked, contest.margin
    places = [place for place, entry in enumerate(ranked) if not entry.is_baseline] or [0]
    tied_with_best = _tied(places, tests)
    left, objections = _eligible(ranked, places, beat_baseline, is_strict)
    is_recommended = left[0] not in objections
    own_tests = tests
    if left[0] != places[0]:
        found = against_the_best([contest.estimates[place] for place in left], contest.design)
        own_tests = dict(zip(left[1:], found, strict=True))
    tied = _tied(left, own_tests)
    losses = _losses(contest, tied)
    unsound = _unsound(contest, losses)
    sound = [place for place in tied if place not in unsound]
    objections = unsound | objections
    # The highest of many scores is partly luck. An ensemble chooses among models with less of it.
    anchor = next((place for place in sound if ranked[place].is_ensemble), sound[0])

    unchallenged = (
        places[0] if is_strict else _simplest(ranked, _close(tied_with_best, tests, margin))
    )
    if is_strict:
        close = [anchor, *(place for place in sound if _keeps_up(contest, losses, place, anchor))]
    else:
        close = [place for place in _close(tied, own_tests, margin) if place in sound]
    chosen, simplest = _simplest(ranked, close or sound[:1]), _simplest(ranked, tied_with_best)
    overruled = next((place for place in (unchallenged, places[0]) if place in objections), None)
    strongest = next((place for place in tied_with_best if ranked[place].is_ensemble), places[0])
    return replace(
        verdict,
        recommended=ranked[chosen].name if is_recommended else None,
        fallback=None if is_recommended else ranked[chosen].name,
        strongest=ranked[strongest].name,
        passed_over=None if simplest == chosen else ranked[simplest].name,
        objections={ranked[place].name: text for place, text in objections.items()},
        overruled=None if overruled is None or chosen == unchallenged else ranked[overruled].name,
        yardstick=ranked[anchor].name if is_strict else None,
        is_simple=ranked[chosen].can_be_simplest,
        ties_with_own=any(
            not (ranked[place].can_be_simplest or ranked[place].is_ensemble)
            for place in tied_with_best
        ),
    )


def _tied(places: Sequence[int], tests: Mapping[int, AdjustedTest]) -> list[int]:
    return [places[0], *(place for place in places[1:] if tests[place].is_tied)]


def _eligible(
    ranked: Sequence[Entry], places: list[int], beat_baseline: Collection[int], is_strict: bool
) -> tuple[list[int], dict[int, str]]:
    """Also the objections to the others. A demand is waived if it would leave no model."""
    unproven = [place for place in places if place not in beat_baseline]
    floor = next((place for place, entry in enumerate(ranked) if entry.is_baseline), len(ranked))
    unsure = [
        place for place in places if is_strict and not ranked[place].predictions.are_probabilities
    ]
    for failing in (unproven, range(floor, len(ranked)), unsure):
        places = [place for place in places if place not in failing] or places
    objections = dict.fromkeys(unsure, "gives no probabilities")
    return places, objections | dict.fromkeys(unproven, "is not shown to beat the baseline")


def _close(tied: Sequence[int], tests: Mapping[int, AdjustedTest], margin: float) -> list[int]:
    """Within the margin of the first or, as in Breiman's rule, within one standard error.

    On a small table a far worse model can be tied, and failing to rule it out is no reason to
    use it.
    """
    gaps = {place: tests[place].difference for place in tied[1:]}
    # One reach for all, or a model could be passed over for a less simple one that scores worse.
    near = [abs(gap.value) for gap in gaps.values() if abs(gap.value) <= max(margin, gap.error)]
    reach = round(max(near, default=0), DIGITS)
    return [tied[0], *(place for place in gaps if round(abs(gaps[place].value), DIGITS) <= reach)]


def _keeps_up(contest: Contest, losses: Mapping[int, Estimate], place: int, anchor: int) -> bool:
    """Among many weak models one comes close by luck, so a gap's doubt counts against it."""
    gap = Difference.between(contest.estimates[anchor], contest.estimates[place], contest.design)
    behind = round(contest.direction * gap.value, DIGITS)
    more_loss = round(losses[place].value - losses[anchor].value, DIGITS) if losses else 0
    if behind <= 0 and more_loss <= 0:
        return True
    return behind + gap.error <= contest.margin and more_loss <= NOTICEABLE_LOSS * _entropy(contest)


def _simplest(ranked: Sequence[Entry], places: Sequence[int]) -> int:
    """A model that is not known to be simple is chosen only if it comes first."""
    simple = [place for place in sorted(places) if ranked[place].can_be_simplest]
    return min(simple, key=lambda place: ranked[place].complexity, default=places[0])


def _losses(contest: Contest, places: Sequence[int]) -> dict[int, Estimate]:
    return {
        place: contest.design.estimate_of(own, "log_loss", overall_value(own, "log_loss"))
        for place in places
        if (own := contest.ranked[place].predictions).are_probabilities
    }


def _entropy(contest: Contest) -> float:
    actual = contest.ranked[0].predictions.actual
    return float(entr(np.bincount(actual) / len(actual)).sum())


def _unsound(contest: Contest, losses: Mapping[int, Estimate]) -> dict[int, str]:
    """The models whose log loss is clearly above the lowest among them.

    A large gap needs no test. A few rows at probability 0 make one, and also a variance that
    hides it.
    """
    if not losses:
        return {}
    lowest, entropy = min(losses, key=lambda place: losses[place].value), _entropy(contest)
    gaps = {at: Difference.between(losses[at], losses[lowest], contest.design) for at in losses}
    return {
        place: f"gives clearly worse probabilities than {contest.ranked[lowest].title} (log loss "
        f"{losses[place].value:.3f} against {losses[lowest].value:.3f})"
        for place, gap in gaps.items()
        if gap.value > entropy * (SLIGHT_LOSS if gap.p_value / 2 < ALPHA else LARGE_LOSS)
    }
