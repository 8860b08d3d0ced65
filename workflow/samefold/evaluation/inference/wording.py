"""The verdict in words. A tie says that the data do not decide, never that models are alike."""

from collections.abc import Sequence

from numpy import format_float_positional

from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.inference.recommendation import NO_PROBABILITIES
from samefold.evaluation.inference.verdict import Standing, Verdict
from samefold.messages import listing

MOST_NAMED = 4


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
        return f"{opening}: {best.title} has {extreme}, but that may be chance."
    tied = [standing for standing in models[1:] if standing.tied_with_best]
    if len(models) == 1:
        lead = f"{best.title}, the only model ranked, beats the baseline on {metric.title}"
    elif not tied:
        rivals = models[1].title if len(models) == 2 else _all_others(verdict)
        lead = f"{best.title} has {extreme} and is shown to be better than {rivals} on this data"
    else:
        is_shared = _is_level(tied[0])
        lead = (
            f"{best.title} {'shares' if is_shared else 'has'} {extreme}, "
            f"{'and' if is_shared else 'but'} {_named(tied)} {'is' if len(tied) == 1 else 'are'} "
            "tied with it: the data cannot show which is better"
        )
    if verdict.recommended is None:
        return f"{lead}. {_why_none(verdict)}"
    if verdict.grounds == "first":
        return f"{lead}."
    chosen = verdict.standing(verdict.recommended)
    return f"{lead}. {chosen.title} is recommended: {reason(verdict)}.{_price(verdict, chosen)}"


def _all_others(verdict: Verdict) -> str:
    return "every other ranked model" if verdict.has_absent else "every other model"


def reason(verdict: Verdict) -> str:
    """Why the recommended model. It names one other at most."""
    metric, extreme = METRICS[verdict.metric].title, extreme_of(verdict)
    if verdict.rival is None:
        others = [standing for standing in verdict.standings[1:] if not standing.is_baseline]
        if not others:
            return f"it is the only model ranked, and beats the baseline on {metric}"
        if len(verdict.tied) > 1:
            return f"it {'shares' if _is_level(verdict.tied[1]) else 'has'} {extreme}"
        rivals = others[0].title if len(others) == 1 else _all_others(verdict)
        return f"it has {extreme}, and is shown to be better than {rivals}"
    rival = verdict.standing(verdict.rival)
    if verdict.grounds == "readable":
        return (
            f"it is easier to read than {rival.title}, and is shown to be as good, to within "
            f"{verdict.margin:g} in {metric}"
        )
    if verdict.grounds == "ensemble":
        return (
            f"it is tied with {rival.title}, which has {extreme}, and an average of "
            "models is the safer bet for new rows"
        )
    standing = f"has {extreme}" if rival.rank == 1 else "would be the first choice"
    return f"{rival.title} {standing}, but {verdict.objections[rival.name]}"


def _why_none(verdict: Verdict) -> str:
    names = [name for name in (verdict.rival, verdict.fallback) if name in verdict.objections]
    objections = {verdict.standing(name).title: verdict.objections[name] for name in names if name}
    reasons = ", and ".join(f"{title} {text}" for title, text in objections.items())
    advice = " `calibrate: true` gives a model probabilities."
    return f"No model is recommended, as {reasons}." + advice * (
        NO_PROBABILITIES in objections.values()
    )


def _is_level(standing: Standing) -> bool:
    return abs(standing.difference) < 1e-12


def extreme_of(verdict: Verdict) -> str:
    metric = METRICS[verdict.metric]
    return f"the {'highest' if metric.higher_is_better else 'lowest'} {metric.title}"


def _price(verdict: Verdict, chosen: Standing) -> str:
    """Another model than the best is never named without what choosing it may cost."""
    best = verdict.standings[0]
    if chosen is best:
        return ""
    is_higher_better = METRICS[verdict.metric].higher_is_better
    loss = -chosen.difference_low if is_higher_better else chosen.difference_high
    gap = f"is behind {best.title} by {amount(abs(chosen.difference))}"
    if _is_level(chosen):
        gap = f"has the same score as {best.title}"
    if verdict.grounds == "readable" and verdict.rival == best.name and loss > verdict.margin:
        return f" {chosen.title} {gap} here."  # The reason's one-sided bound is the tighter one.
    return f" {chosen.title} {gap} here, and could in truth be worse by up to {amount(loss)}."


def amount(size: float) -> str:
    """Three decimals, or as many as it takes for a small size not to read as none."""
    return f"{size:.3f}" if size >= 0.001 else format_float_positional(size, 1, fractional=False)


def _named(tied: Sequence[Standing]) -> str:
    if len(tied) > MOST_NAMED:
        return f"{len(tied)} other models"
    return listing(standing.title for standing in tied)
