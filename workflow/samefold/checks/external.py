"""What could make a model's scores on a cohort wrong, or its use there unwise."""

from collections.abc import Iterator, Mapping

from samefold.checks.calibration import calibration_finding
from samefold.checks.censoring import censoring_findings
from samefold.checks.findings import Finding
from samefold.checks.operating_point import operating_point_findings
from samefold.checks.subgroups import subgroup_findings
from samefold.config import OperatingPoint
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.external.description import Description, Overlap
from samefold.evaluation.external.shift import Shift
from samefold.evaluation.inference.independent import Score, is_worse
from samefold.evaluation.results import Check, CohortResult, ModelResult
from samefold.messages import counted, listing, percent, quoted

MOST_NAMED = 3
CHANCE_AUC = 0.5
LEAST_GROUPS = 5
WITHOUT = {
    "group": "its rows count as independent: if subjects recur, the intervals are too narrow",
    "id": "identifiers were not compared",
    "sample_weight": "its rows weigh the same, which is right if they are a plain sample",
    "subgroups": "it has no scores for those subgroups",
}
NAMES = {"group": "group", "id": "identifier"}


def cohort_checks(
    cohort: CohortResult,
    subject: str | None,
    titles: Mapping[str, str],
    metric: str,
    margin: float,
    internal: Mapping[str, Score] | None = None,
    point: OperatingPoint | None = None,
) -> list[Check]:
    """`subject` is the model that the user takes away, and `internal` its scores in development."""
    about = cohort.about
    found: dict[str, list[Finding]] = {
        "overlap": list(_overlap(about)),
        "cohort": list(_completeness(about)),
        "failures": list(_failures(cohort, titles)),
    }
    for model in cohort.models:
        if model.name == subject and model.is_complete:
            title = titles[model.name]
            found["score"] = [_score(model, title, metric, margin, internal)]
            if about.positive is not None:
                found["operating_point"] = operating_point_findings(model, title, point)
            found["calibration"] = [calibration_finding(model, title, about.classes)]
            found["censoring"] = censoring_findings(model, title)
            found["subgroups"] = subgroup_findings(model, title, margin)
    found["shift"] = [_shift(about)]
    return [
        Check(f"external_{check}", status, column, message)
        for check, findings in found.items()
        for status, column, message in findings
    ]


def overlap_checks(about: Description) -> list[Check]:
    return [Check("external_overlap", *finding) for finding in _overlap(about)]


def shift_check(about: Description) -> Check:
    return Check("external_shift", *_shift(about))


def _overlap(about: Description) -> Iterator[Finding]:
    if about.is_development:
        message = "It is the development table itself, so the scores are those on training rows."
        yield "warning", None, message
        return
    if about.overlap is None:
        reason = "Without the development table, rows and subjects in both tables cannot be found."
        yield "skipped", None, reason
        return
    yield _equal_rows(about.overlap, about.size.rows)
    if not about.overlap.names:
        yield "skipped", None, "Subjects were not compared: that needs a `group` or `id` in both."
    for names in about.overlap.names:
        noun = NAMES[names.role]
        share = f"of its {counted(names.distinct, noun)}"
        if not names.shared:
            yield "passed", None, f"None {share} is in the development table."
            continue
        message = (
            f"The development table has {names.shared:,} {share} too. Unless the two tables number "
            "different subjects alike, its scores are too good: leave those subjects out of one."
        )
        yield "warning", None, message


def _equal_rows(overlap: Overlap, rows: int) -> Finding:
    if not overlap.equal_rows:
        return "passed", None, "No row equals a row of the development table."
    evidence = (
        f"For {overlap.equal_rows:,} of its {counted(rows, 'row')} "
        f"({percent(overlap.equal_rows / rows)}), the development table has a row with the same "
        "features and class"
    )
    are_named_apart = bool(overlap.names) and not any(names.shared for names in overlap.names)
    if not overlap.are_copies:
        why = "Different subjects can be equal in these features by chance"
        return (
            "passed",
            None,
            f"{evidence}. {why}{', and no subject is in both' * are_named_apart}.",
        )
    advice = "With subjects of the development table, the test is not external: leave them out."
    if are_named_apart:
        advice = (
            "The tables name their subjects differently, so check whether some were renamed. "
            "Such subjects would make its scores too good."
        )
    return "warning", None, f"{evidence}, which is more than chance explains. {advice}"


