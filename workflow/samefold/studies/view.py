"""What the function that draws a study's panel is given."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from samefold.drawing.blocks import Paragraph
from samefold.drawing.canvas import Canvas
from samefold.evaluation.inference.verdict import Verdict
from samefold.messages import listing
from samefold.studies.context import Findings
from samefold.studies.leaders import leaders
from samefold.studies.task import Task

Found = Sequence[tuple[Task, Findings]]


@dataclass(frozen=True)
class StudyView(Canvas):
    """Any other setting reaches a figure through a task, whose change redraws the panel."""

    findings: Found
    verdicts: Mapping[str | None, Verdict]
    """Of the tasks' data sets."""
    finals: Mapping[str | None, str | None]
    """Their final models."""
    is_demonstration: bool

    @property
    def final(self) -> str | None:
        return self.finals.get(self.dataset)

    def leaders(self) -> dict[str, str]:
        return leaders(self.verdicts.get(self.dataset), self.final)

    def final_first(self) -> Found:
        return sorted(self.finished(), key=lambda item: item[0].model != self.final)

    def where(self, applies: Callable[[Task, Findings], object]) -> Self:
        return replace(self, findings=[item for item in self.findings if applies(*item)])

    def by_dataset(self) -> Iterator[Self]:
        for name in dict.fromkeys(task.dataset for task, _ in self.findings):
            mine = [(task, found) for task, found in self.findings if task.dataset == name]
            yield replace(self, dataset=name, findings=mine)

    def finished(self) -> Found:
        return self.where(lambda _, found: found.failure is None).findings

    def left_out(self) -> list[str]:
        """The titles of the models that have no task here."""
        planned = {task.model for task, _ in self.findings}
        return [
            style.title
            for name, style in self.styles.items()
            if not (name in planned or style.is_baseline)
        ]

    def on_other_columns(self) -> str:
        """For a study that plans its tasks by `on_any_columns`."""
        titles = listing(self.left_out())
        return titles and (
            "These are left out, as each is an existing score or repeats another model on other "
            f"columns: {titles}."
        )

    def failure_notes(self) -> list[Paragraph]:
        """One note per data set and reason."""
        models: dict[tuple[str | None, str], list[str]] = {}
        for task, found in self.findings:
            if found.failure is not None:
                titles = models.setdefault((task.dataset, found.failure), [])
                titles += [self.title(task.model)] if task.model in self.styles else []
        return [
            not_shown(" on ".join(filter(None, [", ".join(dict.fromkeys(titles)), name])), reason)
            for (name, reason), titles in models.items()
        ]


def not_shown(subject: str, reason: str | None) -> Paragraph:
    return Paragraph(f"Not shown{subject and ' for '}{subject}. {reason}", "muted")
