"""Load a data set, split it, and check it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from samefold.checks import check_data
from samefold.checks.precautions import with_precautions
from samefold.config import DatasetSpec, Resampling
from samefold.datasets import generators
from samefold.datasets.dataset import Dataset
from samefold.datasets.labels import find_columns, positive_class
from samefold.datasets.reading import read_dataset
from samefold.datasets.splits import Folds, make_folds
from samefold.datasets.subgroups import subgroup_columns
from samefold.datasets.summary import COPIES, SUBJECTS
from samefold.messages import UserError, quoted
from samefold.steps import store
from samefold.steps.digests import content_digest
from samefold.steps.files import write_json

MOST_FOLDS = 20_000


@contextmanager
def about(spec: DatasetSpec) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"Data set {quoted(spec.name)}: {error}") from None


def generate(dataset: Path, spec: DatasetSpec, seed: int) -> None:
    with about(spec):
        store.write_dataset(dataset, generators.generate(spec, seed))


def read(dataset: Path, spec: DatasetSpec, resampling: Resampling, content: str) -> None:
    with about(spec):
        table = with_precautions(partial(read_dataset, resampling=resampling), spec, resampling)
        if content_digest(Path(str(spec.path))) != content:
            raise UserError("The file changed while it was read. Run again.")
    store.write_dataset(dataset, table)


def split(dataset: Path, folds: Path, spec: DatasetSpec, resampling: Resampling, seed: int) -> None:
    with about(spec):
        store.write_folds(folds, checked_folds(store.read_dataset(dataset), spec, resampling, seed))


def checked_folds(data: Dataset, spec: DatasetSpec, resampling: Resampling, seed: int) -> Folds:
    # These fail only later, but the user should hear of them before any training.
    positive_class(data.classes, data.target, spec.positive)
    find_columns(spec.surface_features, data.names("numeric"), "surface_features")
    subgroup_columns(data, spec)
    is_unasked = any(each.check in (SUBJECTS, COPIES) for each in data.precautions)
    if is_unasked and data.groups is not None and resampling.method == "kfold":
        most = int(data.groups.max()) + 1
        resampling = resampling.model_copy(update={"folds": min(resampling.folds, most)})
    folds = make_folds(data.target, resampling, seed, data.groups, data.blocks)
    if folds.per_repeat > MOST_FOLDS:
        raise UserError(
            f"This makes {folds.per_repeat:,} folds, and the limit is {MOST_FOLDS:,}. "
            "Use `resampling: {method: kfold}`."
        )
    return folds


def check(dataset: Path, folds: Path, checks: Path, metric: str) -> None:
    data, made = store.read_dataset(dataset), store.read_folds(folds)
    write_json(checks, check_data(data, made, metric))