def _completeness(about: Description) -> Iterator[Finding]:
    for column, setting in about.lacks.items():
        yield "warning", column, f"It has no column {quoted(column)}, so {WITHOUT[setting]}."
    if (groups := about.size.groups) and groups < LEAST_GROUPS:
        message = (
            f"It has just {counted(groups, 'group')}, so its intervals say little. If a group is a "
            "place, give the cohort a `group` of its own: the column of its subjects."
        )
        yield "warning", None, message
    counts = zip(about.classes, about.size.counts, strict=True)
    if absent := [quoted(label) for label, count in counts if not count]:
        message = f"It has no row of {listing(absent, MOST_NAMED)}, so some scores are undefined."
        yield "warning", None, message


def _failures(cohort: CohortResult, titles: Mapping[str, str]) -> Iterator[Finding]:
    for model in cohort.models:
        for fit in model.failures:
            if not fit.is_skipped:  # The comparison has said so already.
                yield "warning", None, f"{titles[model.name]} has no scores. {fit.failure}"


def _score(
    model: ModelResult, title: str, metric: str, margin: float, internal: Mapping[str, Score] | None
) -> Finding:
    if (area := model.intervals.get("auc")) and area.low <= CHANCE_AUC:
        message = f"{title} is not shown to beat guessing: its AUC is {_estimate(model, 'auc')}."
        return "warning", None, message
    if metric not in model.intervals:
        return "skipped", None, f"{title} has no {METRICS[metric].title} with an interval."
    message = f"The {METRICS[metric].title} of {title} is {_estimate(model, metric)}"
    if internal is None or metric not in internal:
        return "passed", None, f"{message}."
    message += f", against {internal[metric].value:.3f} in development"
    if is_worse(model.score(metric), internal[metric], metric, margin):
        return (
            "warning",
            None,
            f"{message}: worse by more than chance explains. Expect the cohort's score there.",
        )
    return "passed", None, f"{message}: not shown to be worse."


def _estimate(model: ModelResult, metric: str) -> str:
    interval = model.intervals[metric]
    return f"{model.value(metric):.3f} (95% interval {interval.low:.3f} to {interval.high:.3f})"


def _shift(about: Description) -> Finding:
    if about.shifts is None:
        return "skipped", None, "The model's file does not describe its development table."
    moved = [shift for shift in about.shifts if shift.has_moved]
    columns = counted(len(about.shifts), "column")
    expected = [
        f"{quoted(shift.column)} has {expected_change(shift)} ({change_in_words(shift)})"
        for shift in about.shifts
        if shift.differs and shift.is_expected
    ]
    usual = f" As is usual in a cohort, {listing(expected, MOST_NAMED)}." * bool(expected)
    if not moved:
        others = " otherwise" * bool(expected)
        return (
            "passed",
            None,
            f"{usual} None of {columns} is shown to have changed much{others}.".strip(),
        )
    changes = [f"{quoted(shift.column)} ({change_in_words(shift)})" for shift in moved]
    message = (
        f"{len(moved):,} of {columns} changed: {listing(changes, MOST_NAMED)}. "
        "Make sure that units and codes are the same in both tables."
    )
    return "warning", moved[0].column, message + usual


def expected_change(shift: Shift) -> str:
    if shift.calendar is None:
        return "other codes"
    return "later dates" if shift.after > shift.before else "earlier dates"


def change_in_words(shift: Shift) -> str:
    before, after = (percent(share) for share in (shift.before, shift.after))
    return f"{part_in_words(shift)} in {after} of its rows, against {before} in development"


def part_in_words(shift: Shift) -> str:
    if isinstance(shift.part, str):
        return quoted(shift.part)
    if shift.part is None:
        return "missing"
    if shift.calendar:
        return f"{shift.calendar.written(shift.part)} or later"
    return f"over {shift.part:z,.12g}" + " characters" * (shift.kind == "text")
