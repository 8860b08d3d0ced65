"""One task per table and model, as only reading finds the groups.

Snakemake imports this, so it stays light.
"""

from collections.abc import Iterator

from samefold.config import Config
from samefold.models.recipe import Recipe
from samefold.studies.task import Study, Task, learners, scoring

SCORE = "samefold.studies.ungrouped.compute:split_by_row"
BLOCKS = "samefold.studies.ungrouped.table:blocks"


def tasks(config: Config, _: None) -> Iterator[Task]:
    for dataset in config.datasets:
        resampling = config.resampling_of(dataset)
        if dataset.generator or dataset.group is False or resampling.method == "predefined":
            continue
        settings = {"resampling": resampling.model_dump(), **scoring(config, dataset)}
        for model in learners(config):
            recipe = Recipe.of(config, dataset, model)
            yield Task(SCORE, dataset.name, recipe, settings)


STUDY = Study("Split by row", tasks, is_optional=False, beside_ranking=BLOCKS)
