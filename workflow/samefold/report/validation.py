"""The short report on one saved model and one labelled table, as a page and as text."""

from collections.abc import Sequence
from dataclasses import dataclass

from samefold import __version__
from samefold.checks.external import overlap_checks, shift_check
from samefold.drawing.blocks import Block, Cell, Fact, Facts, Leaf, Paragraph, Rows, Table
from samefold.drawing.numbers import number, sentences
from samefold.drawing.palette import MODEL_COLOURS, ModelStyle
from samefold.evaluation.catalogue import CALIBRATION_METRICS
from samefold.evaluation.results import Check, CohortResult, ModelResult
from samefold.messages import quoted
from samefold.naming import printable
from samefold.report.calibration import ABOUT_THE_CURVE, HOW_TO_READ, calibration_blocks
from samefold.report.cohort_blocks import (
    MOST_CLASSES,
    check_blocks,
    cohort_sentence,
    defined,
    estimate_cell,
    shift_blocks,
    size_blocks,
    size_in_words,
    title_of,
)
from samefold.report.html import render
from samefold.report.net_benefit import decision_blocks, net_benefit_table
from samefold.report.page import Section
from samefold.report.subgroups import subgroup_blocks

AT_A_GLANCE = ("auc", "tpr", "tnr", "observed_to_expected", "calibration_slope")
OF_RANKING = ("auc", "average_precision", "brier", "log_loss")
OF_LABELS = ("tpr", "tnr", "ppv", "npv", "accuracy", "balanced_accuracy")


@dataclass(frozen=True)
class Validation:
    cohort: CohortResult
    checks: Sequence[Check]
    title: str
    """The model's."""
    dataset: str
    """The name of the data set that it was fitted on."""
    metric: str
    margin: float
    notes: Sequence[str]
    """About the model's file, and what it cannot tell."""

    @property
    def model(self) -> ModelResult:
        return self.cohort.models[0]

    def cells(self, *metrics: str) -> dict[str, Cell]:
        return {
            title_of(at): estimate_cell(self.model, at) for at in defined(metrics, [self.model])
        }

    @property
    def warnings(self) -> list[Check]:
        return [check for check in self.checks if check.status == "warning"]

    @property
    def headline(self) -> str:
        about = self.cohort.about
        developed = about.development and f" ({size_in_words(about, about.development)})"
        return sentences(
            cohort_sentence(about, self.model, self.title, self.metric),
            f"The model was fitted on {quoted(self.dataset)}{developed or ''}.",
        )


def plain_validation(validation: Validation) -> str:
    cells = validation.cells(*OF_RANKING, *OF_LABELS, *CALIBRATION_METRICS)
    width = max(map(len, cells))
    lines = [validation.headline, "", f"  {'':{width}}   value  95% interval"]
    lines += [f"  {name:{width}}  {cell.text:>6}  {cell.below}" for name, cell in cells.items()]
    notes = (*validation.notes, *validation.cohort.about.notes)
    lines += ["", *(line for note in notes for line in (f"Note: {note}", ""))]
    for check in validation.warnings:
        lines += [f"Warning ({check.check}): {check.message}", ""]
    return "\n".join(printable(line.rstrip()) for line in lines)


def validation_page(validation: Validation) -> str:
    about, model, title = validation.cohort.about, validation.model, validation.title
    style = ModelStyle(title, MODEL_COLOURS[0], "o", "-")
    cells = validation.cells(*AT_A_GLANCE)
    lead: list[Block] = [
        Paragraph(validation.headline),
        Facts([Fact(name, cell.text, cell.below) for name, cell in cells.items()]),
        *(check_blocks(validation.warnings) or [Paragraph("No check raised a warning.", "good")]),
        *(Paragraph(note, "muted") for note in validation.notes),
    ]
    subgroups = subgroup_blocks(model, title, validation.margin, about.classes, about.positive)
    sections = [
        Section("rows", "Rows", [*size_blocks(about), *check_blocks(overlap_checks(about))]),
        Section("discrimination", "Discrimination", _discrimination(validation)),
        Section("calibration", "Calibration", _calibration(validation, style)),
        Section("net-benefit", "Net benefit", _net_benefit(model, style)),
        Section("subgroups", "Subgroups", subgroups),
        Section("columns", "Columns", [*check_blocks([shift_check(about)]), *shift_blocks(about)]),
    ]
    shown, title = [section for section in sections if section.blocks], f"{title} on {about.name}"
    return render("short.html", title=title, lead=lead, sections=shown, version=__version__)


def _discrimination(validation: Validation) -> list[Leaf]:
    about, model = validation.cohort.about, validation.model
    cells = validation.cells(*OF_RANKING, *OF_LABELS)
    threshold = model.fits[0].threshold
    caption = sentences(
        "Rates and AUC are macro averages over the classes."
        if about.positive is None
        else f"Rates are those of the class {quoted(about.classes[about.positive])}.",
        "Rows are labelled as the saved model labels them"
        + ("." if threshold is None else f", by its threshold of {number(threshold)}."),
        "The intervals treat the model as fixed, and allow for the sampling of "
        f"{'groups' if about.size.groups else 'rows'}.",
    )
    rows: Rows = [[name, cell.text, cell.below] for name, cell in cells.items()]
    tables: list[Leaf] = [Table(["Metric", "Value", "95% interval"], rows, caption)]
    if len(about.classes) <= MOST_CLASSES:
        labels = list(map(quoted, about.classes))
        rows = [
            [label, *(f"{count:,}" for count in counts)]
            for label, counts in zip(labels, model.confusion, strict=True)
        ]
        tables.append(Table(["Actual class", *(f"Called {label}" for label in labels)], rows))
    return tables


def _calibration(validation: Validation, style: ModelStyle) -> list[Leaf]:
    model = validation.model
    has_curve = any(item.curve for item in model.calibration)
    about = sentences(model.calibration and HOW_TO_READ, has_curve and ABOUT_THE_CURVE)
    blocks = calibration_blocks(model, style, validation.cohort.about.classes)
    return [*blocks, Paragraph(about, "muted")] if about else blocks


def _net_benefit(model: ModelResult, style: ModelStyle) -> list[Leaf]:
    if not model.decision_curve:
        return []
    table = net_benefit_table([model], {model.name: style}, model.fits[0].threshold)
    return [*decision_blocks(model, style), table]
