"""What the columns' importance and effects add to a default run, and the time of `explain`."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd

import samefold
from benchmarks.speed.columns import mixed
from benchmarks.speed.workloads import numbers
from samefold.export.predictor import Predictor
from samefold.export.shapley import shapley_values
from samefold.steps import draw, final, importance

PARTS = ((importance, "measure"), (final, "effects_of"), (draw, "draw_effects"))


def reasons(rounds: int, rows: int = 1000) -> None:
    """In one process, so that no part hides behind another on an idle core."""
    print(
        "\n| 1,000 rows | Model | Share added to the run | `explain`, seconds | "
        "Against `predict` | Error, points |"
    )
    print("|---" * 6 + "|")
    tables = {"10 numbers": numbers(2 * rows, 10), "20 mixed columns": mixed(numbers(2 * rows, 20))}
    for title, table in tables.items():
        found = []
        for _ in range(rounds):
            model, share = _run(table[:rows])
            own, usual = (_seconds(call, table[rows:]) for call in (model.explain, model.predict))
            found.append((share, own, own / usual))
        shares, times, ratios = zip(*found, strict=True)
        cells = f"{median(shares):.1%} | {median(times):.1f} | {median(ratios):.0f}"
        cells += f" | {_error(model, table[rows:][:20]):.2f}"
        print(f"| {title} | {model.name_} | {cells} |", flush=True)


def _run(table: Any) -> tuple[Any, float]:
    spent = []

    def timed(function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **named: Any) -> Any:
            start, value = perf_counter(), function(*arguments, **named)
            spent.append(perf_counter() - start)
            return value

        return call

    with ExitStack() as stack, TemporaryDirectory() as folder:
        for module, name in PARTS:
            stack.enter_context(patch.object(module, name, timed(getattr(module, name))))
        start = perf_counter()
        results = samefold.compare(table, target="y", cores=1, progress=False)
        results.report(Path(folder, "report.html"))
        return results.model, sum(spent) / (perf_counter() - start - sum(spent))


def _error(model: Any, rows: Any) -> float:
    """The mean error of each row's three largest values, against thirty times as many orders."""
    own = model.explain(rows).drop(columns="base").to_numpy()
    background = pd.concat([model.background_] * 30, ignore_index=True)
    saved = Predictor(model.contents_)
    classes = np.full(len(rows), saved.classifier.positive_)
    exact = shapley_values(saved.classifier.chances, saved.read(rows), background, classes)
    leading = np.argsort(-np.abs(exact))[:, :3]
    return float(100 * np.take_along_axis(np.abs(own - exact), leading, axis=1).mean())


def _seconds(call: Callable[[Any], Any], rows: Any) -> float:
    start = perf_counter()
    call(rows)
    return perf_counter() - start
