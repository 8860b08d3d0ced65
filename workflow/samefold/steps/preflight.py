"""Check the parts of a config that need scikit-learn, before any job starts."""

from samefold.config import Config
from samefold.messages import UserError, quoted
from samefold.models.openmp import missing_openmp
from samefold.models.preflight import check_recipe
from samefold.models.recipe import Recipe
from samefold.studies.catalogue import study_recipes


def check_models(config: Config) -> None:
    recipes = [Recipe.of(config, config.datasets[0], model) for model in config.models]
    swept = study_recipes(config)
    models = [(f"models, {quoted(recipe.model.name)}", recipe) for recipe in recipes]
    for place, recipe in [*models, *swept.items()]:
        try:
            check_recipe(recipe)
        except UserError as error:
            if advice := missing_openmp(error):  # No fault of the config.
                raise UserError(f"{quoted(recipe.model.name)} cannot run: {advice}") from None
            fault = str(error).removeprefix("params: ") if place in swept else error
            raise UserError(f"The config needs a fix:\n  {place}: {fault}") from None
