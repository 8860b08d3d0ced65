"""Find the column that names subjects, such as patients with several visits."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from samefold.arrays import Bools, Ints
from samefold.checks.candidates import LEAST_REPEATING_SHARE, Candidate, candidates
from samefold.checks.clustering import Clusters
from samefold.checks.overlap import row_keys, units_per_class
from samefold.checks.values import without_dates
from samefold.datasets.dataset import MOST_LEVELS, Dataset
from samefold.datasets.labels import words_of
from samefold.datasets.reading.kinds import is_named_like_an_identifier

SUBJECT_NAME = re.compile(
    r"(patient|subject|subj|participant|person|individual|proband|volunteer|respondent|donor"
    r"|speaker|animal|mouse|user|customer|client)( ?(id|no|nr|nbr|num|number|code|name|#))?"
    r"|(record|study|case|pat|pt|sub) ?id|id|pid|mrn|usubjid"
)
# A model may well be meant for those that it knows, as they come back.
ACCOUNTS = ("user", "customer", "client")
# A `person` of 1 to 4 may be the size of a household, but a `person_id` is not.
LEAST_NAMED_SUBJECTS, LEAST_IDENTIFIED_SUBJECTS = 5, 3
LEAST_SUBJECTS = 10
# A finer version of the target can have a dozen values.
MANY_SUBJECTS = 20
# On a scale from chance (0) to constant (1). A name that says nothing needs the second.
MOSTLY_CONSTANT, NEARLY_CONSTANT = 0.6, 0.75
# The intraclass correlation from which a feature tells subjects apart.
ALIKE = 0.3
# The size of an average row's subject, over that of an average subject. Categories are less even.
MOST_UNEVEN = 2.5
# A word with more rows may as well be a category, such as a species.
MOST_ROWS_OF_A_WORD = 15


@dataclass(frozen=True)
class Subjects:
    source: Candidate
    codes: Ints
    """Each row's subject. A row with a missing value is a subject of its own."""
    agreement: float
    chance: float
    is_name: bool = True
    """Whether the column only names them. A height can reveal subjects too, and is a feature."""
    are_alike: bool = True
    """Whether the other features tell them apart, beyond telling their classes apart."""
    is_certain: bool = True
    """If not, the values may as well be a finer version of the target."""


def find_subjects(dataset: Dataset) -> Subjects | None:
    """The likeliest subjects, unless a `group` already joins rows."""
    if is_grouped(dataset):
        return None
    # Copied rows would make every feature look like a subject; they have their own check.
    is_original = np.zeros(len(dataset.target), dtype=np.bool_)
    is_original[np.unique(row_keys(dataset.features), return_index=True)[1]] = True

    def rank(subjects: Subjects) -> tuple[float, ...]:
        source = subjects.source
        return (
            subjects.is_certain,
            _is_named_like_a_subject(source),
            is_named_like_an_identifier(source.column) or source.column in dataset.unused,
            subjects.is_name and not source.is_ordered and source.codes.max() >= MOST_LEVELS,
            subjects.is_name,
            round(subjects.agreement, 2),
            _repeating_share(subjects.codes),
        )

    found = (_as_subjects(candidate, dataset, is_original) for candidate in candidates(dataset))
    return max(filter(None, found), key=rank, default=None)


def find_accounts(dataset: Dataset) -> Subjects | None:
    """The users or customers that come back, and whose column is a feature like any code."""
    named = [name for name in dataset.features.columns if account_noun(name)]
    for candidate in candidates(
        replace(dataset, features=dataset.features[named], unused=pd.DataFrame())
    ):
        if _is_named(candidate):
            clusters = Clusters.of(candidate.codes, dataset.target)
            if _are_accounts(candidate, clusters, dataset):
                return _subjects_of(candidate, clusters)
    return None


def account_noun(column: str) -> str | None:
    """What the column's name calls its accounts, if it names any."""
    match = SUBJECT_NAME.fullmatch(" ".join(words_of(column)))
    return match[1] if match and match[1] in ACCOUNTS else None


def is_grouped(dataset: Dataset) -> bool:
    return dataset.groups is not None and np.bincount(dataset.groups).max() > 1


def _is_named_like_a_subject(candidate: Candidate) -> bool:
    match = SUBJECT_NAME.fullmatch(" ".join(words_of(candidate.column)))
    # A bare `subject` without digits may be maths or history.
    return bool(match and candidate.pattern is None and (candidate.is_ordered or match[2]))


