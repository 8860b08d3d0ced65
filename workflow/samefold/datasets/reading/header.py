"""Find where a table starts, below any title rows."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from samefold.datasets.labels import YAML_BOOLEANS, folded, without_number
from samefold.datasets.reading.cells import GAPS, is_number
from samefold.datasets.reading.grid import Grid

TOP_ROWS = 120
Row = Sequence[str]


class ExpectedNames:
    """Names that the header is expected to hold. They tell it from titles and other sheets."""

    def __init__(self, names: Iterable[str]) -> None:
        self.spellings = {folded(form) for name in names for form in (name, without_number(name))}
        self.spellings |= {word for name in names for word in YAML_BOOLEANS.get(name, ())}

    def positions(self, row: Row) -> list[int]:
        return [index for index, cell in enumerate(row) if folded(cell) in self.spellings]


@dataclass(frozen=True)
class Top:
    """A grid's first rows."""

    rows: Sequence[Row]
    widths: Sequence[int]
    usual_width: int
    wide: Sequence[int]
    """The rows that fill most of the table's columns, as titles do not."""


def _top_of(grid: Grid) -> Top:
    rows, widths = grid.top(TOP_ROWS), grid.widths[:TOP_ROWS].tolist()
    usual_width = Counter(reversed(widths)).most_common(1)[0][0]
    body = rows[len(rows) // 2 :]
    used = [index for index, cells in enumerate(zip(*body, strict=True)) if any(cells)]
    needed = max(len(used) // 2 + 1, min(len(used), 3))
    # pandas and R leave the first name empty.
    filled = [sum(map(bool, row)) + (len(used) > 2 and not row[used[0]]) for row in rows]
    wide = [index for index, count in enumerate(filled) if count >= needed]
    return Top(rows, widths, usual_width, wide or [filled.index(max(filled))])


def find_header(grid: Grid, wanted: ExpectedNames) -> int | None:
    """The header's position, or None if the table seems to start with data."""
    top = _top_of(grid)
    if (named := _row_with_names(top, wanted)) is not None:
        return named
    full = [index for index in top.wide if top.widths[index] == top.usual_width]
    first = top.wide[0] if grid.separator != " " or not full else full[0]
    return None if _looks_like_data(top, first) else first


def find_first_data_row(grid: Grid) -> int:
    """Without a header, only a row that cannot be data counts as a title."""
    top = _top_of(grid)
    for index, row in enumerate(top.rows):
        filled = [cell for cell in row if cell]
        lone_text = len(filled) == 1 and bool(row[0]) and not is_number(row[0])
        if index in top.wide or not (lone_text or 2 * top.widths[index] <= top.usual_width):
            return index
    return 0


def header_strength(grid: Grid, wanted: ExpectedNames) -> tuple[int, ...]:
    """How surely the wanted names head this grid; a codebook lists them further down."""
    if not len(grid.lines):
        return ()
    top = _top_of(grid)
    named = _row_with_names(top, wanted)
    if named is None:
        return ()
    return len(wanted.positions(top.rows[named])), named <= top.wide[0]


def _row_with_names(top: Top, wanted: ExpectedNames) -> int | None:
    found = []
    for index, row in enumerate(top.rows):
        positions = wanted.positions(row)
        if positions and _are_names(top, index, positions):
            if index in top.wide:
                return index
            found.append(index)
        is_full = index in top.wide and top.widths[index] == top.usual_width
        if is_full and any(map(is_number, row)) and _looks_like_data(top, index):
            break
    return max(found, key=lambda index: sum(map(bool, top.rows[index])), default=None)


def _are_names(top: Top, index: int, positions: Sequence[int]) -> bool:
    """Whether the cells that match wanted names are names, and not values that happen to."""
    row = top.rows[index]
    if all(is_number(row[position]) for position in positions):
        counting = [int(cell) for cell in row if cell.isdecimal()]
        if len(counting) > 1 and counting == sorted(set(counting)):
            return True
        return _heads_numbers(top, index)
    if _heads_numbers(top, index):
        return True
    below = [other for other in top.rows[index + 1 :] if other != row]
    return not all(any(other[at] == row[at] for other in below) for at in positions)


def _heads_numbers(top: Top, index: int) -> bool:
    """Whether the row has a word above a column of numbers."""
    for position, cell in enumerate(top.rows[index]):
        if cell not in GAPS and not is_number(cell):
            below = [row[position] for row in top.rows[index + 1 :] if row[position] not in GAPS]
            if cell not in below and 2 * sum(map(bool, map(is_number, below))) > len(below):
                return True
    return False


def _looks_like_data(top: Top, index: int) -> bool:
    if _heads_numbers(top, index):
        return False
    row, below = top.rows[index], top.rows[index + 1 :]
    like_the_rest = [
        bool(is_number(cell)) or any(other[position] == cell for other in below if other != row)
        for position, cell in enumerate(row)
        if cell
    ]
    return any(map(is_number, row)) or 2 * sum(like_the_rest) >= len(like_the_rest)
