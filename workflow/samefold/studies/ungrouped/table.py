"""The scores of a split by row, beside those with the groups kept apart."""

from collections.abc import Mapping
from math import isnan

from samefold.drawing.blocks import Block, Heading, Paragraph, Rows, Table
from samefold.drawing.numbers import score
from samefold.drawing.palette import Styles, model_cell
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.results import DatasetResult
from samefold.messages import counted
from samefold.studies.context import Findings


def blocks(result: DatasetResult, styles: Styles, found: Mapping[str, Findings]) -> list[Block]:
    metric = METRICS[result.verdict.metric]
    pairs = {
        item.name: (item.value, found[item.name].facts["value"])
        for item in result.verdict.standings
        if item.name in found and not isnan(found[item.name].facts.get("value", float("nan")))
    }
    if not pairs:
        return []
    pick = max if metric.higher_is_better else min
    winner = pick(pairs, key=lambda name: pairs[name][1])
    ignored, kept, new = "the groups", "Groups kept apart", "groups"
    if result.summary.groups_are_copies:
        ignored, kept, new = "the copies", "Copies kept together", "rows"
    text = (
        "If the rows had been split at random, in "
        f"{counted(found[winner].facts['folds'], 'fold')}, {styles[winner].title} would have won "
        f"with {score(pairs[winner][1])} in {metric.title}. With the {kept.lower()} it has "
        f"{score(pairs[winner][0])}."
    )
    if expected := result.verdict.expected.get(winner):
        text += f" Its {metric.title} to expect on new {new} is {score(expected.value)}."
    rows: Rows = [
        [model_cell(name, styles), score(grouped), score(by_row), score(by_row - grouped)]
        for name, (grouped, by_row) in pairs.items()
    ]
    return [
        Heading(f"What ignoring {ignored} would have claimed"),
        Paragraph(text),
        Table(["Model", kept, "Split by row", "Difference"], rows),
    ]
