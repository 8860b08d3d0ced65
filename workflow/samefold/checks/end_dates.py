"""Find the dates between which follow-up lies. Its end is known only with the outcome."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.stats import fisher_exact

from samefold.arrays import Bools, Floats
from samefold.checks.events import (
    CENSORED,
    ENDPOINT,
    EVENT,
    MOST_CLASSES,
    MUCH_SHORTER,
    SHORTER,
    SIGNIFICANCE,
    YES_OR_NO,
    FollowUp,
    ends_together,
    is_an_event,
    may_be_the_event,
    share_shorter,
)
from samefold.checks.values import is_called, words_in
from samefold.datasets.dataset import Column, Dataset
from samefold.datasets.reading.dates import BIRTH_NAME
from samefold.messages import listing, percent, quoted

Dates = Mapping[Column, Floats]
Trace = tuple[float, str]
"""How well something tells the event's rows from the others, on the scale of an AUC, and what."""

AN_END = "looks like the date on which follow-up ended, which is not known before the outcome"
NOTE = "a date that is known only with the outcome"

LAST_SEEN = r"last ?(known )?(contact|seen|visit|news|obs\w*|fu|follow\w*)"
END_WORD = rf"{EVENT}|{CENSORED}|{ENDPOINT}|{LAST_SEEN}|disch(arged?)?|dod|dth|lfu"
# Also as in deathdate, dischtime and DTHDT.
END = re.compile(rf"\b(date|dt)?({END_WORD})(date|dt|dtc|time)?\b")
VAGUE_END = re.compile(r"\b(date|dt)?(end(ed)?|stop(ped)?|exit|out|closed?|last)(date|dt|time)?\b")
# In a log, every row is an event.
ANY_EVENT = re.compile(r"^(date )?(of )?event( ?(date|dt|time|timestamp|at))?$")
FILLERS = {"is", "was", "has", "had", "flag", "status", "yn", "ind", "any"}
STEM, SHORTEST_WORD = 5, 3
# A class lacks a date if it has it this much more rarely than the class that has it most.
HARDLY_EVER = 0.03
BY_CHANCE = 1e-3
# Among the rows without the event, between the day of entry and the length of follow-up.
STAGGERED = -0.5


def end_dates(dates: Dates, dataset: Dataset) -> Iterator[FollowUp]:
    if len(dataset.classes) > MOST_CLASSES:
        return
    for column, days in dates.items():
        if evidence := _of_some_classes(~np.isnan(days), dataset):
            yield FollowUp(column.name, evidence, NOTE)
        elif end := _as_an_end(column, dates, dataset):
            yield end


def entry_dates(dates: Dates, dataset: Dataset, found: Sequence[FollowUp]) -> Iterator[FollowUp]:
    """Whoever enters a study late has had less time for the event, which is no lower risk."""
    names = [each.column for each in found if each.is_plain]
    ends = [days for column, days in dates.items() if column.name in names]
    times = [
        dataset.features[name].to_numpy() for name in dataset.names("numeric") if name in names
    ]
    for column, days in dates.items():
        if column.name in names or is_called(column, BIRTH_NAME):
            continue
        for code in _event_codes(dataset):
            is_event = dataset.target == code
            lengths = (*times, *(end - days for end in ends))
            if (earlier := _shorter(days, is_event)) >= SHORTER and any(
                _correlation(days[~is_event], length[~is_event]) <= STAGGERED for length in lengths
            ):
                evidence = (
                    "tells how long a row could be followed: later rows had less time for the "
                    f"event, and a row of class {quoted(dataset.classes[code])} has the earlier "
                    f"date in {percent(earlier)} of pairs"
                )
                yield FollowUp(column.name, evidence, "tells how long a row could be followed")
                break


def _of_some_classes(is_filled: Bools, dataset: Dataset) -> str | None:
    shares = np.bincount(dataset.target, is_filled) / np.maximum(np.bincount(dataset.target), 1)
    has_it = shares > HARDLY_EVER * shares.max()
    is_member = has_it[dataset.target]
    if not _differ(is_filled, is_member, BY_CHANCE):
        return None
    classes = listing(quoted(dataset.classes[code]) for code in np.flatnonzero(has_it))
    return (
        f"seems to be written with the outcome: {percent(is_filled[is_member].mean())} of the rows "
        f"of class {classes} have it, and {percent(is_filled[~is_member].mean())} of the others"
    )


