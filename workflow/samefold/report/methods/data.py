"""The table, what was taken from it, and how it was split."""

from collections.abc import Iterable, Iterator, Sequence

from samefold.config import DatasetSpec
from samefold.datasets.catalogue import GENERATORS
from samefold.datasets.dataset import Column
from samefold.datasets.summary import COPIES, SUBJECTS, Summary
from samefold.messages import counted, listing, quoted
from samefold.models.description import settings_in_words
from samefold.models.encoders import ENCODERS
from samefold.report import weighing

MOST_CLASSES_NAMED = 12
# Any other key that is set is listed as a way of reading, so that a new one is never missed.
TOLD_ELSEWHERE = {
    *("name", "path", "generator", "params", "target", "positive", "group", "id", "features"),
    *("drop", "scores", "subgroups", "external", "resampling", "operating_point", "costs"),
    *("final_model", "surface_features", "sample_weight", "follow_up", "centre"),
}


def features_of(summary: Summary) -> list[Column]:
    return [each for each in summary.columns if each.role in ENCODERS and not each.is_score]


def data_sentence(summary: Summary) -> str:
    roles = [column.role for column in features_of(summary)]
    kinds = [f"{roles.count(role):,} {role}" for role in ENCODERS if role in roles]
    groups = f" in {counted(summary.groups, 'group')}" if summary.groups else ""
    if summary.groups_are_copies:
        groups = f" ({summary.groups:,} without copies)"
    return (
        f"{counted(summary.rows, 'row')}{groups}, {listing(kinds) or 'no'} "
        f"feature{'s' * (len(roles) != 1)}, and the classes {_by_class(summary, summary.counts)}"
        + f", with {summary.censored:,} censored"
        * bool(summary.censored)
    )


def data_in_words(summary: Summary, spec: DatasetSpec) -> Iterator[str]:
    yield f"The data set {quoted(summary.name)} has {data_sentence(summary)}."
    if spec.generator:
        generator = GENERATORS[spec.generator]
        arguments = settings_in_words(generator.defaults | spec.params)
        yield f"It came from {generator.function}({', '.join(arguments)})."
    else:
        yield f"The outcome was the column {listing(map(quoted, summary.names('target')))}."
    if summary.positive is not None:
        yield f"The positive class was {quoted(summary.classes[summary.positive])}."
    if summary.left_out:
        reasons = listing(f"{count:,} ({reason})" for reason, count in summary.left_out.items())
        yield f"Of {counted(summary.rows_read, 'row')} read, we left out {reasons}."
    yield weighing.methods_sentences(summary)
    yield from _groups(summary, spec)
    yield from _columns(summary, spec)


def splits_in_words(summary: Summary) -> Iterator[str]:
    yield f"All models were evaluated on the same splits, by {summary.resampling_in_words()}."
    if summary.resampling.date_format:
        yield f"The dates were read as {summary.resampling.date_format}."
    if (untested := summary.rows - summary.tested_rows) == 0:
        return
    tested = f"{counted(summary.tested_rows, 'row')}, of the classes"
    tested += f" {_by_class(summary, summary.tested_counts)}"
    if summary.folds == summary.resampling.repeats == 1:
        yield f"The test set held {tested}, and the training set {untested:,}."
    else:
        yield f"The test sets together held {tested}, and {untested:,} were never tested."


def _groups(summary: Summary, spec: DatasetSpec) -> Iterator[str]:
    found = summary.precaution(SUBJECTS)
    if summary.groups and (group := found or spec.group):
        part = f"the match of {group.pattern} in " if group.pattern else "the value of "
        why = ", in which samefold found subjects with several rows" * bool(found)
        yield f"A row's group was {part}the column {quoted(group.column)}{why}."
    if summary.precaution(COPIES):
        fate = "were never split" if summary.groups_are_copies else "joined their groups"
        yield f"Rows that were equal in every feature were taken for copies, and {fate}."
    if summary.groups_are_copies:
        yield "In what follows, a group is a row with its copies."


def _columns(summary: Summary, spec: DatasetSpec) -> Iterator[str]:
    features = features_of(summary)
    if features:
        most = len(features) if spec.features else 20
        names = listing((quoted(column.name) for column in features), most)
        yield f"The feature{'s were' if len(features) > 1 else ' was'} {names}."
    if dropped := [column for column in summary.columns if column.role == "dropped"]:
        yield f"No model saw {_with_notes(dropped, max(20, len(spec.drop)))}."
    if reading := spec.model_dump(exclude=TOLD_ELSEWHERE, exclude_defaults=True):
        yield f"The table was read with {listing(settings_in_words(reading))}."
    if noted := [column for column in features if _fact(column)]:
        yield f"These features were read in a special way: {_with_notes(noted, 10)}."
    if counts := [column.missing for column in features if column.missing]:
        missing = counted(sum(counts), "missing value")
        yield f"We found {missing} in {counted(len(counts), 'feature')}."
    elif features:
        yield "No feature had a missing value."


def _with_notes(columns: Sequence[Column], most: int) -> str:
    by_note: dict[str, list[str]] = {}
    for column in columns:
        by_note.setdefault(_fact(column), []).append(quoted(column.name))
    return listing(
        (listing(names, most) + f" ({note})" * bool(note) for note, names in by_note.items()), most
    )


def _fact(column: Column) -> str:
    """Its note, without the advice on settings."""
    return "; ".join(part for part in (column.note or "").split("; ") if "`" not in part)


def _by_class(summary: Summary, counts: Iterable[int]) -> str:
    pairs = zip(summary.classes, counts, strict=True)
    return listing((f"{quoted(name)} ({count:,})" for name, count in pairs), MOST_CLASSES_NAMED)
