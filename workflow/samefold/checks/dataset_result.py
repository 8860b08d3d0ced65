"""Compare a data set's scored models, and gather all that is known of it."""

from collections.abc import Sequence
from dataclasses import replace

from samefold.checks import RESULT_CHECKS
from samefold.config import Config, DatasetSpec
from samefold.datasets.dataset import Dataset
from samefold.datasets.splits import Folds
from samefold.datasets.summary import summarise
from samefold.evaluation.inference import Entry, compare
from samefold.evaluation.results import Check, DatasetResult, ScoredModel, titles_of
from samefold.models.catalogue import complexity_of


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
    titles = titles_of(config.models)
    entries = [
        Entry(
            name=model.name,
            title=titles[model.name],
            complexity=complexity_of(model),
            predictions=predictions,
            is_baseline=model.kind == "baseline",
            can_be_simplest=model.estimator is None and model.kind != "ensemble",
            is_ensemble=model.kind == "ensemble",
        )
        for model, (result, predictions) in zip(config.models, scored, strict=True)
        if result.is_complete
    ]
    verdict = compare(entries, folds, config.metric, config.margin, config.seed, config.version > 1)
    models = tuple(result for result, _ in scored)
    summary = summarise(spec, config.resampling_of(spec), dataset, folds, digest)
    unchecked = DatasetResult(
        summary, models, verdict, (), config.operating_point_of(spec), config.costs_of(spec)
    )
    checks = (
        Check(name, *found)
        for name, check in RESULT_CHECKS.items()
        for found in check(unchecked, titles)
    )
    return replace(unchecked, checks=(*data_checks, *checks))
