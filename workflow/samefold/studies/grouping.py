"""Which tasks are drawn together."""

from collections.abc import Iterable
from typing import TypeVar

from samefold.studies.catalogue import STUDIES
from samefold.studies.task import Task

T = TypeVar("T")


def by_panel(findings: Iterable[tuple[Task, T]]) -> list[tuple[str, list[tuple[Task, T]]]]:
    """Each panel's study, and its tasks with whatever stands for their findings."""
    panels: dict[tuple[str, str], list[tuple[Task, T]]] = {}
    for task, found in findings:
        for study in (task.study, *task.also_drawn_in):
            if study in STUDIES:
                panels.setdefault((study, task.panel), []).append((task, found))
    return [(study, drawn) for (study, _), drawn in panels.items()]
