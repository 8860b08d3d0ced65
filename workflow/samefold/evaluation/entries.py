"""What the comparison must know of each model, beyond its predictions."""

from collections.abc import Sequence
from math import inf

from samefold.config import Config, DatasetSpec, ModelSpec
from samefold.datasets.dataset import Dataset
from samefold.evaluation.inference import Entry
from samefold.evaluation.results import ModelResult, ScoredModel, titles_of
from samefold.models.catalogue import kind_of
from samefold.models.recipe import members_of


def entries_of(
    config: Config, spec: DatasetSpec, dataset: Dataset, scored: Sequence[ScoredModel]
) -> list[Entry]:
    """Of the models that finished. `scored` is in the config's order."""
    titles = titles_of(config.models)
    storing = {result.name for result, _ in scored if any(fit.stores_rows for fit in result.fits)}

    def stores_rows(model: ModelSpec) -> bool:
        # A member without weight in the folds may get one in the final fit.
        parts = (model, *members_of(config, model))
        return any(part.name in storing or kind_of(part).stores_rows for part in parts)

    return [
        Entry(
            name=model.name,
            title=titles[model.name],
            complexity=_columns_to_read(model, result, dataset),
            predictions=predictions,
            is_baseline=model.kind == "baseline",
            is_ensemble=model.kind == "ensemble",
            stores_rows=not spec.generator and stores_rows(model),
        )
        for model, (result, predictions) in zip(config.models, scored, strict=True)
        if result.is_complete
    ]


def _columns_to_read(model: ModelSpec, result: ModelResult, dataset: Dataset) -> float:
    if not all(fit.is_readable for fit in result.fits):
        return inf
    if model.score:  # It is in use already.
        return 0
    every = dataset.features.shape[1] - sum(column.is_score for column in dataset.columns)
    return min(len(set(model.features)) or every, model.select or every)
