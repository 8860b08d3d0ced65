"""Table 1 of the development table and its cohorts, side by side."""

from collections.abc import Mapping, Sequence
from math import isnan, nan, sqrt

from samefold.drawing.blocks import Cell, Table
from samefold.drawing.numbers import NONE, decimals, sentences
from samefold.evaluation.characteristics import Characteristic
from samefold.evaluation.external.description import Description, Size
from samefold.messages import quoted
from samefold.report.table_one import MOST_CLASSES, MOST_COLUMNS, cells_of, lines_of, part_of
from samefold.report.weighing import share_in_words

HEADER = ("Characteristic", "Category", "Development")


def side_by_side(
    development: Sequence[Characteristic],
    cohorts: Sequence[Description],
    labels: Mapping[str, str | None],
) -> Table:
    """The cohorts know their development table's size."""
    first = cohorts[0]
    sizes = [size for size in (first.development, *(each.size for each in cohorts)) if size]
    tables = [lines_of(development), *(lines_of(each.characteristics) for each in cohorts)]
    rows: list[list[Cell | str]] = [["Rows", "", *_spaced([f"{size.rows:,}" for size in sizes])]]
    for code, label in enumerate(first.classes[:MOST_CLASSES]):
        rows.append(
            ["" if code else "Outcome", label, *_spaced([_of_class(x, code) for x in sizes])]
        )
    if any(size.censored for size in sizes):
        rows.append(["", "(censored)", *_spaced([f"{size.censored:,}" for size in sizes])])
    shared = [name for name in tables[0] if any(name in table for table in tables[1:])]
    for name in shared[:MOST_COLUMNS]:
        lead: Cell | str = Cell(label, name) if (label := labels.get(name) or "") else name
        by_part = [{part_of(item): item for item in table.get(name, ())} for table in tables]
        for part in dict.fromkeys(part for own in by_part for part in own):
            items = [own.get(part) for own in by_part]
            cells = [next(cells_of(item, [-1])) if item else Cell(NONE) for item in items]
            differences = [_smd(items[0], item) for item in items[1:]]
            rows.append([lead, part, *_spaced(cells, differences)])
            lead = ""
    caption = sentences(
        "The development table beside its cohorts. A number is given as median (quartiles), with "
        "mean and SD, and a category as count (%). SMD is the standardised mean difference, "
        "positive where the cohort is higher.",
        any(size.weighing for size in sizes)
        and "Counts are of rows. The outcome's shares are weighted.",
        any(size.weighing and size.weighing.column for size in sizes)
        and "Where a table has sampling weights, so are all its other figures.",
        any(cell == Cell(NONE) for row in rows for cell in row)
        and "A dash means that a table has no such rows, or too few to name.",
        len(shared) > MOST_COLUMNS and f"These are the first {MOST_COLUMNS} columns.",
    )
    header = [
        *HEADER,
        *(text for each in cohorts for text in (f"Cohort {quoted(each.name)}", "SMD")),
    ]
    return Table(header, rows, caption, text_columns=2)


def _of_class(size: Size, code: int) -> str:
    return f"{size.counts[code]:,} ({share_in_words(size.share(code))})"


def _spaced(cells: Sequence[Cell | str], differences: Sequence[str] = ()) -> list[Cell | str]:
    """With a difference after each cohort's cell."""
    pairs = zip(cells[1:], differences or [""] * len(cells), strict=False)
    return [cells[0], *(cell for pair in pairs for cell in pair)]


def _smd(before: Characteristic | None, after: Characteristic | None) -> str:
    (first, one), (second, other) = _moments(before), _moments(after)
    spread = sqrt((one + other) / 2)
    return "" if isnan(spread) or not spread else decimals((second - first) / spread, 2)


def _moments(item: Characteristic | None) -> tuple[float, float]:
    overall = {name: values[-1] for name, values in item.statistics.items()} if item else {}
    if "percent" in overall:
        share = overall["percent"] / 100
        return share, max(share * (1 - share), 0)
    return overall.get("mean", nan), overall.get("sd", nan) ** 2
