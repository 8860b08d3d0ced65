"""Fit one model on a job's share of the folds. A fit that fails is a result like any other."""

from pathlib import Path

from samefold.datasets.dataset import Dataset
from samefold.datasets.splits import Folds
from samefold.evaluation.cross_validation import fit_and_test, skip_reason
from samefold.evaluation.joining import join_predictions
from samefold.evaluation.predictions import Predictions
from samefold.evaluation.results import Fit
from samefold.messages import reason_for
from samefold.models.columns import check_columns
from samefold.models.preprocessing import Memory
from samefold.models.recipe import Recipe
from samefold.steps import store
from samefold.steps.files import mark_failure
from samefold.steps.time_limits import Guard, ending_after, unlimited

# Preprocessing costs more than many a fit, so a worker keeps it for the next model.
MEMORY = Memory()


def fit(
    dataset: Path,
    folds: Path,
    fits: Path,
    recipe: Recipe,
    job: int,
    jobs: int,
    insist: bool,
    time_limit: float,
    crash: str | None = None,
) -> None:
    data, made = store.read_dataset(dataset), store.read_folds(folds)
    check_columns(recipe, data)  # A misspelt name is the user's to fix, not a model's failure.
    fitted = [
        fit_fold(recipe, data, made, number, insist, time_limit, crash, ending_after)
        for number in range(job, len(made), jobs)
    ]
    parts = [part for _, part in fitted if part is not None]
    mark_failure(fits, len(parts) < len(fitted), time_limit)
    records = [record for record, _ in fitted]
    store.write_predictions(fits, join_predictions(parts, len(data.classes)), records)


def fit_fold(
    recipe: Recipe,
    data: Dataset,
    folds: Folds,
    number: int,
    insist: bool,
    time_limit: float,
    crash: str | None = None,
    guard: Guard = unlimited,
) -> tuple[Fit, Predictions | None]:
    """`crash` is given on a second call, when the first one's process did not survive."""
    split, skip = folds[number], None if insist else skip_reason(recipe, data, time_limit)
    if not (failure := skip or crash):
        try:
            with guard(recipe.seconds_allowed(time_limit)):
                return fit_and_test(recipe, data, split, MEMORY)
        except (Exception, SystemExit) as error:  # A user's estimator may raise anything.
            failure = reason_for(error)
    return Fit(split.repeat, split.fold, failure, is_skipped=skip is not None), None
