"""The part on subgroups: a model's scores within each level."""

from collections.abc import Iterator
from math import isnan

from samefold.checks.subgroups import clear_gaps, subgroup_findings
from samefold.drawing.blocks import Block, Cell, Leaf, Paragraph, Table
from samefold.drawing.numbers import NONE, capitalised, decimals, sentences
from samefold.evaluation.catalogue import CALIBRATION_METRICS, METRICS
from samefold.evaluation.results import ModelResult
from samefold.evaluation.subgroups import LEAST_PER_CLASS, RATIO, Subgroup
from samefold.messages import counted, quoted
from samefold.report.section_view import SectionView
from samefold.report.subject import model_switch

HEADERS = {
    "tpr": "Sensitivity",
    "tnr": "Specificity",
    RATIO: "Observed / expected",
    "calibration_slope": "Calibration slope",
}
OF_MORE_CLASSES = ("auc", "balanced_accuracy")


def blocks(view: SectionView) -> list[Block]:
    result = view.result
    if not any(model.subgroups for model in result.models):
        return []

    def of_model(model: ModelResult) -> list[Leaf]:
        if (style := view.styles[model.name]).is_baseline:
            return []
        summary = result.summary
        given = result.verdict.margin, summary.classes, summary.positive
        return subgroup_blocks(model, style.title, *given)

    about = (
        "No model was fitted to a level. The tests allow for the number of comparisons, and where "
        "the intervals are wide, a real gap can go unseen."
    )
    switch = model_switch(result, view.styles, view.final.model, of_model)
    return [*switch, Paragraph(about, "muted")] if switch else []


def subgroup_blocks(
    model: ModelResult, title: str, margin: float, classes: tuple[str, ...], positive: int | None
) -> list[Leaf]:
    if not model.subgroups:
        return []
    findings = subgroup_findings(model, title, margin)
    warnings = [Paragraph(text, "warning") for status, _, text in findings if status == "warning"]
    tested = dict.fromkeys(METRICS[name].title for item in model.subgroups for name in item.gaps)
    none = f"{title} shows no clear gap in {' or '.join(tested)} between the levels of a column."
    lead = warnings or [Paragraph(none if tested else "No two levels can be compared.")]
    return [*lead, subgroups_table(model, margin, classes, positive)]


def subgroups_table(
    model: ModelResult, margin: float, classes: tuple[str, ...], positive: int | None
) -> Table:
    """Of a model that has subgroups."""
    usual = OF_MORE_CLASSES if positive is None else ("auc", *HEADERS)
    metrics = [
        metric
        for metric in dict.fromkeys([model.subgroups[0].values[0].metric, *usual])
        if any(not isnan(subgroup.value(metric)) for subgroup in model.subgroups)
    ]
    header = ["Subgroup", "Rows", *([] if positive is None else [quoted(classes[positive])])]
    header += [HEADERS.get(metric, capitalised(METRICS[metric].title)) for metric in metrics]
    rows = []
    for subgroup in model.subgroups:
        marked = clear_gaps(subgroup, margin)
        scores = (_cell(subgroup, metric, metric in marked) for metric in metrics)
        rows.append([*_sizes(subgroup, positive), *scores])
    unit = "groups" if any(subgroup.groups for subgroup in model.subgroups) else "rows"
    caption = sentences(
        "Scores of the tested rows in each level, with 95% intervals.",
        any(clear_gaps(subgroup, margin) for subgroup in model.subgroups)
        and "A star marks a gap to the other levels that is beyond chance.",
        any(subgroup.too_small for subgroup in model.subgroups)
        and f"A level needs {LEAST_PER_CLASS} {unit} of each class to be compared.",
    )
    return Table(header, rows, caption)


def _sizes(subgroup: Subgroup, positive: int | None) -> Iterator[Cell]:
    remark, _, reason = (subgroup.too_small or "").partition(": ")
    yield Cell(f"{subgroup.column}: {subgroup.level}", capitalised(remark), hint=reason)
    yield Cell(f"{subgroup.rows:,}", counted(subgroup.groups, "group") if subgroup.groups else "")
    if positive is not None:
        events = subgroup.counts[positive]
        yield Cell(f"{events:,}", f"{events / subgroup.rows:.0%}" if events else "")


def _cell(subgroup: Subgroup, metric: str, is_marked: bool) -> Cell:
    value, places = subgroup.value(metric), 2 if metric in CALIBRATION_METRICS else 3
    if isnan(value):
        return Cell(NONE, tone="muted")
    interval = subgroup.intervals.get(metric)
    ends = interval and f"{decimals(interval.low, places)} to {decimals(interval.high, places)}"
    if is_marked:
        return Cell(f"{decimals(value, places)}*", ends or "", "bad")
    return Cell(decimals(value, places), ends or "", "muted" if subgroup.too_small else "")
