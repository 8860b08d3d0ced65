"""The part on subgroups: a model's scores within each subgroup."""

from collections.abc import Iterator
from dataclasses import replace
from math import isnan

from samefold.checks.subgroups import clear_gaps, subgroup_findings
from samefold.drawing.blocks import Block, Cell, Leaf, Paragraph, Table
from samefold.drawing.numbers import NONE, capitalised, sentences
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.metrics import Value
from samefold.evaluation.results import ModelResult
from samefold.evaluation.subgroups import LEAST_PER_CLASS, RATIO, Subgroup
from samefold.messages import counted, quoted
from samefold.report.cohort_blocks import title_of, value_cell
from samefold.report.section_view import SectionView

OF_TWO_CLASSES = ("auc", "tpr", "tnr", RATIO, "calibration_slope")
OF_MORE_CLASSES = ("auc", "balanced_accuracy")


def blocks(view: SectionView) -> list[Block]:
    given = view.result.verdict.margin, view.result.summary.classes, view.result.summary.positive
    about = (
        "No model was fitted to a subgroup alone. The tests allow for the number of comparisons, "
        "and where the intervals are wide, a real difference can go unseen. Only the ranking "
        "metric and the observed to expected ratio are tested."
    )
    switch = view.switch(lambda model, style: subgroup_blocks(model, style.title, *given))
    return [*switch, Paragraph(about, "muted")] if switch else []


def subgroup_blocks(
    model: ModelResult, title: str, margin: float, classes: tuple[str, ...], positive: int | None
) -> list[Leaf]:
    if not model.subgroups:
        return []
    findings = subgroup_findings(model, title, margin)
    warnings = [Paragraph(text, "warning") for status, _, text in findings if status == "warning"]
    tested = dict.fromkeys(METRICS[name].title for item in model.subgroups for name in item.gaps)
    scores = " or ".join(tested)
    none = f"{title} shows no clear difference in {scores} between subgroups."
    lead = warnings or [Paragraph(none if tested else "No two subgroups can be compared.")]
    return [*lead, subgroups_table(model, margin, classes, positive)]


def subgroups_table(
    model: ModelResult, margin: float, classes: tuple[str, ...], positive: int | None
) -> Table:
    """Of a model that has subgroups."""
    usual = OF_MORE_CLASSES if positive is None else OF_TWO_CLASSES
    metrics = [
        metric
        for metric in dict.fromkeys([model.subgroups[0].values[0].metric, *usual])
        if any(not isnan(subgroup.value(metric)) for subgroup in model.subgroups)
    ]
    header = ["Subgroup", "Rows", *([] if positive is None else [quoted(classes[positive])])]
    header += map(title_of, metrics)
    rows = []
    for subgroup in model.subgroups:
        marked = clear_gaps(subgroup, margin)
        scores = (_cell(subgroup, metric, metric in marked) for metric in metrics)
        rows.append([*_sizes(subgroup, positive), *scores])
    unit = "groups" if any(subgroup.groups for subgroup in model.subgroups) else "rows"
    caption = sentences(
        "Scores of the tested rows in each subgroup, with 95% intervals.",
        model.weighted_confusion and "Counts are of rows, and shares and scores are weighted.",
        any(clear_gaps(subgroup, margin) for subgroup in model.subgroups)
        and "A star marks a difference from the other subgroups that chance does not explain.",
        any(subgroup.too_small for subgroup in model.subgroups)
        and f"A subgroup needs {LEAST_PER_CLASS} {unit} of each class to be compared.",
    )
    return Table(header, rows, caption)


def _sizes(subgroup: Subgroup, positive: int | None) -> Iterator[Cell]:
    remark, _, reason = (subgroup.too_small or "").partition(": ")
    yield Cell(f"{subgroup.column}: {subgroup.level}", capitalised(remark), hint=reason)
    yield Cell(f"{subgroup.rows:,}", counted(subgroup.groups, "group") if subgroup.groups else "")
    if positive is not None:
        events = subgroup.counts[positive]
        yield Cell(f"{events:,}", f"{subgroup.share:.0%}" if events else "")


def _cell(subgroup: Subgroup, metric: str, is_marked: bool) -> Cell:
    if isnan(value := subgroup.value(metric)):
        return Cell(NONE, tone="muted")
    cell = value_cell(Value(metric, value), subgroup.intervals.get(metric))
    if is_marked:
        return replace(cell, text=f"{cell.text}*", tone="bad")
    return replace(cell, tone="muted" if subgroup.too_small else "")
