"""Levels of a subgroup column in which the final model does differently."""

from collections.abc import Iterator
from math import log

from samefold.checks.findings import Finding, Judged
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.inference.bounds import ALPHA
from samefold.evaluation.results import ModelResult
from samefold.evaluation.subgroups import RATIO, Subgroup
from samefold.messages import listing, quoted

# In a large table every gap is beyond chance. The ranking metric has `margin` for this.
LEAST_RATIO = 1.1
MOST_NAMED = 5


def check_subgroups(judged: Judged) -> list[Finding]:
    model = judged.final
    if model is None or not model.subgroups:
        reason = "There is no final model." if model is None else "No `subgroups` are named."
        return [("skipped", None, reason)]
    return subgroup_findings(model, judged.titles[model.name], judged.result.verdict.margin)


def subgroup_findings(model: ModelResult, title: str, margin: float) -> list[Finding]:
    """One for each column."""
    by_column: dict[str, list[Subgroup]] = {}
    for subgroup in model.subgroups:
        by_column.setdefault(subgroup.column, []).append(subgroup)
    return [_of_column(column, levels, title, margin) for column, levels in by_column.items()]


def clear_gaps(subgroup: Subgroup, margin: float) -> list[str]:
    """The metrics in which the level differs from the others beyond chance, and by enough."""

    def is_large(metric: str, others: float) -> bool:
        if metric == RATIO:
            return abs(log(subgroup.value(metric) / others)) > log(LEAST_RATIO)
        return abs(subgroup.value(metric) - others) > margin

    gaps = subgroup.gaps.items()
    return [name for name, gap in gaps if gap.p_value < ALPHA and is_large(name, gap.others)]


def _of_column(column: str, levels: list[Subgroup], title: str, margin: float) -> Finding:
    small = [quoted(item.level) for item in levels if item.too_small]
    left_out = f" Too small to compare: {listing(small, MOST_NAMED)}." * bool(small)
    tested = dict.fromkeys(metric for item in levels for metric in item.gaps)
    if not tested:
        return "skipped", column, f"{quoted(column)} has no two subgroups to compare.{left_out}"
    if gaps := [gap for metric in tested for gap in _in_words(metric, levels, margin)]:
        message = (
            f"{title} performs differently in the subgroups of {quoted(column)}, by more than "
            f"chance explains: {'; '.join(gaps[:MOST_NAMED])}. Report the subgroups separately."
        )
        return "warning", column, message + left_out
    what = " or ".join(METRICS[metric].title for metric in tested)
    message = (
        f"{title} shows no clear difference in {what} between the subgroups of {quoted(column)}."
    )
    return "passed", column, message + left_out


def _in_words(metric: str, levels: list[Subgroup], margin: float) -> Iterator[str]:
    compared = [item for item in levels if metric in item.gaps]
    differing = [item for item in compared if metric in clear_gaps(item, margin)]
    places, is_pair = 2 if metric == RATIO else 3, len(compared) == 2
    for item in differing[: 1 if is_pair else None]:
        others = quoted(compared[1].level) if is_pair else "the other subgroups"
        yield (
            f"its {METRICS[metric].title} is {item.value(metric):.{places}f} for "
            f"{quoted(item.level)} against {item.gaps[metric].others:.{places}f} for {others}"
        )
