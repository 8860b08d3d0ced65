"""Compare a data set's scored models, and gather all that is known of it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from samefold.datasets.dataset import Dataset
from samefold.datasets.splits import Folds
from samefold.datasets.subgroups import subgroup_columns
from samefold.datasets.summary import summarise
from samefold.evaluation.centres import centre_levels, centres_of
from samefold.evaluation.characteristics import characteristics_of
from samefold.evaluation.criteria import Criteria
from samefold.evaluation.entries import entries_of
from samefold.evaluation.gains import gains
from samefold.evaluation.inference.comparison import compare
from samefold.evaluation.inference.design import Design
from samefold.evaluation.label_issues import label_issues
from samefold.evaluation.levels import levels_of
from samefold.evaluation.prediction_sets import PredictionSets
from samefold.evaluation.predictions import Predictions
from samefold.evaluation.results import DatasetResult, ModelResult, ScoredModel
from samefold.evaluation.risk_groups import risk_groups
from samefold.evaluation.sample_size import sample_size
from samefold.evaluation.subgroups import subgroups_of


def dataset_result(
    criteria: Criteria,
    dataset: Dataset,
    folds: Folds,
    scored: Sequence[ScoredModel],
    digest: str | None = None,
) -> DatasetResult:
    """`scored` is in the config's order. `digest` is that of the file, if there is one.

    The result has no checks yet.
    """
    entries = entries_of(criteria, dataset, scored)
    verdict = compare(entries, folds, criteria.metric, criteria.margin, criteria.seed)
    verdict = replace(verdict, has_absent=len(entries) < len(scored))
    summary = summarise(
        criteria.dataset,
        criteria.source,
        criteria.positive,
        criteria.resampling,
        dataset,
        folds,
        digest,
    )
    columns = subgroup_columns(dataset, criteria.subgroups, criteria.reading.categorical)
    given = partial(Design.of, folds=folds), levels_of(columns, dataset), criteria.metric
    centres = centre_levels(dataset)

    def in_detail(model: ModelResult, predictions: Predictions) -> ModelResult:
        curve, intervals = gains(predictions.known(), folds)
        return replace(
            model,
            subgroups=subgroups_of(predictions, *given),
            centres=centres_of(predictions, dataset, centres, criteria.metric) if centres else None,
            risk_groups=risk_groups(predictions, dataset),
            captured=curve,
            captured_intervals=intervals,
        )

    result = DatasetResult(
        summary,
        tuple(in_detail(model, own) if model.is_complete else model for model, own in scored),
        verdict,
        (),
        criteria.operating_point,
        criteria.costs,
        characteristics_of(dataset, columns, summary.positive),
    )
    final = [x for x in result.complete if x.name == result.final_model(criteria.final_model)]
    auc = final[0].value("auc") if final and verdict.beats_baseline else None
    places = {model.name: place for place, model in enumerate(criteria.models)}
    tested = scored[places[final[0].name]].predictions if final else None
    return replace(
        result,
        sample_size=sample_size(dataset, summary, auc),
        sets=PredictionSets.of(tested, dataset.groups) if tested else None,
        label_issues=label_issues(entries, verdict),
    )
