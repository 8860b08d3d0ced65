"""How fit and predict times grow with the number of training rows, on moons."""

from dataclasses import replace
from math import log

import pandas as pd

from samefold.studies.context import Findings, TaskContext
from samefold.studies.strengths.speed import rated_speed
from samefold.studies.timing.stopwatch import COMPARED_ROWS, Times, measure

Measured = list[tuple[int, float, float]]
COLUMNS = ["rows", *Times._fields]


def growth(context: TaskContext) -> Findings:
    recipe, budget = context.recipe, context.task.settings["budget"]
    sizes = sorted(set(context.task.settings["rows"]))
    found, rated = rated_speed(context) if context.task.also_drawn_in else (Findings(), None)
    measured: Measured = []
    for size in sizes:
        if size == COMPARED_ROWS and rated:
            measured.append((size, *rated))
        elif not measured or expected_seconds(measured, size) <= budget:
            context.keep(found)
            # The estimate can be far off, so there is also a hard stop.
            limit = min(context.time_limit, 5 + 10 * budget) if measured else context.time_limit
            with context.within(limit):
                measured.append((size, *measure(recipe, size)))
        found = _with_times(found, measured, sizes)
    return found


def expected_seconds(measured: Measured, size: int) -> float:
    """Continue the last step's growth, and assume that it is at least linear."""
    sizes, totals = [item[0] for item in measured], [item[1] + item[2] for item in measured]
    power = log(totals[-1] / totals[-2], sizes[-1] / sizes[-2]) if len(measured) > 1 else 1
    return float(totals[-1] * (size / sizes[-1]) ** max(1, power))


def _with_times(found: Findings, measured: Measured, sizes: list[int]) -> Findings:
    table = pd.DataFrame(measured, columns=COLUMNS)
    return replace(
        found,
        tables=found.tables | {"timing": table},
        facts={"was_stopped": len(measured) < len(sizes)},
        metrics=found.metrics | {column: table[column].tolist() for column in COLUMNS},
    )
