"""A data set and its folds in a few numbers, without its rows."""

import hashlib
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from samefold.config import Resampling
from samefold.datasets.dataset import Column, Dataset, Precaution, Role
from samefold.datasets.labels import positive_class
from samefold.datasets.splits import NEVER_TESTED, Folds
from samefold.messages import counted, quoted

# The checks on which samefold acts, as a `Precaution` names them.
SUBJECTS, COPIES, FOLLOW_UP, ROW_NUMBERS = "ungrouped", "duplicates", "follow_up", "identifier"


@dataclass(frozen=True)
class Summary:
    name: str
    source: str
    digest: str
    """SHA-256 of the user's file, or else of the values."""
    classes: tuple[str, ...]
    counts: tuple[int, ...]
    positive: int | None
    groups: int | None
    columns: tuple[Column, ...]
    notes: tuple[str, ...]
    resampling: Resampling
    folds: int
    """Per repeat."""
    left_out: dict[str, int] = field(default_factory=dict)
    """Rows that were read and not used, by the reason in words."""
    tested_counts: tuple[int, ...] = ()
    """By class, the rows that at least one fold tests."""
    precautions: tuple[Precaution, ...] = ()
    groups_are_copies: bool = False

    def precaution(self, check: str) -> Precaution | None:
        return next((each for each in self.precautions if each.check == check), None)

    @property
    def rows_read(self) -> int:
        return self.rows + sum(self.left_out.values())

    @property
    def tested_rows(self) -> int:
        return sum(self.tested_counts)

    @property
    def rows(self) -> int:
        return sum(self.counts)

    def names(self, role: Role) -> list[str]:
        return [column.name for column in self.columns if column.role == role]

    def resampling_in_words(self) -> str:
        resampling = self.resampling
        unit = "group" if self.groups and not self.groups_are_copies else "row"
        order = quoted(resampling.column) if resampling.column else "the rows' order"
        words = {
            "kfold": f"stratified {self.folds}-fold cross-validation",
            "holdout": f"a stratified holdout of {resampling.test_size:.0%} of the rows",
            "leave_one_out": f"leave-one-{unit}-out cross-validation",
            "time": f"{self.folds} time-ordered folds by {order}, each trained on the past",
            "predefined": f"{counted(self.folds, 'test fold')} predefined by {order}",
        }[resampling.method]
        if resampling.repeats > 1:
            words += f", repeated {resampling.repeats} times"
        if self.groups_are_copies:
            words += ", with no copies of a row on both sides of a split"
        elif self.groups and resampling.method != "leave_one_out":
            words += ", with no group on both sides of a split"
        return words


def summarise(
    name: str,
    source: str,
    positive: str | None,
    resampling: Resampling,
    dataset: Dataset,
    folds: Folds,
    digest: str | None,
) -> Summary:
    tested = dataset.target[(folds.assignment != NEVER_TESTED).any(axis=0)]
    return Summary(
        name=name,
        source=source,
        digest=digest or _digest(dataset),
        classes=dataset.classes,
        counts=tuple(np.bincount(dataset.target, minlength=len(dataset.classes)).tolist()),
        positive=positive_class(dataset.classes, dataset.target, positive),
        groups=None if dataset.groups is None else len(np.unique(dataset.groups)),
        columns=dataset.columns,
        notes=dataset.notes,
        resampling=resampling,
        folds=folds.per_repeat,
        left_out=dataset.left_out,
        tested_counts=tuple(np.bincount(tested, minlength=len(dataset.classes)).tolist()),
        precautions=dataset.precautions,
        groups_are_copies=groups_are_copies(dataset),
    )


def groups_are_copies(dataset: Dataset) -> bool:
    """Whether a group is no more than a row with its copies."""
    taken = {precaution.check for precaution in dataset.precautions}
    return COPIES in taken and SUBJECTS not in taken and not dataset.names("group")


def _digest(dataset: Dataset) -> str:
    values = dataset.features
    if (values.dtypes != "float64").any():  # The bytes of their array would be addresses.
        values = pd.util.hash_pandas_object(values, index=False).to_frame()
    return hashlib.sha256(values.to_numpy().tobytes() + dataset.target.tobytes()).hexdigest()
