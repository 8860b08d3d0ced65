"""One task per data set and model. Snakemake imports this, so it stays light."""

from collections.abc import Iterator
from typing import Any

from samefold.config import Config
from samefold.models.recipe import Recipe
from samefold.studies.task import Study, Task, learners, on_any_columns

SURFACE = "samefold.studies.surfaces.compute:surface"


def tasks(config: Config, _: None) -> Iterator[Task]:
    for dataset in config.datasets:
        recipes = {model.name: Recipe.of(config, dataset, model) for model in learners(config)}
        for recipe in on_any_columns(recipes.values()):
            settings: dict[str, Any] = {"features": dataset.surface_features}
            settings["has_own_columns"] = recipe != recipes[recipe.model.name]
            yield Task(SURFACE, dataset.name, recipe, settings)


STUDY = Study(
    "Decision surfaces",
    tasks,
    "samefold.studies.surfaces.figures:draw",
    about="What every model predicts across a plane",
)
