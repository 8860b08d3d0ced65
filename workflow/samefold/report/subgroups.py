"""The part on subgroups: a model's scores within each level."""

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
        "Scores of the tested rows in each level, with 95% intervals; no model was fitted to a "
        "level. A score with a star differs from the other levels' beyond chance, allowing for the "
        f"number of comparisons. A level needs {LEAST_PER_CLASS} "
        f"{'groups' if result.summary.groups else 'rows'} of each class to be compared. Where the "
        "intervals are wide, a real gap can go unseen."
    )
    switch = model_switch(result, view.styles, of_model)
    return [*switch, Paragraph(about, "muted")] if switch else []


def subgroup_blocks(
    model: ModelResult, title: str, margin: float, classes: tuple[str, ...], positive: int | None
) -> list[Leaf]:
    if not model.subgroups:
        return []
    findings = subgroup_findings(model, title, margin)
    warnings = [Paragraph(text, "warning") for status, _, text in findings if status == "warning"]
    compared = sum(status == "passed" for status, *_ in findings)
    none = f"{title} shows no clear gap between the levels that are large enough to compare."
    lead = warnings or [Paragraph(none if compared else "No two levels can be compared.")]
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
    rows, last = [], None
    for subgroup in model.subgroups:
        marked = clear_gaps(subgroup, margin)
        sizes = [
            Cell(
                f"{subgroup.rows:,}",
                sentences(subgroup.groups and counted(subgroup.groups, "group")),
            )
        ]
        if positive is not None:
            events = subgroup.counts[positive]
            sizes.append(Cell(f"{events:,}", f"{events / subgroup.rows:.0%}" if events else ""))
        column = subgroup.column if subgroup.column != last else ""
        level = Cell(subgroup.level, capitalised(subgroup.too_small or ""))
        rows.append(
            [column, level, *sizes, *(_cell(subgroup, name, name in marked) for name in metrics)]
        )
        last = subgroup.column
    events_header = [] if positive is None else [quoted(classes[positive])]
    scores = [HEADERS.get(metric, capitalised(METRICS[metric].title)) for metric in metrics]
    return Table(["Column", "Level", "Rows", *events_header, *scores], rows, text_columns=2)


def _cell(subgroup: Subgroup, metric: str, is_marked: bool) -> Cell:
    value, places = subgroup.value(metric), 2 if metric in CALIBRATION_METRICS else 3
    if isnan(value):
        return Cell(NONE, tone="muted")
    interval = subgroup.intervals.get(metric)
    ends = interval and f"{decimals(interval.low, places)} to {decimals(interval.high, places)}"
    if is_marked:
        return Cell(f"{decimals(value, places)}*", ends or "", "bad")
    return Cell(decimals(value, places), ends or "", "muted" if subgroup.too_small else "")
