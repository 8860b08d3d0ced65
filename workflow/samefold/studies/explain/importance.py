"""Each model's permutation importance, on a sample of the folds."""

from collections.abc import Iterator
from functools import partial
from math import isnan, nan

import pandas as pd

from samefold.arrays import Ints
from samefold.datasets.dataset import Dataset
from samefold.datasets.splits import Split
from samefold.evaluation.cross_validation import skip_reason
from samefold.evaluation.importance import donors_of, intact_and_shuffled, shuffles_for
from samefold.evaluation.metrics import overall
from samefold.evaluation.predictions import Predictions
from samefold.studies.context import Findings, TaskContext
from samefold.studies.explain.information import Shuffles, by_feature
from samefold.studies.sampling import learnable
from samefold.studies.validation import Sample, load_sample


def importance(context: TaskContext) -> Findings:
    sample, settings = load_sample(context).only_for_scores(), context.task.settings
    if reason := skip_reason(context.recipe, sample.dataset, context.time_limit):
        return Findings(failure=reason)
    metric, seed = settings["metric"], context.recipe.seed
    own = learnable(sample.dataset, context.recipe)
    names = _shuffled_columns(own, settings["columns"], seed)
    tested = sum(len(split.test) for split in sample.splits)
    shuffles = settings["shuffles"] or shuffles_for(tested)
    donors = [donors_of(sample.folds.assignment, seed, number) for number in range(shuffles)]
    by_split = [list(_tested(sample, split, names, donors)) for split in sample.splits]
    intact, *mixed = map(sample.joined, zip(*by_split, strict=True))
    if reason := sample.why_no_score(intact):
        return Findings(failure=reason)
    score = overall(intact, metric)
    records = [
        {"feature": name, "metric": metric, "score": score.value}
        | _loss(sample, intact, mixed[place * shuffles : (place + 1) * shuffles])
        for place, name in enumerate(names)
    ]
    table = pd.DataFrame(records).astype({"note": "str"})
    return Findings(
        tables={"importance": table},
        facts=sample.facts | {"shuffles": shuffles, "columns": own.features.shape[1]},
        metrics={metric: [score.value], "importance": table["importance"].tolist()},
    )


def _shuffled_columns(dataset: Dataset, most: int, seed: int) -> list[str]:
    names = list(dataset.features.columns)
    if len(names) <= most:
        return names
    chosen = set(by_feature(dataset, Shuffles.of(dataset, seed, 5), seed)["feature"][:most])
    return [name for name in names if name in chosen]


def _tested(
    sample: Sample, split: Split, names: list[str], donors: list[Ints]
) -> Iterator[Predictions]:
    predict = partial(sample.predict, sample.fit(split.train))
    return intact_and_shuffled(predict, sample.dataset.features, split, names, donors)


def _loss(sample: Sample, intact: Predictions, mixed: list[Predictions]) -> dict[str, object]:
    for value in (overall(predictions, sample.metric) for predictions in mixed):
        if isnan(value.value):
            return {"importance": nan, "ci_low": nan, "ci_high": nan, "note": value.note}
    loss = sample.advantage(intact, mixed)
    interval = loss.interval()
    size = round(loss.value, 12)  # Equal scores differ by rounding once they are averaged.
    return {"importance": size, "ci_low": interval.low, "ci_high": interval.high, "note": None}