def _is_named(candidate: Candidate) -> bool:
    is_spelled_out = len(words_of(candidate.column)) > 1
    least = LEAST_IDENTIFIED_SUBJECTS if is_spelled_out else LEAST_NAMED_SUBJECTS
    return _is_named_like_a_subject(candidate) and _repeat(candidate.codes, least)


def _are_accounts(candidate: Candidate, clusters: Clusters, dataset: Dataset) -> bool:
    """Whether each row is a new case, such as a purchase, and no new look at the same one."""
    return (
        candidate.column in dataset.features
        and account_noun(candidate.column) is not None
        and clusters.constancy < MOSTLY_CONSTANT
        and not _are_alike(candidate, clusters, dataset)
    )


def _are_alike(candidate: Candidate, clusters: Clusters, dataset: Dataset) -> bool:
    """Dates do not count: whatever comes in bursts is alike in them."""
    others = without_dates(dataset).drop(columns=candidate.column, errors="ignore")
    likeness = clusters.likeness(others, dataset.target)
    return bool((likeness >= ALIKE).sum() >= max(min(2, len(likeness)), len(likeness) / 5, 1))


def _subjects_of(candidate: Candidate, clusters: Clusters) -> Subjects:
    units = candidate.codes.copy()
    units[units < 0] = units.max() + 1 + np.arange((units < 0).sum())
    return Subjects(candidate, units, clusters.agreement, clusters.chance)


def _repeating_share(codes: Ints) -> float:
    return float(np.mean(np.bincount(codes)[codes] > 1))


def _repeat(codes: Ints, least_values: int) -> bool:
    sizes = np.bincount(codes[codes >= 0])
    repeated = sizes[sizes > 1]
    # One value for most rows is a zero or a default, not a subject.
    return (
        len(repeated) >= least_values
        and repeated.sum() - repeated.max() >= LEAST_REPEATING_SHARE * len(codes)
        and 2 * repeated.max() <= len(codes)
    )


def _as_subjects(candidate: Candidate, dataset: Dataset, is_original: Bools) -> Subjects | None:
    is_named, codes = _is_named(candidate), candidate.codes
    if candidate.column in dataset.features and not is_named:
        codes = np.where(is_original, codes, -1)
    if not (is_named or _repeat(codes, LEAST_SUBJECTS)):
        return None
    clusters = Clusters.of(codes, dataset.target)
    if not is_named and (clusters.constancy < MOSTLY_CONSTANT or not clusters.classes_differ()):
        return None
    if is_named and _are_accounts(candidate, clusters, dataset):
        return None
    subjects = _subjects_of(candidate, clusters)
    if np.median(units_per_class(dataset.target, subjects.codes)) < 2:
        return None  # They are the classes under other names.
    return subjects if is_named else _judged(subjects, clusters, dataset)


def _judged(subjects: Subjects, clusters: Clusters, dataset: Dataset) -> Subjects | None:
    """The class is mostly constant within the values. What else speaks for subjects?"""
    source, sizes = subjects.source, clusters.sizes
    others = dataset.features.drop(columns=source.column, errors="ignore")
    is_identifier = source.pattern is None and is_named_like_an_identifier(source.column)
    # Subjects that were numbered class by class show only in the other features.
    is_smooth = source.is_ordered and not (
        is_identifier or source.pattern or clusters.classes_jump()
    )
    jumping = clusters.jumping_features(others) if is_smooth else None
    if jumping == 0:
        return None
    are_alike = _are_alike(source, clusters, dataset)
    certain = replace(subjects, are_alike=are_alike)
    doubtful = replace(certain, is_certain=False)
    are_many = len(sizes) >= MANY_SUBJECTS
    if is_identifier:
        return certain if are_many or are_alike else None

    is_even = (sizes @ sizes) * len(sizes) <= MOST_UNEVEN * sizes.sum() ** 2
    is_constant = clusters.constancy >= NEARLY_CONSTANT
    if source.pattern:
        return certain if is_even and is_constant else None
    if not source.is_name:
        # A measurement repeats by chance, too. That of a subject repeats in nearly every row.
        is_throughout = _repeating_share(subjects.codes) >= 0.9
        is_found = is_throughout and is_even and is_constant and are_many and are_alike
        is_name = source.column.lower().endswith("id") and source.column not in dataset.names(
            "date"
        )
        return replace(certain, is_name=is_name) if is_found and jumping != 1 else None
    if are_alike and are_many:
        are_small = is_constant and sizes.mean() <= MOST_ROWS_OF_A_WORD
        is_plain = is_even and jumping != 1 and (source.is_ordered or are_small)
        return certain if is_plain else doubtful
    return doubtful if is_even and is_constant and (are_alike or are_many) else None
