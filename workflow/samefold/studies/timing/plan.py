"""One task per model. Snakemake imports this, so it stays light."""

from collections.abc import Iterator

from samefold.config import Config
from samefold.studies.task import Study, Task, on_generated_data
from samefold.studies.timing.settings import Timing

GROWTH = "samefold.studies.timing.compute:growth"


def tasks(config: Config, timing: Timing) -> Iterator[Task]:
    # A second measurement for the table of strengths would never quite agree with this one.
    shared = ("strengths",) if "strengths" in config.studies else ()
    for recipe in on_generated_data(config):
        yield Task(GROWTH, None, recipe, timing.model_dump(), runs_alone=True, also_drawn_in=shared)


STUDY = Study(
    "Time against rows",
    tasks,
    "samefold.studies.timing.figures:draw",
    about="Every model's time to fit and to classify",
)
