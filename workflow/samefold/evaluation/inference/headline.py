"""The decision in a sentence, and what a tie leaves open."""

from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.inference.verdict import Standing, Verdict
from samefold.evaluation.inference.wording import amount, reason, sentence
from samefold.messages import counted


def headline(verdict: Verdict) -> str:
    """Which model to use, and why. Where none is recommended, the verdict says why not."""
    if verdict.recommended is None or not verdict.beats_baseline:
        return sentence(verdict)
    return f"Use {verdict.standing(verdict.recommended).title}: {reason(verdict)}."


def tie_sentence(verdict: Verdict) -> str:
    """How large a difference is still possible between the two that matter, and what would tell."""
    tied = [standing.name for standing in verdict.tied]
    if not verdict.beats_baseline or len(tied) < 2 or verdict.recommended not in (None, *tied):
        return ""
    best, runner_up, *_ = verdict.tied
    rival = next((one for one in verdict.tied[1:] if one.name == verdict.recommended), runner_up)
    worse, better = _reach(verdict, rival)
    text = (
        f"The true {METRICS[verdict.metric].title} of {rival.title} could be anywhere from "
        f"{amount(worse)} worse to {amount(better)} better than that of {best.title}."
    )
    if max(worse, better) <= verdict.margin:
        return (
            f"{text} A difference of up to {verdict.margin:g} is taken not to matter, so either "
            "will do."
        )
    if rival.rows_needed is None:
        return text
    gap = max(abs(rival.difference), verdict.margin)
    return (
        f"{text} To detect a difference of {amount(gap)} would take about "
        f"{counted(rival.rows_needed, 'row')}."
    )


def _reach(verdict: Verdict, standing: Standing) -> tuple[float, float]:
    below, above = abs(standing.difference_low), abs(standing.difference_high)
    return (below, above) if METRICS[verdict.metric].higher_is_better else (above, below)
