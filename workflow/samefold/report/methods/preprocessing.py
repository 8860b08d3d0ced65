"""How each model's columns became numbers. A step is named only for models that had its columns."""

from collections.abc import Callable, Iterator

from samefold.datasets.dataset import MOST_LEVELS, Column
from samefold.datasets.labels import matches
from samefold.datasets.summary import Summary
from samefold.models.preprocessing import (
    BINS,
    LONG_TAIL,
    MOST_ROTATED_COLUMNS,
    one_hot_room,
    scaling_of,
)
from samefold.models.recipe import NO_MEMBERS, Recipe
from samefold.report.methods.data import features_of
from samefold.report.methods.naming import Recipes, named

NUMBERS = {
    "standard": "standardised",
    "bins": f"cut into up to {BINS} bins",
    "quantiles": "replaced by their quantiles",
    "splines": "standardised with outliers drawn in, beside quadratic splines of their quantiles,",
    "rotated": "standardised with outliers drawn in",
}
WITH_GAPS = ("gaps", "native")


def preprocessing_in_words(recipes: Recipes, summary: Summary) -> Iterator[str]:
    learners = {title: each for title, each in recipes.items() if each.model.kind not in NO_MEMBERS}
    if steps := [text.format(models) for text, models in _steps(learners, summary) if models]:
        yield f"Preprocessing was fitted on each training fold alone: {'; '.join(steps)}."
    if own := named(
        recipes, lambda each: not (scaling_of(each.model) or each.members or each.model.score)
    ):
        yield f"The features were passed to {own} without any preprocessing of samefold's."


def _encoded_from(summary: Summary) -> str:
    others = "other groups" if summary.groups else "other rows"
    if summary.resampling.method == "time":
        others = "earlier rows" + " of other groups" * bool(summary.groups)
    return f"each training row from {others}"


def _steps(recipes: Recipes, summary: Summary) -> Iterator[tuple[str, str]]:
    """Each step's words, and the models that took it."""
    features = {column.name: column for column in features_of(summary)}
    scalings = {id(recipe): scaling_of(recipe.model) for recipe in recipes.values()}

    def columns(recipe: Recipe, role: str) -> list[Column]:
        own = [found for name in recipe.model.features for found in matches(name, list(features))]
        return [features[name] for name in own or features if features[name].role == role]

    def having(role: str, applies: Callable[[Recipe, str], object], gaps: bool = False) -> str:
        return named(
            recipes,
            lambda each: (
                (scaling := scalings[id(each)])
                and applies(each, scaling)
                and any(column.missing or not gaps for column in columns(each, role))
            ),
        )

    def among(*chosen: str) -> Callable[[Recipe, str], bool]:
        return lambda _, scaling: scaling in chosen

    def is_crowded(recipe: Recipe, scaling: str) -> bool:
        most = MOST_LEVELS * len(columns(recipe, "categorical"))
        return most > one_hot_room(scaling, summary.rows)

    filled = having("numeric", lambda _, scaling: scaling not in WITH_GAPS, gaps=True)
    yield "missing numbers were replaced by the median for {}", filled
    yield "they were also flagged for {}", having("numeric", among("splines", "rotated"), gaps=True)
    yield "missing numbers were left missing for {}", having("numeric", among(*WITH_GAPS), True)
    for scaling, words in NUMBERS.items():
        yield f"numeric features were {words} for {{}}", having("numeric", among(scaling))
    gaps = any(column.missing for column in features.values() if column.role == "categorical")
    levels = f"up to {MOST_LEVELS} levels{', with a missing value as one' * gaps}"
    yield (
        f"categorical features were one-hot encoded ({levels}) for {{}}",
        having("categorical", lambda _, scaling: scaling != "native"),
    )
    yield (
        f"categorical features were passed as such ({levels}) to {{}}",
        having("categorical", among("native")),
    )
    yield (
        f"any with over {LONG_TAIL:.0%} of the rows in further levels were instead target encoded, "
        f"{_encoded_from(summary)}, for {{}}",
        having("categorical", lambda *_: True),
    )
    yield (
        "so were those with the most levels, as far as one-hot columns would not fit in memory, "
        "for {}",
        having("categorical", is_crowded),
    )
    yield (
        f"the principal components of the encoded features (if at most about "
        f"{MOST_ROTATED_COLUMNS:,}) were added for {{}}",
        named(recipes, lambda each: scalings[id(each)] == "rotated"),
    )
