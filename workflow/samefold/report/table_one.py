"""Table 1 of a paper: a table's columns, described by class."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from math import isnan

from samefold.datasets.summary import strata_of
from samefold.drawing.blocks import Cell, Table
from samefold.drawing.numbers import NONE, decimals, number, sentences
from samefold.evaluation.characteristics import DATE, LENGTH, MIDDLE, Characteristic
from samefold.evaluation.external.description import Size
from samefold.evaluation.levels import OTHER
from samefold.messages import counted, quoted

MOST_COLUMNS = 60
MOST_CLASSES = 8
QUOTED = ("median", "q1", "q3", "mean", "sd")


def lines_of(characteristics: Sequence[Characteristic]) -> dict[str, list[Characteristic]]:
    """By column, what has a line of its own."""
    lines = {}
    for name, items in groupby(characteristics[1:], key=lambda item: item.column):
        whole, *levels = items
        lines[str(name)] = [whole] * ("values" in whole.statistics or not levels) + levels
    return lines


def by_class(
    characteristics: Sequence[Characteristic],
    classes: tuple[str, ...],
    positive: int | None,
    size: Size,
    labels: Mapping[str, str | None],
) -> Table:
    sizes, *described = characteristics
    columns, strata = lines_of(characteristics), strata_of(classes, size.weighing)
    largest = sorted(range(len(strata)), key=lambda code: -sizes.statistics["rows"][code])
    places = [-1, *sorted(largest[:MOST_CLASSES])]
    rows: list[list[Cell | str]] = [
        ["Share of the weight", "", *(f"{values[at]:.1f}%" for at in places), "", ""]
        if name == "percent"
        else [name.capitalize(), "", *(_count(values[at]) for at in places), "", ""]
        for name, values in sizes.statistics.items()
    ]
    gaps = {x.column: x.statistics["missing"][-1] for x in described if "missing" in x.statistics}
    for name, items in list(columns.items())[:MOST_COLUMNS]:
        lead: Cell | str = Cell(label, name) if (label := labels.get(name)) else name
        missing = _count(gaps[name])
        for item in items:
            smd = "" if isnan(item.smd) else decimals(item.smd, 2)
            rows.append([lead, part_of(item), *cells_of(item, places), missing, smd])
            lead = missing = ""
    header = ["Characteristic", "Category", "All", *(strata[at] for at in places[1:])]
    header += ["Missing", *["SMD"] * (positive is not None)]
    is_cut = len(columns) > MOST_COLUMNS or len(classes) > MOST_CLASSES
    has_codes = any("values" in item.statistics for item in described)
    caption = sentences(
        "Characteristics of the rows that were used, by class. A number is given as median "
        "(quartiles), with mean and SD. A category is given as count (% of the rows that have a "
        "value).",
        "percent" in sizes.statistics
        and "Counts are of rows, and all other figures have the sampling weights.",
        size.censored and "Censored rows were followed for less than the horizon, with no event.",
        any(item.calendar for item in described)
        and "Dates are given by a period that several rows share.",
        any(f"{LENGTH}median" in item.statistics for item in described)
        and "A text is described by its length.",
        has_codes and "A code has the number of its different values, and the commonest.",
        any(item.level == OTHER for item in described)
        and f"The rarest values are not named, and count as {OTHER}.",
        positive is not None
        and "SMD is the standardised mean difference, positive where "
        f"{quoted(classes[positive])} is higher.",
        size.groups and "A group counts once for each of its rows, except where groups are named.",
        is_cut
        and f"Shown are {min(len(columns), MOST_COLUMNS)} of {counted(len(columns), 'column')} and "
        f"{len(places) - 1} of {len(classes)} classes. All are in the table 'characteristics'.",
    )
    return Table(header, [row[: len(header)] for row in rows], caption, text_columns=2)


def part_of(item: Characteristic) -> str:
    if "values" in item.statistics:
        return "(values)"
    return "(characters)" if f"{LENGTH}median" in item.statistics else item.level or ""


def cells_of(item: Characteristic, places: Sequence[int]) -> Iterator[Cell]:
    for at in places:
        own = {name: values[at] for name, values in item.statistics.items()}
        if isnan(own["percent"]) if "percent" in own else not own["count"]:
            yield Cell(NONE)
        elif "values" in own:
            yield Cell(_count(own["values"]))
        elif item.calendar or f"{LENGTH}median" in own:
            prefix, written = (DATE, item.calendar.written) if item.calendar else (LENGTH, _count)
            q1, median, q3 = (written(own[prefix + name]) for name in MIDDLE)
            middle = f"({q1} to {q3})"  # Three dates in a line would be too wide.
            yield Cell(median, middle) if item.calendar else Cell(f"{median} {middle}")
        elif "median" in own:
            median, q1, q3, mean, sd = (number(own[name]) for name in QUOTED)
            yield Cell(f"{median} ({q1} to {q3})", f"mean {mean}, SD {sd}")
        else:
            share = f" ({own['percent']:.1f}%)" if "percent" in own else ""
            groups = counted(int(own["groups"]), "group") if "groups" in own else ""
            yield Cell(_count(own["count"]) + share, groups)


def _count(value: float) -> str:
    return f"{value:,.0f}"
