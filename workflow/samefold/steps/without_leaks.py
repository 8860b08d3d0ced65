"""Score the final model again on the same folds, without the columns that may be leaks."""

from collections.abc import Sequence
from dataclasses import replace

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
from samefold.studies.sampling import with_features


def rescore(
    data: Dataset,
    folds: Folds,
    result: DatasetResult,
    recipes: Sequence[Recipe],
    named: str | None,
    positive: str | None,
    attempt: Attempt,
) -> DatasetResult:
    """Only if the final model has learnt from a suspect, and from another column too."""
    name, metric = result.final_model(named), result.verdict.metric
    if not any(model.name == name for model in result.complete):
        return result
    [whole] = [recipe for recipe in recipes if recipe.model.name == name]
    used = _used(whole, feature_names(data))
    columns = tuple(column for column in suspects(result) if column in used)
    recipe = _without(whole, [column for column in used if column not in columns])
    if not columns or recipe is None:
        return result
    data = with_features(
        data, [column for column in data.features.columns if column not in columns]
    )
    fitted = fit(data, folds, recipe, job=0, jobs=1, insist=True, attempt=attempt)
    model = score(data, folds, [fitted], recipe.model.name, positive, recipe.seed).result
    failure = next((record.failure for record in model.failures), None)
    found = model.value(metric), model.intervals.get(metric), failure
    return replace(result, without_leaks=WithoutLeaks(recipe.model.name, columns, *found))


def suspects(result: DatasetResult) -> list[str]:
    warned = (row for row in result.checks if row.check in LEAK_CHECKS and row.status == "warning")
    return list(dict.fromkeys(row.column for row in warned if row.column))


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
