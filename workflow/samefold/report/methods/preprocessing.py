"""How each model's columns became numbers. A step is named only for models that had its columns."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from samefold.datasets.labels import matches
from samefold.datasets.summary import Summary
from samefold.drawing.numbers import capitalised
from samefold.models.catalogue import is_learner
from samefold.models.encoders import ENCODERS
from samefold.models.encoders.entry import Step
from samefold.models.preprocessing import MOST_ROTATED_COLUMNS, inputs_of
from samefold.models.recipe import Recipe
from samefold.report.methods.data import features_of
from samefold.report.methods.naming import Recipes, named


def preprocessing_in_words(recipes: Recipes, summary: Summary) -> Iterator[str]:
    learners = {
        title: each for title, each in recipes.items() if is_learner(each.model) or each.model.score
    }
    if steps := list(_steps(learners, summary)):
        yield "Preprocessing was fitted on each training fold alone."
        yield from (f"{capitalised(step)}." for step in steps)
    if own := named(recipes, lambda each: is_learner(each.model) and not inputs_of(each.model)):
        yield f"The features were passed to {own} without any preprocessing of samefold's."


def _other_rows(summary: Summary) -> str:
    if summary.resampling.method == "time":
        return "earlier rows" + " of other groups" * bool(summary.groups)
    return "other groups" if summary.groups else "other rows"


def _steps(recipes: Recipes, summary: Summary) -> Iterator[str]:
    features = {column.name: column for column in features_of(summary)}
    inputs = {id(recipe): inputs_of(recipe.model) for recipe in recipes.values()}

    def took(role: str, step: Step, recipe: Recipe) -> bool:
        if (given := inputs[id(recipe)]) is None or not step.applies(given):
            return False
        own = [found for name in recipe.model.features for found in matches(name, list(features))]
        taken = [features[name] for name in own or features]
        columns = [column for column in taken if column.role == role]
        if role == "numeric":  # The parts of a date are filled in and scaled as numbers are.
            columns += [replace(each, made_of=None) for each in taken if each.role == "date"]
        return bool(columns) and step.occurs(given, columns, summary.rows)

    for role, encoder in ENCODERS.items():
        has_missing = any(column.missing for column in features.values() if column.role == role)
        missing = ", with a missing value as one" * has_missing
        for step in encoder.steps:
            if models := named(recipes, partial(took, role, step)):
                yield step.words.format(models=models, missing=missing, others=_other_rows(summary))
    if models := named(recipes, lambda each: (given := inputs[id(each)]) and given.adds_components):
        yield (
            f"the principal components of the encoded features (if at most about "
            f"{MOST_ROTATED_COLUMNS:,}) were added for {models}"
        )
