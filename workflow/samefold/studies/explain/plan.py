"""The tasks that explain each data set. Snakemake imports this, so it stays light."""

from collections.abc import Iterator
from typing import Any

from samefold.config import Config, DatasetSpec, ModelSpec
from samefold.evaluation.catalogue import METRICS
from samefold.models.catalogue import KINDS, kind_of
from samefold.models.recipe import Recipe
from samefold.studies.explain.settings import Explain
from samefold.studies.task import Study, Task, learners, not_learning, scoring, unknown

INFORMATION = "samefold.studies.explain.information:information"
IMPORTANCE = "samefold.studies.explain.importance:importance"
PAIRS = "samefold.studies.explain.feature_pairs:best_and_worst"
TREE = "samefold.studies.explain.tree:tree"
ODDS = "samefold.studies.explain.odds:odds_ratios"


def tasks(config: Config, study: Explain) -> Iterator[Task]:
    for dataset in config.datasets:
        yield from _of_dataset(config, study, dataset)


def _of_dataset(config: Config, study: Explain, dataset: DatasetSpec) -> Iterator[Task]:
    def task(function: str, model: ModelSpec | None, **settings: Any) -> Task:
        recipe = Recipe.of(config, dataset, model) if model else None
        return Task(function, dataset.name, recipe, settings, panel=dataset.name)

    sampling = {"rows": study.rows, "folds": study.folds, **scoring(config, dataset)}
    yield task(INFORMATION, None, seed=config.seed)
    # The default model for the pairs gives no probabilities.
    can_score = study.pair_model is not None or METRICS[config.metric].needs != "probabilities"
    metric = config.metric if can_score else "balanced_accuracy"
    yield task(PAIRS, _pair_model(config, study), **sampling | {"metric": metric})
    for model in learners(config):
        yield task(IMPORTANCE, model, **sampling, columns=study.columns, shuffles=study.shuffles)
        # The leaves and the coefficients that are shown are those before any calibration.
        bare = model.model_copy(update={"calibrate": False})
        if _is_kind(model, "decision_tree"):
            yield task(TREE, bare, depth=study.tree_depth)
        if _is_kind(model, "logistic_regression"):
            may_calibrate = Recipe.of(config, dataset, model).may_calibrate
            yield task(ODDS, bare, positive=dataset.positive, may_calibrate=may_calibrate)


def _is_kind(model: ModelSpec, kind: str) -> bool:
    """Whether it was configured by its kind or by its import path."""
    return model.kind in (kind, None) and kind_of(model).estimator == KINDS[kind].estimator


def _pair_model(config: Config, study: Explain) -> ModelSpec:
    if study.pair_model is not None:
        return next(model for model in config.models if model.name == study.pair_model)
    plain = (
        model
        for model in config.models
        if model.kind == "svm_rbf" and not (model.tune or model.features or model.select)
    )
    model = next(plain, ModelSpec(name=KINDS["svm_rbf"].title, kind="svm_rbf"))
    # It is fitted for every pair of columns, and inner folds would multiply that.
    return model.model_copy(update={"calibrate": False})


def problems(config: Config, study: Explain) -> Iterator[str]:
    models = [model.name for model in config.models]
    yield from unknown("explain.pair_model", "model", [study.pair_model], models)
    yield from not_learning(config, "explain.pair_model", [study.pair_model])


STUDY = Study(
    "Explanations",
    tasks,
    "samefold.studies.explain.figures:draw",
    problems,
    about="Which features matter, a tree's rules, and odds ratios",
)
