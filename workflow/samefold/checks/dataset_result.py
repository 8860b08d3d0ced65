"""Compare a data set's scored models, and gather all that is known of it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from samefold.checks import RESULT_CHECKS
from samefold.checks.findings import Judged
from samefold.config import Config, DatasetSpec
from samefold.datasets.dataset import Dataset
from samefold.datasets.reading.advice import for_config, reworded
from samefold.datasets.splits import Folds
from samefold.datasets.subgroups import subgroup_columns
from samefold.datasets.summary import summarise
from samefold.evaluation.characteristics import characteristics_of
from samefold.evaluation.entries import entries_of
from samefold.evaluation.inference import compare
from samefold.evaluation.inference.design import Design
from samefold.evaluation.levels import levels_of
from samefold.evaluation.results import Check, DatasetResult, ScoredModel, titles_of
from samefold.evaluation.subgroups import subgroups_of
from samefold.models.catalogue import kind_of
from samefold.models.recipe import Recipe


def dataset_result(
    config: Config,
    spec: DatasetSpec,
    dataset: Dataset,
    folds: Folds,
    scored: Sequence[ScoredModel],
    data_checks: Sequence[Check],
    digest: str | None = None,
) -> DatasetResult:
    """`scored` is in the config's order. `digest` is that of the file, if there is one."""
    entries = entries_of(config, spec, dataset, scored)
    verdict = compare(entries, folds, config.metric, config.margin, config.seed)
    summary = summarise(spec, config.resampling_of(spec), dataset, folds, digest)
    columns = subgroup_columns(dataset, spec)
    given = partial(Design.of, folds=folds), levels_of(columns), config.metric
    unchecked = DatasetResult(
        summary,
        tuple(
            replace(result, subgroups=subgroups_of(predictions, *given))
            if result.is_complete
            else result
            for result, predictions in scored
        ),
        verdict,
        (),
        config.operating_point_of(spec),
        config.costs_of(spec),
        characteristics_of(dataset, columns, summary.positive),
    )
    judged = _judged(config, spec, unchecked)
    checks = (
        Check(name, *found) for name, check in RESULT_CHECKS.items() for found in check(judged)
    )
    return replace(unchecked, checks=reworded((*data_checks, *checks), for_config(spec)))


def _judged(config: Config, spec: DatasetSpec, result: DatasetResult) -> Judged:
    complete = {model.name: model for model in result.models if model.is_complete}
    recipes = {model.name: Recipe.of(config, spec, model) for model in config.models}
    return Judged(
        result,
        titles_of(config.models),
        final=complete.get(result.final_model(config.final_model_of(spec)) or ""),
        weighted=[name for name, recipe in recipes.items() if recipe.is_weighted],
        tunable=[
            name
            for name, recipe in recipes.items()
            if kind_of(recipe.model).search_space and not recipe.is_tuned
        ],
    )
