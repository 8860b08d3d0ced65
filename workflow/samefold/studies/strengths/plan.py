"""A model's experiments, and its speed. Snakemake imports this, so it stays light."""

from collections.abc import Iterator

from samefold.config import Config
from samefold.studies.strengths.settings import Strengths
from samefold.studies.task import Study, Task, on_generated_data

EXPERIMENTS = "samefold.studies.strengths.repeating:experiments"
SPEED = "samefold.studies.strengths.speed:speed"


def tasks(config: Config, study: Strengths) -> Iterator[Task]:
    for recipe in on_generated_data(config):
        yield Task(EXPERIMENTS, None, recipe, study.model_dump())
        if "timing" not in config.studies:  # Its tasks rate the speed that they measure.
            yield Task(SPEED, None, recipe, runs_alone=True)


STUDY = Study(
    "Strengths and weaknesses",
    tasks,
    "samefold.studies.strengths.figures:draw",
    about="The numbers and the experiment behind each rating",
)
