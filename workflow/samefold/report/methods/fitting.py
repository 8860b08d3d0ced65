"""The models, and all that their recipes do inside a training fold."""

from collections.abc import Iterator
from math import prod

from samefold.datasets.summary import Summary
from samefold.drawing.numbers import capitalised, sentences
from samefold.evaluation.catalogue import METRICS
from samefold.messages import listing, quoted
from samefold.models import selection
from samefold.models.calibrated import calibrates
from samefold.models.catalogue import ByRows, grid_of, kind_of, params_of
from samefold.models.description import model_in_words, settings_in_words
from samefold.models.early_stopping import stops_early
from samefold.models.ensemble import LEAST_WEIGHT, STEPS
from samefold.models.recipe import Recipe
from samefold.report.methods.naming import Recipes, named


def models_in_words(compared: Recipes) -> tuple[list[str], Recipes]:
    """A paragraph for each model, and the recipes with those of the ensembles' other members."""
    recipes, texts = dict(compared), ["We compared these models."]
    for title, recipe in compared.items():
        described = model_in_words(recipe, title)
        texts.append(f"{capitalised(described) if recipe.model.kind == 'baseline' else described}.")
        if recipe.members:
            members = [_member(each, title, compared, recipes) for each in recipe.members]
            texts[-1] += (
                f" It was a weighted mean of the probabilities of "
                f"{listing(members, len(members))}. The weights lowered the log loss on inner "
                f"folds, in {STEPS} steps of expectation-maximisation from equal weights, and "
                f"those below {LEAST_WEIGHT:g} were set to 0."
            )
    grows = any(isinstance(item, ByRows) for each in recipes.values() for item in _params(each))
    closing = sentences(
        grows
        and "A formula gives a parameter that follows the number of training rows, n. The brackets "
        "after it hold its least and its largest value.",
        "Parameters that are not named had the default of their class, but for its seed.",
    )
    return [*texts, closing], recipes


def fitting_in_words(recipes: Recipes, summary: Summary) -> Iterator[str]:
    for column in summary.columns:
        if column.is_score:
            gaps = f", and was missing in {column.missing:,} of the rows" * bool(column.missing)
            yield f"The score {quoted(column.name)} was no feature of any other model{gaps}."
    if selecting := named(recipes, lambda each: each.model.select and not each.members):
        yield (
            f"For {selecting}, features were selected again in every training fold and inner "
            f"fold, by {selection.METHOD}"
            f"{', with each statistic divided by its design effect' * bool(summary.groups)}."
        )
    if weighted := named(recipes, lambda each: each.is_weighted):
        yield f"Class weights inverse to the classes' sizes were requested for {weighted}."
    if cox := named(recipes, lambda each: kind_of(each.model).takes_follow_up):
        outcome = summary.weighing and summary.weighing.outcome
        kind = (
            "Fine and Gray's model for the" if outcome and outcome.competing else "a model of the"
        )
        yield (
            f"For {cox}, the risk at the horizon came from {kind} proportional hazards over all "
            "follow-up, fitted to the censored rows too, with a ridge penalty and Efron's method "
            "for ties."
        )
    yield from _searches(recipes)
    yield from _calibration(recipes)
    yield from _inner_folds(recipes, summary)
    yield from _early_stopping(recipes, summary)


def _params(recipe: Recipe) -> list[object]:
    searched = grid_of(recipe.model)
    return [value for name, value in params_of(recipe.model).items() if name not in searched]


def _member(member: Recipe, ensemble: str, compared: Recipes, recipes: dict[str, Recipe]) -> str:
    """One that is compared only as a member is described here, and is added to `recipes`."""
    for title, recipe in compared.items():
        if member.with_model(insist=False) == recipe:
            return title
    recipes[f"{member.model.name} in {ensemble}"] = member
    return model_in_words(member, member.model.name)


def _searches(recipes: Recipes) -> Iterator[str]:
    grids = {title: grid for title, recipe in recipes.items() if (grid := grid_of(recipe.model))}
    for title, grid in grids.items():
        recipe, settings = recipes[title], prod(map(len, grid.values()))
        metric = METRICS[recipe.metric if recipe.model.tune else "log_loss"].title
        values = listing(settings_in_words(grid, "in"), len(grid))
        if settings == 1:
            yield f"{title} had {values}."
            continue
        most = recipe.tuning.candidates if recipe.model.tune else settings
        tried = f"{most:,} random ones of the" if most < settings else "all"
        yield (
            f"{title} was tuned for {metric} on inner folds, over {tried} {settings:,} settings "
            f"of {values}."
        )
    yield f"No {'other ' * bool(grids)}hyperparameter was tuned by samefold."


def _calibration(recipes: Recipes) -> Iterator[str]:
    def is_open(recipe: Recipe) -> bool:
        return recipe.model.calibrate is None and recipe.may_calibrate

    def is_custom(recipe: Recipe) -> bool:
        return not (recipe.model.kind or recipe.is_weighted)

    method = "by a logistic regression on inner out-of-fold scores (after Platt, 1999)"
    if always := named(recipes, lambda each: each.model.calibrate):
        yield f"The probabilities of {always} were calibrated {method}."
    if some := named(recipes, lambda each: is_open(each) and not is_custom(each)):
        yield (
            f"The probabilities of {some} were calibrated {method} where that lowered Akaike's "
            "criterion on them, and always after class weights or for decision scores."
        )
    if always or some:
        yield (
            "So that these models gave no probability of 0, one below 1/(k(n + 1)), for k classes "
            "and n training rows, was raised halfway to that bound."
        )
    if custom := named(recipes, lambda each: is_open(each) and is_custom(each)):
        yield (
            f"The probabilities of {custom} were left as they were, and decision scores in their "
            f"place were calibrated {method}."
        )


def _inner_folds(recipes: Recipes, summary: Summary) -> Iterator[str]:
    for recipe in recipes.values():
        point = recipe.operating_point if summary.positive is not None else None
        needs = recipe.members, calibrates(recipe), grid_of(recipe.model)
        if any(needs) or (point and point.threshold is None):
            kind = "time-ordered" if recipe.is_time_ordered else "stratified"
            split = f"up to {recipe.tuning.own_folds} {kind} inner folds"
            if recipe.tuning.takes_outer_folds(summary.resampling.method, summary.resampling.folds):
                split = f"the other folds as inner folds (or, if one held a single class, {split})"
            yield (
                f"Each training fold was split into {split}"
                f"{', with no group on both sides' * bool(summary.groups)}."
            )
            return


def _early_stopping(recipes: Recipes, summary: Summary) -> Iterator[str]:
    def counts_rounds(recipe: Recipe) -> bool:
        settings = params_of(recipe.model)
        return bool(
            recipe.model.kind == "gradient_boosting"
            and (summary.groups or recipe.is_time_ordered)
            and stops_early(settings.get("early_stopping", "auto"), summary.rows)
            and settings.get("validation_fraction", True)
        )

    if models := named(recipes, counts_rounds):
        held_out = "the latest rows" if summary.resampling.method == "time" else "whole groups"
        yield (
            f"Wherever {models} stopped early, {held_out} were held out to find the number of "
            "rounds, and it was then fitted on all training rows."
        )
