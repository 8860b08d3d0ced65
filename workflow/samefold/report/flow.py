"""The part with the flow of rows."""

from samefold.drawing.blocks import Block, Table
from samefold.drawing.numbers import capitalised
from samefold.evaluation.flow import Step, flow_of
from samefold.report.section_view import SectionView

MOST_CLASSES = 8


def blocks(view: SectionView) -> list[Block]:
    result = view.result
    if view.spec.generator and result.summary.tested_rows == result.summary.rows:
        return []
    steps, classes = list(flow_of(result)), result.summary.classes
    columns = [("Step", [_words(step) for step in steps])]
    if result.external:
        columns.insert(0, ("Table", [step.cohort or "Development" for step in steps]))
    text_columns = len(columns)
    columns.append(("Rows", [f"{step.rows:,}" for step in steps]))
    if any(step.groups for step in steps):
        heading = "Without copies" if result.summary.groups_are_copies else "Groups"
        columns.append((heading, [f"{step.groups:,}" if step.groups else "" for step in steps]))
    for code, label in enumerate(classes if len(classes) <= MOST_CLASSES else ()):
        columns.append((label, [f"{step.counts[code]:,}" if step.counts else "" for step in steps]))
    header, cells = zip(*columns, strict=True)
    caption = "Rows read, left out and used. A missing feature value never leaves a row out."
    return [Table(header, list(zip(*cells, strict=True)), caption, text_columns)]


def _words(step: Step) -> str:
    return capitalised(": ".join(filter(None, [step.step, step.reason])))
