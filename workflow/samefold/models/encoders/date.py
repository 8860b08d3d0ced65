"""Dates: the trend, the season, the weekday, the hour, and the time between two of them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc
from sklearn.pipeline import Pipeline

from samefold.arrays import Floats
from samefold.messages import listing, quoted
from samefold.models.catalogue import Inputs
from samefold.models.dates import CYCLES, DateParts, are_times_of_day, days_of, part_of
from samefold.models.encoders.codes import TEST, are_categories_too, with_own_classes
from samefold.models.encoders.entry import Encoder, Part, Request, Step
from samefold.models.encoders.numeric import as_categories, number_steps
from samefold.models.selection import association
from samefold.models.single_rows import LEAST_ROWS
from samefold.models.training import Training

# In days. Over a shorter time, a cycle is the trend again.
LEAST_SPANS = {"season": 330, "weekday": 7}
# Each date is compared with so many others, as all pairs grow with the square of the columns.
MOST_EARLIER = 5
# A cycle is tested in six or seven steps, and leniently: losing one costs more than noise does.
BIN_WIDTHS, SIGNIFICANCE = {"season": 61, "weekday": 1, "hour": 4}, 0.15


def _parts(names: list[Any], request: Request) -> list[Part]:
    if not names:
        return []
    made = _date_parts(names, request.rows)
    if not _ignores_noise(request.inputs):
        made = [x for x in made if x[1] not in CYCLES or _matters(x[0], x[1], request.rows)]
    dates = DateParts(made, on_circles=request.inputs.scaling in ("standard", "arcsinh", "splines"))
    steps = [("parts", dates), *number_steps(request, names)]
    days = as_categories("days", _coded_days(names, request.rows), request)
    return [Part("date", Pipeline(steps), names, 3 * len(made)), *days]


def _ignores_noise(inputs: Inputs) -> bool:
    """Trees do. To a distance, three cycles of noise count as much as seven real columns."""
    return inputs.scaling in ("none", "quantiles")


def _matters(name: Any, cycle: str, rows: Training) -> bool:
    bins = pd.Series(part_of(days_of(rows.X[name]), cycle) // BIN_WIDTHS[cycle], dtype="category")
    [statistic], [freedom] = association(bins.to_frame(), rows.y, rows.groups)
    return bool(freedom and chdtrc(freedom, statistic) < SIGNIFICANCE)


def _date_parts(names: list[Any], rows: Training) -> list[tuple[Any, ...]]:
    days = {name: days_of(rows.X[name]) for name in names}
    known = {name: values[~np.isnan(values)] for name, values in days.items()}
    parts: list[tuple[Any, ...]] = [
        (name, part) for name in names for part in ("trend", *_cycles(known[name]))
    ]
    ordered = sorted((x for x in names if len(known[x])), key=lambda x: float(known[x].mean()))
    for place, name in enumerate(ordered):
        for earlier in ordered[max(place - MOST_EARLIER, 0) : place]:
            is_alike = are_times_of_day(known[name]) == are_times_of_day(known[earlier])
            if is_alike and np.isfinite(days[name] - days[earlier]).sum() >= LEAST_ROWS:
                parts.append((name, "since", earlier))
    return parts


def _cycles(days: Floats) -> Iterator[str]:
    """Those that these dates go through. A column of years has no season, nor months a weekday."""
    if not len(days) or are_times_of_day(days):
        return
    dates = np.floor(days).astype("datetime64[D]")
    for cycle, unit in {"season": "Y", "weekday": "M"}.items():
        if (
            np.ptp(days) >= LEAST_SPANS[cycle]
            and (dates != dates.astype(f"datetime64[{unit}]")).any()
        ):
            yield cycle
    if np.ptp(np.round(days % 1, 6)):
        yield "hour"


def _coded_days(names: list[Any], rows: Training) -> list[Any]:
    """A storm makes all flights of its day late. Under time order, no test row's day is known."""
    return with_own_classes(rows.X, names, rows.y, rows.groups) if rows.times is None else []


def _made_of(names: list[Any], rows: Training) -> dict[Any, str]:
    parts, coded, said = _date_parts(names, rows), _coded_days(names, rows), {}
    for name in names:
        days = days_of(rows.X[name].dropna())
        own = [part for column, part, *_ in parts if column == name and part != "since"]
        since = [quoted(each[2]) for each in parts if each[:2] == (name, "since")]
        words = ["time of day"] if are_times_of_day(days) else own
        words += [f"time since {listing(since)}"] * bool(since)
        said[name] = f"used as the {listing(words)}" + ", and its day as a category" * (
            name in coded
        )
    return said


ENCODER = Encoder(
    _parts,
    [
        Step(
            "parts of dates",
            "each date gave a trend and, as far as it covered them, the season, weekday and hour, "
            "which were then treated as numeric features, for {models}",
        ),
        Step(
            "related cycles only",
            f"of these cycles, only those related to the class (chi-squared, p < {SIGNIFICANCE}) "
            "were kept for {models}",
            lambda inputs: not _ignores_noise(inputs),
        ),
        Step(
            "time between dates",
            "the time between two dates was added for {models}",
            occurs=lambda inputs, columns, rows: len(columns) > 1,
        ),
        Step(
            "days as categories",
            f"outside time-ordered folds, the day was also target encoded {TEST} for {{models}}",
            occurs=lambda inputs, columns, rows: are_categories_too(columns),
        ),
    ],
    _made_of,
)
