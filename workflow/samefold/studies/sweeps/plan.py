"""One task per sweep and data set. Snakemake imports this, so it stays light."""

from collections.abc import Iterator
from dataclasses import asdict

from samefold.config import Config, DatasetSpec, ModelSpec
from samefold.messages import quoted
from samefold.models.catalogue import KINDS
from samefold.models.recipe import Recipe
from samefold.studies.sweeps.built_in import FAMILIES, Steps
from samefold.studies.sweeps.settings import Sweep, Sweeps
from samefold.studies.task import Study, Task, not_learning, scoring, unknown

ON_DATASET = "samefold.studies.sweeps.compute:on_dataset"
ON_GENERATED = "samefold.studies.sweeps.compute:on_generated"


def tasks(config: Config, sweeps: Sweeps) -> Iterator[Task]:
    """The user's data comes first, as it does in the report."""
    for dataset in config.datasets:
        for sweep in sweeps:
            yield from _on_dataset(config, sweep, dataset)
    for sweep in sweeps:
        if sweep.built_in and not sweep.datasets:
            yield from _on_generated(sweep.built_in, config.seed)


def problems(config: Config, sweeps: Sweeps) -> Iterator[str]:
    models = list(dict.fromkeys([*(model.name for model in config.models), *KINDS]))
    datasets = [dataset.name for dataset in config.datasets]
    is_off_unasked = "sweeps" not in config.studies and "studies" not in config.model_fields_set
    seen: dict[object, int] = {}
    for index, sweep in enumerate(sweeps):
        key = f"sweeps[{index}]"
        yield from unknown(key, "built-in sweep", [sweep.built_in], list(FAMILIES))
        yield from unknown(f"{key}.model", "model", [sweep.model], models)
        yield from not_learning(config, f"{key}.model", [sweep.model])
        yield from unknown(f"{key}.datasets", "data set", sweep.datasets, datasets)
        if sweep.model and is_off_unasked:
            yield f"{key}: its study is switched off. Add `studies: [sweeps]`."
        if len(_steps(sweep)) < len(sweep.values):
            yield f"{key}.values: a value is there twice. Remove one."
        subject = (sweep.built_in, sweep.model, sweep.parameter)
        earlier = {seen.setdefault((subject, name), index) for name in sweep.datasets or datasets}
        if earlier != {index}:
            yield f"{key}: it repeats sweeps[{min(earlier)}]. Merge the two."


def recipes(config: Config, sweeps: Sweeps) -> Iterator[tuple[str, Recipe]]:
    """One per value of the user's own sweeps, after its place in the config."""
    for index, sweep in enumerate(sweeps):
        for label, params in _steps(sweep).items():
            recipe = Recipe(model=_model(config, sweep)).with_params(params)
            yield f"sweeps[{index}], {quoted(label)}", recipe


def _model(config: Config, sweep: Sweep) -> ModelSpec:
    """Without its search, which would overrule the parameter."""
    named = (model for model in config.models if model.name == sweep.model)
    model = next(named, None) or ModelSpec.model_validate(sweep.model)
    return model.model_copy(update={"tune": False})


def _steps(sweep: Sweep) -> Steps:
    return {f"{sweep.parameter} = {value}": {str(sweep.parameter): value} for value in sweep.values}


def _on_dataset(config: Config, sweep: Sweep, dataset: DatasetSpec) -> Iterator[Task]:
    if sweep.datasets and dataset.name not in sweep.datasets:
        return
    if sweep.built_in is None:
        planned = [(str(sweep.parameter), _model(config, sweep), _steps(sweep))]
    else:
        planned = [
            (item.name, item.model, item.steps)
            for item in FAMILIES[sweep.built_in].sweeps
            if not item.needs_plane
            and (sweep.datasets or (item.is_cheap and not dataset.generator))
        ]
    for name, model, steps in planned:
        settings = {
            "sweep": name,
            "is_built_in": sweep.built_in is not None,
            "steps": list(steps.items()),
            "rows": sweep.rows,
            "folds": sweep.folds,
            **scoring(config, dataset),
            "features": dataset.surface_features,
        }
        recipe = Recipe.of(config, dataset, model)
        yield Task(ON_DATASET, dataset.name, recipe, settings, f"on {dataset.name}")


def _on_generated(family: str, seed: int) -> Iterator[Task]:
    for sweep in FAMILIES[family].sweeps:
        recipe = Recipe(model=sweep.model, seed=seed)
        by_classes = dict.fromkeys((2, 4), sweep.steps) | sweep.on_generated
        for source, (classes, steps) in zip(sweep.sources, by_classes.items(), strict=True):
            settings = {
                "sweep": sweep.name,
                "is_built_in": True,
                "classes": classes,
                "steps": list(steps.items()),
                "source": asdict(source),
            }
            yield Task(ON_GENERATED, None, recipe, settings, family)


STUDY = Study(
    "Parameter sweeps",
    tasks,
    "samefold.studies.sweeps.figures:draw",
    problems,
    recipes,
    about="How one parameter moves a model's boundary",
)
