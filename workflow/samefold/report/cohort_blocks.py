"""What both pages show of a cohort: the comparison's, and that of `samefold validate`."""

from collections.abc import Iterable, Sequence
from functools import partial
from math import isnan

from samefold.checks.external import expected_change, part_in_words
from samefold.drawing.blocks import Cell, Leaf, Paragraph, Rows, Table, Tone
from samefold.drawing.numbers import NONE, capitalised, decimals, number, score, sentences, span
from samefold.evaluation.catalogue import CALIBRATION_METRICS, METRICS
from samefold.evaluation.external.description import Description, Size
from samefold.evaluation.external.shift import LEAST_GAP, Shift
from samefold.evaluation.inference.bounds import Interval
from samefold.evaluation.metrics import Value
from samefold.evaluation.results import Check, ModelResult
from samefold.messages import counted, listing, percent, quoted

TITLES = {"tpr": "Sensitivity", "tnr": "Specificity", "ppv": "PPV", "npv": "NPV"}
TITLES |= {"observed_to_expected": "Observed / expected"}
MOST_CLASSES = 8
MOST_COLUMNS = 30
ENOUGH_PER_CLASS = 100
TONES: dict[str, Tone] = {"passed": "", "warning": "warning", "skipped": "muted"}


def title_of(metric: str) -> str:
    return TITLES.get(metric, capitalised(METRICS[metric].title))


def defined(metrics: Iterable[str], models: Sequence[ModelResult]) -> list[str]:
    """Each once, and only if a model has a value for it."""
    return [
        metric
        for metric in dict.fromkeys(metrics)
        if any(not isnan(model.value(metric)) for model in models)
    ]


def estimate_cell(model: ModelResult, metric: str) -> Cell:
    item = model.overall(metric)
    return value_cell(item, model.interval(item))


def value_cell(item: Value, interval: Interval | None) -> Cell:
    shown = partial(decimals, places=2) if item.metric in CALIBRATION_METRICS else score
    ends = span(interval.low, interval.high, shown).strip(NONE) if interval else ""
    return Cell(shown(item.value), ends, hint=item.note or "")


def cohort_sentence(about: Description, model: ModelResult, title: str, metric: str) -> str:
    where = f"On the cohort {quoted(about.name)} ({size_in_words(about, about.size)})"
    if isnan(model.value(metric)):
        reason = str(model.overall(metric).note).removeprefix("undefined: ").rstrip(".")
        return f"{where}, {title} has no {METRICS[metric].title}: {reason}."
    ends = estimate_cell(model, metric).below
    return (
        f"{where}, the {METRICS[metric].title} of {title} is {score(model.value(metric))}"
        f"{ends and f' (95% interval {ends})'}."
    )


def size_in_words(about: Description, size: Size) -> str:
    words = counted(size.rows, "row") + (
        f" in {counted(size.groups, 'group')}" if size.groups else ""
    )
    if about.positive is None:
        return words
    share = percent(size.share(about.positive))
    basis = (
        " after allowing for censoring" if size.censored else " with weights" * bool(size.weighing)
    )
    return f"{words}, {share} {quoted(about.classes[about.positive])}{basis}"


def size_blocks(about: Description) -> list[Leaf]:
    sizes = {"Development": about.development, f"Cohort {quoted(about.name)}": about.size}
    classes = about.classes if len(about.classes) <= MOST_CLASSES else ()
    rows: Rows = [
        [
            name,
            Cell(f"{size.rows:,}", counted(size.groups, "group") if size.groups else ""),
            *(
                Cell(f"{n:,}", percent(size.share(at)))
                for at, n in enumerate(size.counts[: len(classes)])
            ),
        ]
        for name, size in sizes.items()
        if size
    ]
    left_out = listing(f"{counted(n, 'row')} ({reason})" for reason, n in about.left_out.items())
    caption = sentences(
        f"The cohort is {about.source}.",
        any(size and size.weighing for size in sizes.values())
        and "The shares allow for censoring or sampling weights, so they are not the count "
        "divided by the rows.",
        (own := about.size.weighing)
        and own.column
        and f"The cohort's sampling weights are in {quoted(own.column)}.",
        about.size.censored
        and f"Of its rows, {about.size.censored:,} were censored before the horizon.",
        left_out and f"Left out: {left_out}.",
        0 < (least := min(about.size.counts)) < ENOUGH_PER_CLASS
        and f"Its rarest class has {counted(least, 'row')}. With under {ENOUGH_PER_CLASS}, a "
        "real fault in calibration can go unseen.",
    )
    notes = (Paragraph(note, "muted") for note in about.notes)
    return [Table(["Table", "Rows", *map(quoted, classes)], rows, caption), *notes]


def check_blocks(checks: Iterable[Check]) -> list[Leaf]:
    return [Paragraph(check.message, TONES[check.status]) for check in checks]


def shift_blocks(about: Description) -> list[Leaf]:
    if not about.shifts:
        return []
    rows: Rows = [_shift_row(shift) for shift in about.shifts[:MOST_COLUMNS]]
    caption = sentences(
        "How the two tables differ. For each column, this shows the largest change: in missing "
        "values, in one category, or in high values. A column counts as changed if that share of "
        f"the rows differs by at least {100 * LEAST_GAP:.0f} percentage points, and by more than "
        "chance explains. Below a share are the column's mean and standard deviation.",
        any(shift.kind == "text" for shift in about.shifts) and "A text is compared by its length.",
        any(shift.differs and shift.is_expected for shift in about.shifts)
        and "Another period and other codes are usual in a cohort, and are no warning.",
        len(about.shifts) > MOST_COLUMNS
        and f"These are the first {MOST_COLUMNS} of {len(about.shifts):,} columns.",
    )
    header = ["Column", "Changed", "Values compared", "Development", "Cohort"]
    return [Table(header, rows, caption, text_columns=3)]


def _shift_row(shift: Shift) -> list[Cell | str]:
    moments = (
        ""
        if isnan(mean) or shift.kind == "code"
        else f"{number(mean)} ± {number(sd)}".removesuffix(f" ± {NONE}")
        for mean, sd in zip(shift.means, shift.sds, strict=True)
    )
    usual = Cell(expected_change(shift)) if shift.differs else Cell("no", tone="muted")
    return [
        shift.column,
        Cell("yes", tone="bad") if shift.has_moved else usual,
        part_in_words(shift),
        *map(Cell, map(percent, (shift.before, shift.after)), moments),
    ]
