"""The short report on one saved model and one labelled table, as a page and as text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from samefold import __version__
from samefold.checks.external import overlap_checks, shift_check
from samefold.drawing.blocks import Block, Cell, Fact, Facts, Leaf, Paragraph, Rows, Table
from samefold.drawing.numbers import NONE, number, score, sentences, span
from samefold.drawing.palette import MODEL_COLOURS, ModelStyle
from samefold.evaluation.catalogue import CALIBRATION_METRICS, METRICS
from samefold.evaluation.characteristics import Characteristic
from samefold.evaluation.inference.independent import Score
from samefold.evaluation.metrics import Value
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
    value_cell,
)
from samefold.report.follow_up import risk_blocks
from samefold.report.html import render
from samefold.report.net_benefit import decision_blocks, net_benefit_table
from samefold.report.section_view import Section
from samefold.report.side_by_side import side_by_side
from samefold.report.subgroups import subgroup_blocks
from samefold.report.table_one import by_class
from samefold.report.weighing import WEIGHTED_COUNTS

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
    internal: Mapping[str, Score] = field(default_factory=dict)
    """The model's resampled scores in development, which an earlier release did not save."""
    development: Sequence[Characteristic] = ()
    """Table 1 of the development table, if that is known."""
    has_probabilities: bool = True

    @property
    def model(self) -> ModelResult:
        return self.cohort.models[0]

    def cells(self, *metrics: str) -> dict[str, Cell]:
        return {
            title_of(at): estimate_cell(self.model, at) for at in defined(metrics, [self.model])
        }

    def in_development(self, *metrics: str) -> list[str]:
        """One for each of the `cells`."""
        own = {at: self.internal.get(at) for at in defined(metrics, [self.model])}
        return [value_cell(Value(at, x.value), None).text if x else NONE for at, x in own.items()]

    @property
    def labelling(self) -> str:
        """The threshold behind the sensitivity and the other rates."""
        about, threshold = self.cohort.about, self.model.fits[0].threshold
        if about.positive is None:
            return "Rows are labelled as the saved model labels them."
        scale = "probability" if self.has_probabilities else "score"
        if threshold is not None:
            rule = f"from a {scale} of {number(threshold)}"
        elif self.has_probabilities and self.model.fits[0].threshold_source != "own":
            rule = "above a probability of 0.5"
        else:
            rule = "as its estimator decides"
        called = f"a row is called {quoted(about.classes[about.positive])} {rule}"
        return f"Sensitivity and the other rates are at the saved model's threshold: {called}."

    @property
    def warnings(self) -> list[Check]:
        return [check for check in self.checks if check.status == "warning"]

    @property
    def headline(self) -> str:
        about = self.cohort.about
        developed = about.development and f" ({size_in_words(about, about.development)})"
        own = self.internal.get(self.metric)
        return sentences(
            cohort_sentence(about, self.model, self.title, self.metric),
            f"The model was fitted on {quoted(self.dataset)}{developed or ''}.",
            own
            and f"There, on rows that it was not trained on, its {METRICS[self.metric].title} was "
            f"{score(own.value)} (95% interval {span(own.low, own.high)}).",
        )


def plain_validation(validation: Validation) -> str:
    metrics = *OF_RANKING, *OF_LABELS, *CALIBRATION_METRICS
    cells, before = validation.cells(*metrics), validation.in_development(*metrics)
    rows = [("", "value", "95% interval", "in development")]
    rows += [
        (x, cell.text, cell.below, own)
        for (x, cell), own in zip(cells.items(), before, strict=True)
    ]
    names, _, ends, _ = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = [validation.headline, ""]
    for name, value, interval, own in rows:
        lines.append(
            f"  {name:{names}}  {value:>6}  {interval:{ends}}  {own * bool(validation.internal)}"
        )
    lines += ["", validation.labelling]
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
        Paragraph(validation.labelling, "muted"),
        *(check_blocks(validation.warnings) or [Paragraph("No check raised a warning.", "good")]),
        *(Paragraph(note, "muted") for note in validation.notes),
    ]
    subgroups = subgroup_blocks(model, title, validation.margin, about.classes, about.positive)
    sections = [
        Section("rows", "Rows", [*size_blocks(about), *check_blocks(overlap_checks(about))]),
        Section("characteristics", "Characteristics", _characteristics(validation)),
        Section("discrimination", "Discrimination", _discrimination(validation)),
        Section("calibration", "Calibration", _calibration(validation, style)),
        Section("follow-up", "Follow-up", risk_blocks(model, title, about.size.weighing)),
        Section("net-benefit", "Net benefit", _net_benefit(model, style)),
        Section("subgroups", "Subgroups", subgroups),
        Section("columns", "Columns", [*check_blocks([shift_check(about)]), *shift_blocks(about)]),
    ]
    shown, title = [section for section in sections if section.blocks], f"{title} on {about.name}"
    return render("short.html", title=title, lead=lead, sections=shown, version=__version__)


def _discrimination(validation: Validation) -> list[Leaf]:
    about, model = validation.cohort.about, validation.model
    cells = validation.cells(*OF_RANKING, *OF_LABELS)
    caption = sentences(
        "Rates and AUC are means over the classes."
        if about.positive is None
        else f"Rates are those of the class {quoted(about.classes[about.positive])}.",
        validation.labelling,
        "The intervals treat the model as fixed, and allow for the sampling of "
        f"{'groups' if about.size.groups else 'rows'}.",
    )
    header = ["Metric", "Value", "95% interval", *["In development"] * bool(validation.internal)]
    before = validation.in_development(*OF_RANKING, *OF_LABELS)
    rows: Rows = [
        [name, cell.text, cell.below, own][: len(header)]
        for (name, cell), own in zip(cells.items(), before, strict=True)
    ]
    tables: list[Leaf] = [Table(header, rows, caption)]
    if len(about.classes) <= MOST_CLASSES:
        labels = list(map(quoted, about.classes))
        rows = [
            [label, *(f"{count:,.0f}" for count in counts)]
            for label, counts in zip(labels, model.scored_confusion, strict=True)
        ]
        header = ["Actual class", *(f"Called {label}" for label in labels)]
        tables.append(Table(header, rows, WEIGHTED_COUNTS * bool(model.weighted_confusion)))
    return tables


def _characteristics(validation: Validation) -> list[Leaf]:
    about = validation.cohort.about
    beside = [side_by_side(validation.development, [about], {})] if validation.development else []
    return [*beside, by_class(about.characteristics, about.classes, about.positive, about.size, {})]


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
