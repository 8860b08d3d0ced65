"""Score the final model again on the same folds, without the columns that may be leaks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from samefold.checks import LEAK_CHECKS
from samefold.datasets.dataset import Dataset
from samefold.datasets.labels import matches
from samefold.datasets.splits import Folds
from samefold.evaluation.results import DatasetResult, WithoutLeaks
from samefold.models.columns import feature_names
from samefold.models.recipe import Recipe
from samefold.steps.attempt import Attempt
from samefold.steps.score import score
from samefold.steps.train import fit


@dataclass(frozen=True)
class Reduced:
    """A model and a data set, both without `columns`."""

    columns: tuple[str, ...]
    recipe: Recipe
    data: Dataset


def rescore(
    data: Dataset,
    folds: Folds,
    result: DatasetResult,
    recipes: Sequence[Recipe],
    named: str | None,
    positive: str | None,
    attempt: Attempt,
) -> DatasetResult:
    if not (trial := reduced(result, data, recipes, named)):
        return result
    recipe, metric = trial.recipe, result.verdict.metric
    fitted = fit(trial.data, folds, recipe, job=0, jobs=1, insist=True, attempt=attempt)
    model = score(trial.data, folds, [fitted], recipe.model.name, positive, recipe.seed).result
    failure = next((record.failure for record in model.failures), None)
    found = model.value(metric), model.intervals.get(metric), failure
    return replace(result, without_leaks=WithoutLeaks(recipe.model.name, trial.columns, *found))


def suspects(result: DatasetResult) -> list[str]:
    warned = (row for row in result.checks if row.check in LEAK_CHECKS and row.status == "warning")
    return list(dict.fromkeys(row.column for row in warned if row.column))


def reduced(
    result: DatasetResult, data: Dataset, recipes: Sequence[Recipe], named: str | None
) -> Reduced | None:
    """None unless the final model has learnt from a suspect, and from another column too."""
    name = result.final_model(named)
    if not any(model.name == name and model.is_complete for model in result.models):
        return None
    [recipe] = [recipe for recipe in recipes if recipe.model.name == name]
    used = _used(recipe, feature_names(data))
    columns = tuple(column for column in suspects(result) if column in used)
    rest = _without(recipe, [column for column in used if column not in columns])
    if not columns or rest is None:
        return None
    kept = tuple(column for column in data.columns if column.name not in columns)
    features = data.features.drop(columns=list(columns))
    return Reduced(columns, rest, replace(data, features=features, columns=kept))


def _used(recipe: Recipe, columns: list[str]) -> list[str]:
    if recipe.model.score or recipe.model.kind == "baseline":
        return []
    return [match for name in recipe.model.features for match in matches(name, columns)] or columns


def _without(recipe: Recipe, others: list[str]) -> Recipe | None:
    """The recipe on what it has of the other columns. None if it has none of them."""
    own = tuple(match for name in recipe.model.features for match in matches(name, others))
    members = tuple(filter(None, (_without(member, others) for member in recipe.members)))
    if not others or (recipe.model.features and not own) or (recipe.members and not members):
        return None
    return recipe.with_model(features=own).model_copy(update={"members": members})