def _as_an_end(column: Column, dates: Dates, dataset: Dataset) -> FollowUp | None:
    """The plainer its name and the target's, the less its values must show."""
    outcome = _outcome(dataset)
    is_event = is_an_event(outcome, dataset)
    is_named = is_called(column, END) and (is_event or not is_called(column, ANY_EVENT))
    if (is_named and is_event) or _is_named_after(outcome, column, dataset):
        return FollowUp(column.name, AN_END, NOTE)
    is_vague = is_event and is_called(column, VAGUE_END)
    is_plain = is_named or is_event
    if not (is_plain or _is_yes_or_no(dataset)):
        return None
    needed = SHORTER if is_vague else MUCH_SHORTER
    for code in _event_codes(dataset):
        is_member, label = dataset.target == code, f"class {quoted(dataset.classes[code])}"
        traces = [*_in_the_spans(dates[column], dates, is_member, label)]
        if is_named or is_vague:
            traces += _in_the_date(dates[column], is_member, label)
        if is_plain:
            traces += _at_the_close(dates[column], is_member, label)
        strength, trace = max(traces, default=(0, ""))
        if strength >= needed:
            return FollowUp(column.name, f"{AN_END} ({trace})", NOTE, is_plain)
    return None


def _in_the_spans(days: Floats, dates: Dates, is_member: Bools, label: str) -> Iterator[Trace]:
    for column, start in dates.items():
        is_before = (days < start).sum() < HARDLY_EVER * (days > start).sum()
        if is_before and not is_called(column, BIRTH_NAME):
            shorter, span = _shorter(days - start, is_member), f"time since {quoted(column.name)}"
            yield shorter, f"a row of {label} has the shorter {span} in {percent(shorter)} of pairs"


def _in_the_date(days: Floats, is_member: Bools, label: str) -> Iterator[Trace]:
    earlier, is_filled = _shorter(days, is_member), ~np.isnan(days)
    yield earlier, f"a row of {label} has the earlier date in {percent(earlier)} of pairs"
    if _differ(is_filled, is_member, SIGNIFICANCE):
        inside, outside = is_filled[is_member].mean(), is_filled[~is_member].mean()
        trace = f"{percent(inside)} of {label} have it, and {percent(outside)} of the other rows"
        yield (1 + abs(inside - outside)) / 2, trace


def _at_the_close(days: Floats, is_member: Bools, label: str) -> Iterator[Trace]:
    """The day on which a study closed, or one such as 9999-12-31 that stands for never."""
    known = ~np.isnan(days)
    if _shorter(days, is_member) > 0.5 and ends_together(days[known], is_member[known]):
        yield 1, f"most rows outside {label} share its latest date"


def _is_named_after(outcome: Column, column: Column, dataset: Dataset) -> bool:
    """As `cancellation_date` is after `is_cancelled`, but not `rating_date` after five ratings."""
    words, own = words_in(outcome.name).split(), words_in(column.name).split()
    stems = {word[:STEM] for word in words if len(word) >= SHORTEST_WORD and word.isalpha()}
    stems -= {word[:STEM] for word in FILLERS}
    are_shared = all(any(word.startswith(stem) for word in own) for stem in stems)
    return bool(stems) and are_shared and _is_yes_or_no(dataset)


def _is_yes_or_no(dataset: Dataset) -> bool:
    return all(YES_OR_NO.fullmatch(words_in(label)) for label in dataset.classes)


def _outcome(dataset: Dataset) -> Column:
    return next(column for column in dataset.columns if column.role == "target")


def _event_codes(dataset: Dataset) -> list[int]:
    """The classes that may stand for the event. All, if the target does not say."""
    codes: list[int] = np.unique(dataset.target).tolist()
    return [code for code in codes if may_be_the_event(_outcome(dataset), dataset, code)] or codes


def _shorter(span: Floats, is_member: Bools) -> float:
    known = ~np.isnan(span)
    if is_member[known].all() or not is_member[known].any():
        return 0.5
    return share_shorter(span[known], is_member[known])


def _differ(is_filled: Bools, is_member: Bools, level: float) -> bool:
    table = np.bincount(2 * is_member + is_filled, minlength=4).reshape(2, 2)
    return bool(fisher_exact(table).pvalue < level)


def _correlation(first: Floats, second: Floats) -> float:
    return float(pd.DataFrame({"a": first, "b": second}).corr("spearman").to_numpy()[0, 1])
