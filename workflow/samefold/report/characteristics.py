"""The part with Table 1: the columns described by class."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import isnan

from samefold.drawing.blocks import Block, Cell, Table
from samefold.drawing.numbers import NONE, decimals, number, sentences
from samefold.evaluation.characteristics import DATE, LENGTH, MIDDLE, Characteristic
from samefold.evaluation.levels import OTHER
from samefold.evaluation.results import DatasetResult
from samefold.messages import counted, quoted
from samefold.report.section_view import SectionView

MOST_COLUMNS = 60
MOST_CLASSES = 8
QUOTED = ("median", "q1", "q3", "mean", "sd")


def blocks(view: SectionView) -> list[Block]:
    return [] if view.spec.generator else [characteristics_table(view.result)]


def characteristics_table(result: DatasetResult) -> Table:
    summary = result.summary
    sizes, *described = result.characteristics
    columns = [list(items) for _, items in groupby(described, key=lambda item: item.column)]
    largest = sorted(range(len(summary.classes)), key=lambda code: -summary.counts[code])
    places = [-1, *sorted(largest[:MOST_CLASSES])]
    labels = {column.name: column.label for column in summary.columns}
    rows: list[list[Cell | str]] = [
        [name.capitalize(), "", *(_count(values[at]) for at in places), "", ""]
        for name, values in sizes.statistics.items()
    ]
    for whole, *levels in columns[:MOST_COLUMNS]:
        name, label = str(whole.column), labels[str(whole.column)]
        lead = Cell(label, name) if label else name
        missing = _count(whole.statistics["missing"][-1])
        for item in [whole] * ("values" in whole.statistics or not levels) + levels:
            smd = "" if isnan(item.smd) else decimals(item.smd, 2)
            rows.append([lead, _part(item), *_cells(item, places), missing, smd])
            lead = missing = ""
    header = ["Characteristic", "Level", "All", *(summary.classes[at] for at in places[1:])]
    header += ["Missing", *["SMD"] * (summary.positive is not None)]
    is_cut = len(columns) > MOST_COLUMNS or len(summary.classes) > MOST_CLASSES
    has_codes = any("values" in item.statistics for item in described)
    caption = sentences(
        "Characteristics of the rows that were used, by class. Numbers have their median "
        "(quartiles), and levels their count (share of the rows that have a value).",
        any(item.calendar for item in described)
        and "Dates are given by a period that several rows share.",
        any(f"{LENGTH}median" in item.statistics for item in described)
        and "A text is described by its length.",
        has_codes and "A code has the number of its different values, and the commonest.",
        any(item.level == OTHER for item in described)
        and f"The rarest values are not named, and count as {OTHER}.",
        summary.positive is not None
        and "SMD is the standardised mean difference, positive where "
        f"{quoted(summary.classes[summary.positive])} is higher.",
        summary.groups
        and "A group counts once for each of its rows, except where groups are named.",
        is_cut
        and f"Shown are {min(len(columns), MOST_COLUMNS)} of {counted(len(columns), 'column')} and "
        f"{len(places) - 1} of {len(summary.classes)} classes. All are in `characteristics`.",
    )
    return Table(header, [row[: len(header)] for row in rows], caption, text_columns=2)


def _part(item: Characteristic) -> str:
    if "values" in item.statistics:
        return "(values)"
    return "(characters)" if f"{LENGTH}median" in item.statistics else item.level or ""


def _cells(item: Characteristic, places: Sequence[int]) -> Iterator[Cell]:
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
