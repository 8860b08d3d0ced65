"""Find the column that names subjects, such as patients with several visits."""

import re
from dataclasses import dataclass

import numpy as np

from samefold.arrays import Bools, Ints
from samefold.checks.candidates import LEAST_REPEATING_SHARE, Candidate, candidates
from samefold.checks.clustering import Clusters
from samefold.checks.overlap import met_in_training, row_keys
from samefold.datasets.dataset import Dataset
from samefold.datasets.reading.kinds import is_named_like_an_identifier, words_of
from samefold.datasets.splits import Folds

SUBJECT_NAME = re.compile(
    r"(patient|subject|subj|participant|person|individual|proband|volunteer|respondent|donor"
    r"|speaker|animal|mouse|user|customer|client)( ?(id|no|nr|nbr|num|number|code|name|#))?"
    r"|(record|study|case|pat|pt|sub) ?id|id|pid|mrn|usubjid"
)
LEAST_NAMED_SUBJECTS = 5
LEAST_SUBJECTS = 10
# Words have no neighbours to compare with, and an ordinary category can have a dozen levels.
LEAST_WORDED_SUBJECTS = 20
# On a scale from chance (0) to constant (1).
NEARLY_CONSTANT = 0.6


@dataclass(frozen=True)
class Subjects:
    source: Candidate
    codes: Ints
    """Each row's subject. A row with a gap is a subject of its own."""
    agreement: float
    chance: float
    met_in_training: float


def find_subjects(dataset: Dataset, folds: Folds) -> Subjects | None:
    """The likeliest subjects that the folds divide, unless a `group` already joins rows."""
    if is_grouped(dataset):
        return None
    # Copied rows would make every feature look like a subject; they have their own check.
    is_original = np.zeros(len(dataset.target), dtype=np.bool_)
    is_original[np.unique(row_keys(dataset.features), return_index=True)[1]] = True
    best: tuple[tuple[float, ...], Subjects] | None = None
    for candidate in candidates(dataset):
        clusters = _clusters_if_subjects(candidate, dataset, is_original)
        if clusters is None:
            continue
        codes = candidate.codes.copy()
        codes[codes < 0] = codes.max() + 1 + np.arange((codes < 0).sum())
        met = float(met_in_training(codes, folds).mean())
        subjects = Subjects(candidate, codes, clusters.agreement, clusters.chance, met)
        rank = (
            _is_named_like_a_subject(candidate),
            is_named_like_an_identifier(candidate.column) or candidate.column in dataset.unused,
            round(clusters.agreement, 2),
            met,
        )
        if met and (best is None or rank > best[0]):
            best = rank, subjects
    return best[1] if best else None


def is_grouped(dataset: Dataset) -> bool:
    return dataset.groups is not None and np.bincount(dataset.groups).max() > 1


def _is_named_like_a_subject(candidate: Candidate) -> bool:
    match = SUBJECT_NAME.fullmatch(" ".join(words_of(candidate.column)))
    # A bare `subject` without digits may be maths or history.
    return bool(match and candidate.pattern is None and (candidate.is_ordered or match[2]))


def _repeat(codes: Ints, least_values: int) -> bool:
    sizes = np.bincount(codes[codes >= 0])
    repeated = sizes[sizes > 1]
    # One value for most rows is a zero or a default, not a subject.
    return (
        len(repeated) >= least_values
        and repeated.sum() - repeated.max() >= LEAST_REPEATING_SHARE * len(codes)
        and 2 * repeated.max() <= len(codes)
    )


def _clusters_if_subjects(
    candidate: Candidate, dataset: Dataset, is_original: Bools
) -> Clusters | None:
    if _is_named_like_a_subject(candidate) and _repeat(candidate.codes, LEAST_NAMED_SUBJECTS):
        return Clusters.of(candidate.codes, dataset.target)
    is_feature = candidate.column in dataset.features
    codes = np.where(is_original, candidate.codes, -1) if is_feature else candidate.codes
    if not _repeat(codes, LEAST_SUBJECTS):
        return None
    clusters = Clusters.of(codes, dataset.target)
    if clusters.beyond_chance(clusters.agreement) < NEARLY_CONSTANT:
        return None
    if not clusters.classes_differ():
        return None
    if candidate.pattern or is_named_like_an_identifier(candidate.column):
        return clusters
    if not candidate.is_ordered:
        return clusters if len(clusters.sizes) >= LEAST_WORDED_SUBJECTS else None
    if clusters.classes_jump():
        return clusters
    # Subjects that were numbered class by class show only in the other features.
    others = dataset.features.drop(columns=candidate.column, errors="ignore")
    return clusters if clusters.jumping_features(others) >= 2 else None
