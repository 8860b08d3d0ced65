"""Find a follow-up time: it ends with the event or with censoring, so it is known only afterwards.

No values prove that alone. The plainer a column's name or label, the less its values must show.
"""

import re
from collections.abc import Iterator
from math import inf
from typing import Literal

import numpy as np

from samefold.checks.end_dates import end_dates, entry_dates
from samefold.checks.events import (
    CENSORED,
    ENDPOINT,
    EVENT,
    MOST_CLASSES,
    MUCH_SHORTER,
    SHORTER,
    FollowUp,
    ends_together,
    is_an_event,
    may_be_the_event,
    share_shorter,
)
from samefold.checks.findings import Finding, Setup
from samefold.checks.values import dates_of, words_in
from samefold.datasets.dataset import Column, Dataset
from samefold.datasets.reading.settings import setting
from samefold.messages import quoted

UNIT = r"(time|dur(at(ion)?)?|length|days|weeks|months|mos|years|yrs|hours)"
# These match a text's words, with a space between each two.
FOLLOW_UP = re.compile(
    rf"^({ENDPOINT}|lenfol)$|\b{ENDPOINT} ?(in )?{UNIT}\b|\b{UNIT} ?((of|to) )?(last )?{ENDPOINT}\b"
    rf"|\b{UNIT}\b.*\b(to|until|till)\b.*\b({EVENT}|{CENSORED}|{ENDPOINT}|last contact)\b"
    rf"|^({EVENT}|{CENSORED}) ?{UNIT}$|^time ?({EVENT}|{CENSORED})$"
)
TIME = re.compile(rf"time( in)?( {UNIT})?")
DURATION = re.compile(rf"([a-z]{{1,2}} ?time|{UNIT}|t|t?stop) ?\d?")
PERIOD = re.compile(r"day|week|month|year")
# With fewer, a time is rather the number of a visit, a calendar month or the term of a loan.
LEAST_VALUES = 13
Naming = Literal["follow-up", "time", "duration", "period"]


def check_follow_up(setup: Setup) -> list[Finding]:
    """A follow-up time is left out, so this warns only of one that is kept, or in doubt."""
    warnings: list[Finding] = [
        (
            "warning",
            time.column,
            f"{quoted(time.column)} is a feature, but it {time.evidence}. "
            f"If that is so, set {setting('drop', [time.column])}.",
        )
        for time in follow_up_times(setup.dataset)
    ]
    return warnings or [("passed", None, "No feature looks like a follow-up time.")]


def follow_up_times(dataset: Dataset) -> list[FollowUp]:
    """As numbers, and as the dates between which they lie."""
    if len(dataset.classes) > MOST_CLASSES:
        return []
    dates, times = dates_of(dataset), list(_in_numbers(dataset))
    ends = list(end_dates(dates, dataset))
    return [*times, *ends, *entry_dates(dates, dataset, [*times, *ends])]


def _in_numbers(dataset: Dataset) -> Iterator[FollowUp]:
    [outcome] = [column for column in dataset.columns if column.role == "target"]
    for column in dataset.columns:
        is_number = column.role == "numeric" and not column.is_score
        if not (is_number and (name := _naming(column, outcome))):
            continue
        times = dataset.features[column.name].to_numpy()
        times, target = times[~np.isnan(times)], dataset.target[~np.isnan(times)]
        classes = np.unique(target)
        least_values = 3 if name == "follow-up" else LEAST_VALUES
        if len(classes) < 2 or times.min() < 0 or len(np.unique(times)) < least_values:
            continue
        shares = {code: share_shorter(times, target == code) for code in classes}
        code = min(classes, key=lambda code: (-shares[code], np.median(times[target == code])))
        is_member = target == code
        needed = _needed(
            name, is_an_event(outcome, dataset), may_be_the_event(outcome, dataset, code)
        )
        if shares[code] >= needed or ends_together(times, is_member):
            evidence = (
                "looks like a follow-up time, which is not known before the outcome (median "
                f"{np.median(times[is_member]):g} in class {quoted(dataset.classes[code])}, "
                f"{np.median(times[~is_member]):g} in the other rows)"
            )
            yield FollowUp(column.name, evidence)


def _naming(column: Column, outcome: Column) -> Naming | None:
    name, event = words_in(column.name), re.escape(words_in(outcome.name))
    until_event = re.compile(rf"\b{UNIT} ?(to|until|till) ?{event}$")
    texts = name, words_in(column.label)
    if any(form.search(text) for form in (FOLLOW_UP, until_event) for text in texts):
        return "follow-up"
    if TIME.fullmatch(name):
        return "time"
    # Such as tdeath, or cancer_days beside cancer.
    beside_event = rf"([a-z]{{1,2}}|{UNIT}) ?{event}|{event} ?([td]|{UNIT})"
    if DURATION.fullmatch(name) or (len(event) > 2 and re.fullmatch(beside_event, name)):
        return "duration"
    return "period" if PERIOD.fullmatch(name) else None


def _needed(name: Naming, is_event: bool, may_be_event: bool) -> float:
    """How often the class with the shortest times must have the shorter one of a pair."""
    if is_event and name in ("follow-up", "time"):
        return 0
    if name == "follow-up" or (name == "time" and may_be_event):
        return MUCH_SHORTER
    return SHORTER if name == "duration" and is_event and may_be_event else inf
