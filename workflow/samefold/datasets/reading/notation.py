"""Decide which decimal mark each numeric column of a table uses."""

from collections.abc import Mapping

from samefold.arrays import Bools
from samefold.datasets.reading.cells import Cells, digits_pattern, number_pattern
from samefold.datasets.reading.faults import Faults
from samefold.datasets.reading.grid import fits, is_text
from samefold.datasets.reading.settings import setting
from samefold.messages import UserError, listing, quoted

MARKS = {".": "point", ",": "comma"}
WITH_MARK = {mark: number_pattern(digits_pattern(mark)) for mark in MARKS}
# The only plain numbers whose point could be a thousands separator.
POINT_COULD_GROUP = r"[-+]?(?:\d+|[1-9]\d{0,2}\.\d{3})(?:e[-+]?\d+)?"


def decimal_marks(
    columns: list[Cells],
    chosen: str | None,
    separator: str | None,
    trained: Mapping[str, str | None],
    is_alike: bool,
    faults: Faults,
) -> tuple[dict[str, str | None], tuple[str, ...]]:
    """By column, and notes. None where nothing shows a mark, and a point will do. No faulty column.

    `chosen` is the user's. Otherwise a column's own cells decide where they can, then its `trained`
    mark if the rows are written as in training (`is_alike`), and then the other columns.
    """
    marks: dict[str, str | None] = {}
    notes: list[str] = []
    undecided: list[Cells] = []
    evidence: dict[str, list[str]] = {}
    for cells in columns:
        with faults.collected():
            if cells.hint == "number" or not is_text(cells.stored):
                _refuse_decimal_commas(cells, chosen)
                marks[cells.name] = None
            elif mark := _own_mark(cells, chosen):
                marks[cells.name] = mark
                evidence.setdefault(mark, []).append(cells.name)
            else:
                undecided.append(cells)
    is_alike &= all(trained.get(name) in (None, mark) for name, mark in marks.items() if mark)
    if len(evidence) == 2:
        odd = evidence[","]
        fix = f" If such cells are lists of codes, set {setting('categorical', odd[:5])}."
        notes.append(
            f"Unlike the other columns, {listing(map(quoted, odd), 5)} had a decimal comma."
            + ("" if columns[0].has_fixed_role else fix)
        )
    elif "," in evidence or chosen == ",":
        notes.append("Numbers are read with a decimal comma.")
    borrowing = []
    for cells in undecided:
        own = trained.get(cells.name)
        if chosen or (own and is_alike):
            marks[cells.name] = chosen or own
        else:
            # Where commas divide the cells, points are decimal. So they are in a new data frame.
            is_new_frame = cells.is_in_frame and cells.has_fixed_role
            is_usual = (separator == "," or is_new_frame) and own != ","
            with faults.collected():
                marks[cells.name] = _borrowed_mark(cells, set(evidence), is_usual)
            borrowing.append(cells)
    if evidence:
        notes += _about_thousands(borrowing, *next(iter(evidence.items())))
    return marks, tuple(notes)


def _about_thousands(undecided: list[Cells], mark: str, witnesses: list[str]) -> list[str]:
    pattern = ".*,.*" if mark == "." else r".*\..*"
    grouped = [cells.name for cells in undecided if cells.share(pattern) > 0]
    if not grouped:
        return []
    return [
        f"In {listing(map(quoted, grouped), 5)}, the {'comma' if mark == '.' else 'point'} is read "
        f"as dividing thousands, because {quoted(witnesses[0])} has a decimal {MARKS[mark]}."
    ]


def fits_mark(cells: Cells, mark: str) -> Bools:
    if not (cells.is_number & ~cells.is_plain).any():
        return cells.is_plain if mark == "." else cells.fits(POINT_COULD_GROUP)
    return cells.fits(WITH_MARK[mark])


def _own_mark(cells: Cells, chosen: str | None) -> str | None:
    is_plain = chosen != "," and cells.plain_numbers is not None
    if is_plain and not fits(cells.values[:100], POINT_COULD_GROUP).all():
        return "."
    needs = {
        ".": cells.is_number & ~fits_mark(cells, ","),
        ",": cells.is_number & ~fits_mark(cells, "."),
    }
    needed = [mark for mark in MARKS if needs[mark].any()]
    if len(needed) == 2:
        raise UserError(
            f"{cells.cite(needs['.'])} and {cells.first(needs[','])}, so it mixes decimal "
            f"points and commas. Correct it.{cells.or_set('categorical')}"
        )
    if needed and chosen and needed != [chosen]:
        raise UserError(
            f"{cells.cite(needs[needed[0]])}, which is no number with a decimal {MARKS[chosen]}. "
            f"{_how_to_say(cells, needed)}{cells.or_set('categorical')}"
        )
    return needed[0] if needed else None


def _borrowed_mark(cells: Cells, evidence: set[str], is_point_usual: bool) -> str | None:
    if len(evidence) == 1:
        return next(iter(evidence))
    doubtful = "," if is_point_usual and not evidence else ".,"
    unclear = cells.is_number & cells.fits(f".*[{doubtful}].*")
    if unclear.any():
        raise UserError(
            f"{cells.cite(unclear)}, where the mark could be a decimal one or divide thousands. "
            + _how_to_say(cells, list(MARKS))
        )
    return None


def _how_to_say(cells: Cells, marks: list[str]) -> str:
    if not cells.takes_settings:
        return "Convert the column to numbers first."
    return f"Name the decimal mark: {' or '.join(setting('decimal', mark) for mark in marks)}."


def _refuse_decimal_commas(cells: Cells, chosen: str | None) -> None:
    """Native numbers come with a point, so text among them must not need a decimal comma."""
    typed = cells.is_number & ~cells.is_plain
    if not typed.any():
        return
    doubtful = ~fits_mark(cells, ".") if chosen == "." else fits_mark(cells, ",")
    if (typed := typed & doubtful & cells.fits(".*[.,].*")).any():
        raise UserError(
            f"{cells.cite(typed)}, stored as text among real numbers. Enter it as a number."
        )
