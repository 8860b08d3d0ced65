"""One model on the best pair of numeric features and on the worst, with both surfaces."""

from itertools import combinations
from math import comb, isnan

import numpy as np
import pandas as pd

from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.metrics import overall
from samefold.evaluation.predictions import Predictions
from samefold.studies.context import Findings, TaskContext
from samefold.studies.explain.information import Shuffles, bins_for, by_feature, levels_of
from samefold.studies.sampling import learnable, with_features
from samefold.studies.surfaces.compute import Surface, surface_of, with_surfaces
from samefold.studies.validation import Sample, load_sample

# Of more numeric columns, only the most and the least informative are paired.
STRONGEST, WEAKEST = 30, 10
# The pairs that are cross-validated, at each end of the order by joint information.
TRIED_AT_EACH_END = 5
SHUFFLES = 5


def best_and_worst(context: TaskContext) -> Findings:
    sample, metric = load_sample(context), context.task.settings["metric"]
    own = learnable(sample.dataset, context.recipe)
    features = own.features
    numeric = [name for name in own.names("numeric") if features[name].nunique() > 1]
    if len(numeric) < 3:
        return Findings()
    if reason := sample.why_no_score(tested := _tested(sample)):
        return Findings(failure=reason)
    whole = overall(tested, metric)
    table = _candidates(sample, numeric, context.recipe.seed)
    planes = [sample.on_pair(pair) for pair in zip(table["first"], table["second"], strict=True)]
    scores = [overall(_tested(plane), metric) for plane in planes]
    table = table.assign(
        metric=metric,
        score=[score.value for score in scores],
        score_with_all=whole.value,
        note=pd.Series([item.note if isnan(item.value) else None for item in scores], dtype="str"),
    )
    # Equal scores stay in the order of their information.
    table = table.sort_values(
        "score", ascending=not METRICS[metric].higher_is_better, kind="stable"
    )
    scored = table.index[table["score"].notna()]
    if len(scored) < 2:
        return Findings(failure=f"Fewer than two pairs have a {METRICS[metric].title}.")
    ends = {"best": scored[0], "worst": scored[-1]}
    roles = pd.Series(list(ends), index=list(ends.values()), dtype="str")
    sizes = {"pairs": comb(len(numeric), 2), "columns": features.shape[1]}
    found = Findings(
        tables={"feature_pairs": table.assign(role=roles).reset_index(drop=True)},
        facts=sample.facts | sizes,
        metrics={f"{role}_pair": [scores[index].value] for role, index in ends.items()}
        | {"all_features": [whole.value]},
    )
    return with_surfaces(found, {role: _surface(planes[index]) for role, index in ends.items()})


def _candidates(sample: Sample, numeric: list[str], seed: int) -> pd.DataFrame:
    """Joint information finds two columns that tell the class only together."""
    dataset = sample.dataset
    shuffles = Shuffles.of(dataset, seed, SHUFFLES)
    if len(numeric) > STRONGEST + WEAKEST:
        ranked = list(by_feature(with_features(dataset, numeric), shuffles, seed)["feature"])
        numeric = ranked[:STRONGEST] + ranked[-WEAKEST:]
    bins = bins_for(len(dataset.target), columns=2)
    levels = {name: levels_of(dataset.features[name], bins) for name in numeric}
    records = [
        (first, second, shuffles.net_bits(levels[first] * (bins + 1) + levels[second]))
        for first, second in combinations(numeric, 2)
    ]
    records.sort(key=lambda record: -record[2])
    del records[TRIED_AT_EACH_END:-TRIED_AT_EACH_END]
    return pd.DataFrame(records, columns=["first", "second", "net_bits"])


def _tested(sample: Sample) -> Predictions:
    return sample.joined(sample.predict(sample.fit(split.train), split) for split in sample.splits)


def _surface(plane: Sample) -> Surface:
    classifier = plane.fit(rows := np.arange(len(plane.dataset.target)))
    with plane.context.timed():
        return surface_of(classifier, plane.dataset, rows, plane.context.recipe.seed)
