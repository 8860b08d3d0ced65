"""The verdict in words. A tie says that the data do not decide, never that models are alike."""

from collections.abc import Mapping, Sequence

from numpy import format_float_positional

from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.inference.verdict import Standing, Verdict
from samefold.messages import listing

MOST_NAMED = 4
NUMBERS = {3: "three", 4: "four", 5: "five"}


def sentence(verdict: Verdict) -> str:
    metric = METRICS[verdict.metric]
    if not verdict.standings:
        return f"No model can be ranked, because none has a value for {metric.title}."
    best = verdict.standings[0]
    models = [standing for standing in verdict.standings if not standing.is_baseline]
    if not models:
        return f"Only the baseline has a value for {metric.title}, so there is nothing to compare."
    extreme = extreme_of(verdict)
    if not verdict.beats_baseline:
        opening = "No model is shown to beat the baseline, which ignores the features"
        if best.is_baseline:
            return f"{opening}: none has a better {metric.title} on this data."
        return f"{opening}: {best.title} has {extreme}, but that may be luck."
    tied = [standing for standing in models[1:] if standing.tied_with_best]
    if len(models) == 1:
        lead = f"{best.title}, the only model ranked, beats the baseline on {metric.title}"
    elif not tied:
        rivals = models[1].title if len(models) == 2 else "every other model"
        lead = f"{best.title} has {extreme} and is shown to be better than {rivals} on this data"
    else:
        is_shared = abs(tied[0].difference) < 1e-12
        lead = (
            f"{best.title} {'shares' if is_shared else 'has'} {extreme}, "
            f"{'and' if is_shared else 'but'} {_named(tied)} cannot be told apart from it on "
            "this data"
        )
    by_name = {standing.name: standing for standing in verdict.standings}
    if verdict.recommended is None:
        nearest = str(verdict.fallback)
        return (
            f"{lead}. No model is recommended, as {by_name[nearest].title} "
            f"{verdict.objections[nearest]}. `calibrate: true` gives a model probabilities."
        )
    chosen = by_name[verdict.recommended]
    if chosen is best and not tied:
        return f"{lead}."
    return f"{lead}; {_advice(verdict, by_name, len(tied) + 1)}{_price(verdict, chosen)}"


def extreme_of(verdict: Verdict) -> str:
    metric = METRICS[verdict.metric]
    return f"the {'highest' if metric.higher_is_better else 'lowest'} {metric.title}"


def _advice(verdict: Verdict, by_name: Mapping[str, Standing], tied: int) -> str:
    best, chosen = verdict.standings[0], by_name[str(verdict.recommended)]
    if verdict.overruled:
        objection = f"{by_name[verdict.overruled].title} {verdict.objections[verdict.overruled]}"
        return f"{chosen.title} is recommended, as {objection}."
    if verdict.yardstick and verdict.passed_over:
        scores = listing(dict.fromkeys([METRICS[verdict.metric].title, "log loss"]))
        if verdict.yardstick == chosen.name:
            return (
                f"{chosen.title} is recommended, as no simpler model is shown to keep up with it "
                f"in {scores}."
            )
        yardstick = by_name[verdict.yardstick].title
        return f"{chosen.title} is the simplest that keeps up with {yardstick} in {scores}."
    if verdict.passed_over and chosen is best:
        simplest = by_name[verdict.passed_over]
        return (
            f"{simplest.title} is the {_simplest_of(tied)} but trails by {_gap(simplest)}, so "
            f"{chosen.title} is recommended."
        )
    if not verdict.is_simple:
        return f"{chosen.title} is recommended."
    if verdict.passed_over:
        return f"{chosen.title} is the simplest of those that score close to it."
    if verdict.ties_with_own:
        return f"{chosen.title} is recommended, as the simplest built-in model among them."
    return f"{chosen.title} is the {_simplest_of(tied)}."


def _price(verdict: Verdict, chosen: Standing) -> str:
    """Another model than the best is never named without what choosing it may cost."""
    best = verdict.standings[0]
    if chosen is best:
        return ""
    is_higher_better = METRICS[verdict.metric].higher_is_better
    loss = -chosen.difference_low if is_higher_better else chosen.difference_high
    subject = chosen.title if verdict.overruled else "It"
    gap = f"trails {best.title} by {_gap(chosen)}"
    if abs(chosen.difference) < 1e-12:
        gap = f"is level with {best.title}"
    return f" {subject} {gap} here, and could truly be worse by up to {amount(loss)}."


def _gap(standing: Standing) -> str:
    return amount(abs(standing.difference))


def amount(size: float) -> str:
    """Three decimals, or as many as it takes for a small size not to read as none."""
    return f"{size:.3f}" if size >= 0.001 else format_float_positional(size, 1, fractional=False)


def _named(tied: Sequence[Standing]) -> str:
    if len(tied) > MOST_NAMED:
        return f"{len(tied)} other models"
    return listing(standing.title for standing in tied)


def _simplest_of(count: int) -> str:
    return "simpler of the two" if count == 2 else f"simplest of the {NUMBERS.get(count, count)}"
