"""What became of a table's rows, from reading to testing."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from samefold.evaluation.results import DatasetResult


@dataclass(frozen=True)
class Step:
    cohort: str | None
    """None for the development table."""
    step: str
    rows: int
    reason: str | None = None
    groups: int | None = None
    counts: tuple[int, ...] = ()
    """By class, where that is known."""


def flow_of(result: DatasetResult) -> Iterator[Step]:
    summary = result.summary
    yield from _reading(None, summary.left_out, summary.counts, summary.groups)
    tested = summary.tested_counts
    untested = tuple(used - some for used, some in zip(summary.counts, tested, strict=True))
    if any(untested):
        yield Step(None, "only trained on", sum(untested), counts=untested)
    yield Step(None, "tested", sum(tested), None, None if any(untested) else summary.groups, tested)
    for about in (cohort.about for cohort in result.external):
        yield from _reading(about.name, about.left_out, tuple(about.size.counts), about.size.groups)


def _reading(
    cohort: str | None, left_out: Mapping[str, int], counts: tuple[int, ...], groups: int | None
) -> Iterator[Step]:
    yield Step(cohort, "read", sum(counts) + sum(left_out.values()))
    for reason, rows in left_out.items():
        yield Step(cohort, "left out", rows, reason)
    yield Step(cohort, "used", sum(counts), None, groups, counts)
