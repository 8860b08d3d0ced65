"""What a follow-up time and the date on which it ends have in common: the event, and its traces."""

import re
from dataclasses import dataclass

from scipy.stats import mannwhitneyu

from samefold.arrays import Bools, Floats
from samefold.checks.values import words_in
from samefold.datasets.dataset import Column, Dataset
from samefold.datasets.labels import positive_class

CENSORED = r"(cens(or(ed|ing)?)?|surv(iv(al|ed))?|alive|living)"
EVENT = (
    r"(events?|deaths?|dead|died|deceased|mortality|fail(ed|ure)?|rel(aps(e|ed))?"
    r"|recur(red|rence)?|progress(ed|ion))"
)
ENDPOINT = r"(follow(ed)? ?up|fu|surv(ival)?|os|dfs|pfs|rfs|efs|dss|tte)"
OUTCOME = re.compile(rf"\b({EVENT}|{CENSORED}|{ENDPOINT})\b")
STATUS = re.compile(r"(\b|^[a-z]{1,2})stat(us)?\b|^delta")
YES_OR_NO = re.compile(r"[01]( 0)?|true|false|yes|no")
CODE = re.compile(rf"[\d ]+|{YES_OR_NO.pattern}")

MOST_CLASSES = 4
SIGNIFICANCE = 0.01
# How often a row with the event has a shorter time than a row without.
SHORTER, MUCH_SHORTER = 0.6, 0.7


@dataclass(frozen=True)
class FollowUp:
    column: str
    evidence: str
    """The rest of a sentence about the column."""
    note: str = "a follow-up time, known only with the outcome"
    is_plain: bool = True
    """Whether the evidence is enough to leave the column out, and not just to warn."""


def is_an_event(outcome: Column, dataset: Dataset) -> bool:
    called = [words_in(text) for text in (outcome.name, outcome.label)]
    classes = [words_in(label) for label in dataset.classes]
    # A status of good or bad, or of single or married, is no event.
    is_status = any(map(STATUS.search, called)) and all(map(CODE.fullmatch, classes))
    return is_status or any(map(OUTCOME.search, (*called, *classes)))


def may_be_the_event(outcome: Column, dataset: Dataset, code: int) -> bool:
    """An event cuts follow-up short. The duration of an illness is longer in those who die."""
    label = words_in(dataset.classes[code])
    if re.search(CENSORED, words_in(outcome.name)) and CODE.fullmatch(label):
        return True  # In a column called cens, either code may stand for the event.
    if all(YES_OR_NO.fullmatch(words_in(each)) for each in dataset.classes):
        return code == positive_class(dataset.classes, dataset.target, None)
    return is_an_event(outcome, dataset) and not re.search(rf"{CENSORED}|^0|^no\b", label)


def share_shorter(times: Floats, is_member: Bools) -> float:
    """How often a member's time is shorter than another row's. A half, if chance explains it."""
    test = mannwhitneyu(times[~is_member], times[is_member], method="asymptotic")
    pairs = is_member.sum() * (~is_member).sum()
    return float(test.statistic / pairs) if test.pvalue < SIGNIFICANCE else 0.5


def ends_together(times: Floats, is_event: Bools) -> bool:
    """Whether most rows without the event were followed for just as long as the study ran."""
    is_longest = times == times.max()
    return bool(is_longest[~is_event].mean() >= 0.5 and is_longest[is_event].mean() <= 0.1)
