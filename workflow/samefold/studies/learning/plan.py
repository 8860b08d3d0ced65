"""One task per data set and model. Snakemake imports this, so it stays light."""

from collections.abc import Iterator

from samefold.config import Config
from samefold.models.recipe import Recipe
from samefold.studies.learning.settings import Learning
from samefold.studies.task import Study, Task, learners, not_learning, scoring, unknown

CURVE = "samefold.studies.learning.compute:curve"
# Generated data is there to teach. Among many models, these get a curve only if they lead.
SLOW_KINDS = ("bagging", "adaboost", "gradient_boosting", "mlp")
MANY_MODELS = 10


def tasks(config: Config, study: Learning) -> Iterator[Task]:
    shared = study.model_dump(exclude={"models"}) | {"margin": config.margin}
    named = [model for model in config.models if model.name in study.models]
    for dataset in config.datasets:
        settings = shared | scoring(config, dataset)
        is_crowded = bool(dataset.generator) and len(learners(config)) >= MANY_MODELS
        for model in named or learners(config):
            recipe = Recipe.of(config, dataset, model)
            must_lead = is_crowded and not named and model.kind in SLOW_KINDS
            own = settings | ({"final_model": config.final_model_of(dataset)} if must_lead else {})
            yield Task(CURVE, dataset.name, recipe, own, awaits_verdict=must_lead)


def problems(config: Config, study: Learning) -> Iterator[str]:
    key = "learning.models"
    yield from unknown(key, "model", study.models, [item.name for item in config.models])
    yield from not_learning(config, key, study.models)


STUDY = Study(
    "Learning curves",
    tasks,
    "samefold.studies.learning.figures:draw",
    problems,
    about="Whether more rows would help",
)
