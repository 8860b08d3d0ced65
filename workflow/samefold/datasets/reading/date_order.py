"""Decide for each column of a table whether 03/04/2024 is in March or in April."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samefold.arrays import Bools, Floats
from samefold.datasets.reading.cells import Cells
from samefold.datasets.reading.date_parts import EITHER, KINDS, Parts, take_apart, times_of
from samefold.datasets.reading.faults import Faults
from samefold.datasets.reading.settings import setting
from samefold.messages import UserError, listing

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
EITHER_KINDS = [KINDS.index(kind) for kind in EITHER]
# Of the dates that show their order, so few that go against the rest are slips.
MOST_SLIPS = 0.05


@dataclass(frozen=True)
class Written:
    """A column of dates. Its arrays have an entry for each different cell."""

    cells: Cells
    given: str | None = None
    """The user's format."""
    trained: str | None = None

    @cached_property
    def parts(self) -> Parts:
        return take_apart(self.cells.unique(self.cells.present))

    @cached_property
    def is_either(self) -> Bools:
        return np.isin(self.parts["kind"], EITHER_KINDS)

    @cached_property
    def mark(self) -> str:
        return EITHER[KINDS[np.bincount(self.parts["kind"][self.is_either]).argmax()]]

    def fields(self, order: str | None) -> tuple[Floats, Floats, Floats]:
        """The year, the month and the day."""
        first, second, third = (self.parts[name] for name in ("day", "month", "year"))
        placed = dict(zip(order or "dmy", (first, second, third), strict=True))
        return (
            np.where(self.is_either, placed["y"], third),
            np.where(self.is_either, placed["m"], second),
            np.where(self.is_either, placed["d"], first),
        )

    def valid(self, order: str) -> Bools:
        year, month, day = self.fields(order)
        is_short = self.parts["is_short"] == 1
        days = times_of(np.where(is_short, year + 2000, year), month, day)
        valid: Bools = self.is_either & ~np.isnat(days) & (is_short | (order != "ymd"))
        return valid

    def format(self, order: str) -> str:
        year = "%y" if self.parts["is_short"][self.is_either].mean() > 0.5 else "%Y"
        return self.mark.join(year if part == "y" else f"%{part}" for part in order)


def order_of(form: str | None) -> str | None:
    order = "".join(re.findall("%-?([dmy])", (form or "").replace("%Y", "%y").replace("%b", "%m")))
    return order if order in ORDERS else None


def date_orders(columns: Mapping[str, Written], faults: Faults) -> dict[str, str | None]:
    """None where the order makes no difference. A column that stays in doubt is left out.

    A column's own cells decide where they can, then its format, and then the other columns.
    """
    possible = {}
    for name, column in columns.items():
        with faults.collected():
            possible[name] = _possible_orders(column) if column.is_either.any() else []
    shown = {orders[0] for orders in possible.values() if len(orders) == 1}
    decided: dict[str, str | None] = {}
    for name, orders in possible.items():
        column = columns[name]
        if len(agreed := shown.intersection(orders)) == 1:
            decided[name] = agreed.pop()
        elif orders and column.mark == "." and "ymd" not in orders:
            decided[name] = "dmy"  # No country puts the month first between points.
        elif not orders or not _differing(column, orders).any():
            decided[name] = None
    if doubtful := [(columns[name], possible[name]) for name in possible if name not in decided]:
        faults.add(_either_way(doubtful))
    return decided


def _possible_orders(column: Written) -> list[str]:
    valid = {order: column.valid(order) for order in ORDERS}
    # Points for slashes, or the reverse, show that the rows were written in another country.
    is_alike = ("." in (column.trained or "")[:3]) == (column.mark == ".")
    stated = order_of(column.given or (column.trained if is_alike else None))
    if stated != "ymd" and not _may_start_with_the_year(column, valid):
        del valid["ymd"]
    most = max(each.sum() for each in valid.values())
    best = [order for order in valid if valid[order].sum() == most]
    if not most:
        return []
    for other in valid:
        against, own = valid[other] & ~valid[best[0]], valid[best[0]] & ~valid[other]
        if "ymd" not in (other, best[0]) and against.sum() > MOST_SLIPS * own.sum():
            if column.given and stated:
                return [stated]
            raise _mixed(column, {best[0]: own, other: against})
    return [stated] if stated in best else best


def _may_start_with_the_year(column: Written, valid: Mapping[str, Bools]) -> bool:
    """24/01/31 is rarely meant so, unless the first numbers vary less than the last."""
    first, last = (len(np.unique(column.parts[name][column.is_either])) for name in ("day", "year"))
    return first < last or bool(0.8 * valid["ymd"].sum() > (valid["dmy"] | valid["mdy"]).sum())


def _differing(column: Written, orders: list[str]) -> Bools:
    readings = np.array([column.fields(order) for order in orders])
    differs: Bools = (readings != readings[0]).any(axis=(0, 1)) & column.valid(orders[0])
    return differs


def _how_to_say(column: Written, orders: list[str]) -> str:
    if not column.cells.takes_settings:
        return "Write the dates as 2024-01-31, or convert them to datetimes."
    choices = (
        f"{setting('date_format', column.format(each))} for {ORDERS[each]}" for each in orders
    )
    return f"Set {', or '.join(choices)}."


def _either_way(doubtful: list[tuple[Written, list[str]]]) -> str:
    cited = [
        column.cells.cite(column.cells.spread(_differing(column, orders), False))
        for column, orders in doubtful
    ]
    places = listing([cited[0], *(f"c{text[1:]}" for text in cited[1:])], len(cited))
    return f"{places}, where day and month could be either way round. {_how_to_say(*doubtful[0])}"


def _mixed(column: Written, only: Mapping[str, Bools]) -> UserError:
    cells = column.cells
    first, second = (cells.spread(each, False) for each in only.values())
    choice = " Or name one order, and the dates that do not fit it are missing. "
    choice += _how_to_say(column, [*only])
    return UserError(
        f"{cells.cite(first)} and {cells.first(second)}, so it has day and month both ways round. "
        f"Correct it.{choice * cells.takes_settings}"
    )
