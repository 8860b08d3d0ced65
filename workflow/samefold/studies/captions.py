"""What the studies' figures share: two styles of line, and how a score was measured."""

from collections.abc import Mapping
from typing import Any

from samefold.drawing.numbers import sentences
from samefold.messages import counted, listing, quoted

TRAINING: dict[str, Any] = {
    "color": "#777777",
    "linestyle": "--",
    "linewidth": 1.2,
    "marker": "o",
    "markersize": 3.5,
    "markerfacecolor": "white",
}
TEST: dict[str, Any] = {"color": "#1c2430", "linewidth": 1.5, "marker": "o", "markersize": 3.5}
FEW_ROWS = 10


def how_measured(facts: Mapping[str, Any]) -> str:
    """`facts` are a `Sample`'s."""
    is_sampled = facts["rows"] < facts["all_rows"]
    splits = counted(facts["splits"], "fold" if facts["method"] != "holdout" else "holdout split")
    if facts["splits"] < facts["all_splits"]:
        splits += f" in place of the comparison's {facts['all_splits']:,}"
    untested = facts["untested_classes"]
    return sentences(
        f"Measured on {on_rows(facts)}, in {splits}.",
        facts["tested_rows"] < facts["rows"]
        and f"{facts['tested_rows']:,} of those rows are tested.",
        facts["method"] == "time" and "Each fold trains on its past.",
        facts["is_grouped"] and "No group is on both sides of a split.",
        untested and f"The test rows lack {counted(untested, 'class', 'classes')}.",
        facts["rarest"] < FEW_ROWS
        and f"The rarest tested class has {counted(facts['rarest'], 'test row')}"
        f"{' in the sample' * is_sampled}, so one row can move a score a long way.",
    )


def on_rows(facts: Mapping[str, Any]) -> str:
    if facts["rows"] < facts["all_rows"]:
        return f"a sample of {facts['rows']:,} of the {facts['all_rows']:,} rows"
    return f"all {facts['rows']:,} rows"


def on_folds(facts: Mapping[str, Any]) -> str:
    grouped = ", with each group kept together" if facts["is_grouped"] else ""
    rows = on_rows(facts)
    if facts["tested_rows"] < facts["rows"]:
        rows = f"{counted(facts['tested_rows'], 'test row')} out of {rows}"
    return f"{counted(facts['splits'], 'test fold')} over {rows}{grouped}"


def on_whole_fit(facts: Mapping[str, Any]) -> str:
    with_gaps = listing(map(quoted, facts["with_gaps"]), 3)
    return sentences(
        f"Fitted on {on_rows(facts)}{', with class weights' if facts['is_weighted'] else ''}.",
        facts["has_row_weights"]
        and "The fit allows for the sampling weights or the censoring, and counts of rows do not.",
        facts["selected"] and f"Feature selection kept {counted(facts['selected'], 'feature')}.",
        with_gaps and f"Missing values in {with_gaps} count as the column's median.",
    )
