"""Name the models to which a sentence applies."""

from collections.abc import Callable, Mapping

from samefold.messages import listing
from samefold.models.recipe import Recipe

Recipes = Mapping[str, Recipe]
"""By what the paragraph calls them."""


def named(recipes: Recipes, applies: Callable[[Recipe], object]) -> str:
    """Empty if it applies to none. The baseline learns nothing, and is never named."""
    learners = {title: each for title, each in recipes.items() if each.model.kind != "baseline"}
    titles = [title for title, recipe in learners.items() if applies(recipe)]
    others = [title for title in recipes if title not in titles]
    if len(titles) > len(others) + 2:
        return f"all models but {listing(others, len(others))}" if others else "all models"
    return listing(titles, len(titles))
