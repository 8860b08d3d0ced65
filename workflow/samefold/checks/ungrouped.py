"""Rows of one subject on both sides of a split."""

from samefold.checks.findings import Finding, Setup
from samefold.checks.overlap import met_in_training
from samefold.checks.subjects import Subjects, is_grouped
from samefold.checks.values import own_folds
from samefold.datasets.dataset import Dataset
from samefold.datasets.reading.settings import setting
from samefold.datasets.splits import GIVEN_FOLDS, Folds
from samefold.messages import percent, quoted


def check_ungrouped(setup: Setup) -> list[Finding]:
    """Found subjects become the group, so this warns only where the settings prevent that."""
    dataset, subjects = setup.dataset, setup.subjects
    met = met_in_training(subjects.codes, setup.folds).mean() if subjects else 0
    if subjects is None or not met or not (subjects.is_certain or subjects.are_alike):
        if not (named := dataset.names("group")):
            return [
                (
                    "passed",
                    None,
                    "No column suggests that one subject has rows on both sides of a split.",
                )
            ]
        if is_grouped(dataset):
            return [("passed", named[0], "No group is on both sides of a split.")]
        message = f"Each row has its own value of {quoted(named[0])}, so `group` has no effect."
        return [("passed", named[0], message)]
    source, fix = subjects.source, with_own_folds(group_setting(subjects), dataset, setup.folds)
    message = (
        f"{'A part of ' if source.pattern else ''}{quoted(source.column)} "
        f"{'looks like' if subjects.is_certain else 'may be'} a subject. {evidence_of(subjects)} "
        f"For {percent(met)} of the test rows, the model has trained on the same subject, so the "
        f"scores may be far too high for new subjects. To score those, set {fix}."
    )
    return [("warning", source.column, message)]


def with_own_folds(group: str, dataset: Dataset, folds: Folds) -> str:
    """Folds that the user has laid down may be unable to keep the group whole."""
    return group + f" and {own_folds(dataset)}" * (folds.method in GIVEN_FOLDS)


def evidence_of(subjects: Subjects) -> str:
    codes = subjects.source.codes
    return (
        f"It has {codes.max() + 1:,} values in {len(codes):,} rows, and two rows of one value "
        f"share their class {percent(subjects.agreement)} of the time, against "
        f"{percent(subjects.chance)} by chance."
    )


def group_setting(subjects: Subjects) -> str:
    column, pattern = subjects.source.column, subjects.source.pattern
    return setting("group", {"column": column, "pattern": pattern} if pattern else column)
