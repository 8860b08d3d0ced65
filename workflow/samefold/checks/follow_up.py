"""Find a follow-up time: it ends with the event or with censoring, so it is known only afterwards.

No values prove that alone. The plainer a column's name or label, the less its values must show.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from typing import Literal

import numpy as np
from scipy.stats import mannwhitneyu

from samefold.arrays import Bools, Floats
from samefold.checks.findings import Finding, Setup
from samefold.datasets.dataset import Column, Dataset
from samefold.datasets.labels import positive_class, words_of
from samefold.datasets.reading.settings import setting
from samefold.messages import quoted

UNIT = r"(time|dur(at(ion)?)?|length|days|weeks|months|mos|years|yrs|hours)"
CENSORED = r"(cens(or(ed|ing)?)?|surv(iv(al|ed))?|alive|living)"
EVENT = (
    r"(events?|deaths?|dead|died|deceased|mortality|fail(ed|ure)?|rel(aps(e|ed))?"
    r"|recur(red|rence)?|progress(ed|ion))"
)
ENDPOINT = r"(follow(ed)? ?up|fu|surv(ival)?|os|dfs|pfs|rfs|efs|dss|tte)"
# These match a text's words, with a space between each two.
FOLLOW_UP = re.compile(
    rf"^({ENDPOINT}|lenfol)$|\b{ENDPOINT} ?(in )?{UNIT}\b|\b{UNIT} ?((of|to) )?(last )?{ENDPOINT}\b"
    rf"|\b{UNIT}\b.*\b(to|until|till)\b.*\b({EVENT}|{CENSORED}|{ENDPOINT}|last contact)\b"
    rf"|^({EVENT}|{CENSORED}) ?{UNIT}$|^time ?({EVENT}|{CENSORED})$"
)
TIME = re.compile(rf"time( in)?( {UNIT})?")
DURATION = re.compile(rf"([a-z]{{1,2}} ?time|{UNIT}|t|t?stop) ?\d?")
PERIOD = re.compile(r"day|week|month|year")
OUTCOME = re.compile(rf"\b({EVENT}|{CENSORED}|{ENDPOINT})\b")
STATUS = re.compile(r"(\b|^[a-z]{1,2})stat(us)?\b|^delta")
YES_OR_NO = re.compile(r"[01]( 0)?|true|false|yes|no")
CODE = re.compile(rf"[\d ]+|{YES_OR_NO.pattern}")

MOST_CLASSES = 4
# With fewer, a time is rather the number of a visit, a calendar month or the term of a loan.
LEAST_VALUES = 13
SIGNIFICANCE = 0.01
# How often a row with the event has a shorter time than a row without.
SHORTER, MUCH_SHORTER = 0.6, 0.7

Naming = Literal["follow-up", "time", "duration", "period"]


@dataclass(frozen=True)
class FollowUp:
    column: str
    evidence: str
    """The rest of a sentence about the column."""


def check_follow_up(setup: Setup) -> list[Finding]:
    """A follow-up time is left out, so this warns only of one that had to be kept."""
    warnings: list[Finding] = [
        (
            "warning",
            time.column,
            f"{quoted(time.column)} is a feature, but it {time.evidence}. "
            f"If it is one, set {setting('drop', [time.column])}.",
        )
        for time in follow_up_times(setup.dataset)
    ]
    return warnings or [("passed", None, "No feature looks like a follow-up time.")]


def follow_up_times(dataset: Dataset) -> Iterator[FollowUp]:
    if len(dataset.classes) > MOST_CLASSES:
        return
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
        shares = {code: _shorter(times, target == code) for code in classes}
        code = min(classes, key=lambda code: (-shares[code], np.median(times[target == code])))
        is_member = target == code
        needed = _needed(name, _is_event(outcome, dataset), _may_be_event(outcome, dataset, code))
        if shares[code] >= needed or _ends_together(times, is_member):
            evidence = (
                "looks like a follow-up time, which is not known before the outcome (median "
                f"{np.median(times[is_member]):g} in class {quoted(dataset.classes[code])}, "
                f"{np.median(times[~is_member]):g} in the other rows)"
            )
            yield FollowUp(column.name, evidence)


def _words(text: str | None) -> str:
    return " ".join(words_of(text or ""))


def _naming(column: Column, outcome: Column) -> Naming | None:
    name, event = _words(column.name), re.escape(_words(outcome.name))
    until_event = re.compile(rf"\b{UNIT} ?(to|until|till) ?{event}$")
    texts = name, _words(column.label)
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


def _is_event(outcome: Column, dataset: Dataset) -> bool:
    called = [_words(text) for text in (outcome.name, outcome.label)]
    classes = [_words(label) for label in dataset.classes]
    # A status of good or bad, or of single or married, is no event.
    is_status = any(map(STATUS.search, called)) and all(map(CODE.fullmatch, classes))
    return is_status or any(map(OUTCOME.search, (*called, *classes)))


def _may_be_event(outcome: Column, dataset: Dataset, code: int) -> bool:
    """An event cuts follow-up short. The duration of an illness is longer in those who die."""
    label = _words(dataset.classes[code])
    if re.search(CENSORED, _words(outcome.name)) and CODE.fullmatch(label):
        return True  # In a column called cens, either code may stand for the event.
    if all(YES_OR_NO.fullmatch(_words(each)) for each in dataset.classes):
        return code == positive_class(dataset.classes, dataset.target, None)
    return _is_event(outcome, dataset) and not re.search(rf"{CENSORED}|^0|^no\b", label)


def _shorter(times: Floats, is_member: Bools) -> float:
    """How often a member's time is shorter than another row's. A half, if chance explains it."""
    test = mannwhitneyu(times[~is_member], times[is_member], method="asymptotic")
    pairs = is_member.sum() * (~is_member).sum()
    return float(test.statistic / pairs) if test.pvalue < SIGNIFICANCE else 0.5


def _ends_together(times: Floats, is_event: Bools) -> bool:
    """Whether most rows without the event were followed for just as long as the study ran."""
    is_longest = times == times.max()
    return bool(is_longest[~is_event].mean() >= 0.5 and is_longest[is_event].mean() <= 0.1)
