"""The decision in a sentence, and what a tie leaves open."""

from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.inference.verdict import Standing, Verdict
from samefold.evaluation.inference.wording import amount, extreme_of, sentence
from samefold.messages import counted, listing


def headline(verdict: Verdict) -> str:
    """Which model to use, and why. Where none is recommended, the verdict says why not."""
    if verdict.recommended is None or not verdict.beats_baseline:
        return sentence(verdict)
    return f"Use {verdict.standing(verdict.recommended).title}: {_reason(verdict)}."


def _reason(verdict: Verdict) -> str:
    best, chosen = verdict.standings[0], verdict.standing(str(verdict.recommended))
    models = [standing for standing in verdict.standings if not standing.is_baseline]
    tied, metric = verdict.tied, METRICS[verdict.metric].title
    if len(models) == 1:
        return f"it is the only model ranked, and beats the baseline on {metric}"
    if chosen is best and len(tied) == 1:
        rivals = models[1].title if len(models) == 2 else "every other model"
        return f"it has {extreme_of(verdict)}, and is shown to be better than {rivals}"
    scores = listing(dict.fromkeys([metric, "log loss"]))
    standing = f"it has {extreme_of(verdict)}"
    if not chosen.tied_with_best:
        standing = f"it comes nearest to {best.title}, which has {extreme_of(verdict)}"
    elif chosen is not best:
        standing = f"it cannot be told apart from {best.title}, which has {extreme_of(verdict)}"
    if verdict.overruled:
        rival = verdict.standing(verdict.overruled)
        objection = verdict.objections[rival.name]
        if rival is best:
            return f"{best.title} has {extreme_of(verdict)}, but {objection}"
        return f"{standing}. {rival.title} would be simpler, but {objection}"
    if verdict.yardstick == chosen.name and verdict.passed_over:
        return f"{standing}, and no simpler model is shown to keep up with it in {scores}"
    if verdict.yardstick and verdict.passed_over:
        yardstick = verdict.standing(verdict.yardstick).title
        return f"it is the simplest model that keeps up with {yardstick} in {scores}"
    if not verdict.is_simple:
        return standing
    simplest = "simplest built-in model" if verdict.ties_with_own else "simplest model"
    among = "that scores close to the best" if verdict.passed_over else "of those that tie"
    return f"{standing}, and is the {simplest} {among}"


def tie_sentence(verdict: Verdict) -> str:
    """How large a difference is still possible between the two that matter, and what would tell."""
    if not verdict.beats_baseline or len(verdict.tied) < 2:
        return ""
    best, runner_up, *_ = verdict.tied
    rival = next((one for one in verdict.tied[1:] if one.name == verdict.recommended), runner_up)
    worse, better = _reach(verdict, rival)
    text = (
        f"In {METRICS[verdict.metric].title}, {rival.title} could truly be anything from "
        f"{amount(worse)} worse than {best.title} to {amount(better)} better."
    )
    if max(worse, better) <= verdict.margin:
        return f"{text} That is within the margin of {verdict.margin:g}, so either will do."
    if rival.rows_to_settle is None:
        return text
    gap = max(abs(rival.difference), verdict.margin)
    return (
        f"{text} To show a gap of {amount(gap)} would take about "
        f"{counted(rival.rows_to_settle, 'row')}."
    )


def _reach(verdict: Verdict, standing: Standing) -> tuple[float, float]:
    below, above = abs(standing.difference_low), abs(standing.difference_high)
    return (below, above) if METRICS[verdict.metric].higher_is_better else (above, below)
