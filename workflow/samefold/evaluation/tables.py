"""The public tables, as frames. docs/outputs.md describes their columns."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from math import isnan
from typing import Any

import pandas as pd

from samefold.arrays import Ints
from samefold.datasets.summary import strata_of
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.characteristics import Characteristic
from samefold.evaluation.flow import flow_of
from samefold.evaluation.gains import SHARES
from samefold.evaluation.importance import Importance
from samefold.evaluation.inference.ranks import Ranks, across_datasets
from samefold.evaluation.inference.verdict import both_ways
from samefold.evaluation.net_benefit import Band, DecisionCurve
from samefold.evaluation.predictions_table import PredictionsOf, predictions_parts
from samefold.evaluation.results import DatasetResult, FinalModel, Fit, ModelResult
from samefold.evaluation.selection_counts import selection_rows
from samefold.evaluation.thresholds import threshold_table

TEXT, NUMBER, COUNT, FLAG = "str", "float64", "Int64", "boolean"
OF_MODEL = {"dataset": TEXT, "model": TEXT}
OF_FOLD = {**OF_MODEL, "repeat": COUNT, "fold": COUNT}
COMPARED = ("p_value", "value", "difference", "difference_low", "difference_high")
CHANCES = ("p_better", "p_equivalent", "p_worse")
CORRECTED = ("corrected_value", "corrected_low", "corrected_high")
ESTIMATE = ("value", "ci_low", "ci_high")
OVER_ALL = ("over_all", "over_all_low", "over_all_high")
RATES = ("threshold", "tp", "fp", "fn", "tn", "sensitivity", "specificity", "ppv", "npv")
COLUMNS = {
    "metrics": {
        **{**OF_MODEL, "metric": TEXT, "class": TEXT, "value": NUMBER},
        **{"ci_low": NUMBER, "ci_high": NUMBER, "note": TEXT, "fold_sd": NUMBER},
    },
    "folds": {**OF_FOLD, "metric": TEXT, "value": NUMBER, "note": TEXT},
    "confusion": {
        **OF_MODEL,
        "actual": TEXT,
        "predicted": TEXT,
        "count": COUNT,
        "weighted_count": NUMBER,
    },
    "failures": {**OF_FOLD, "reason": TEXT},
    "columns": {
        **{"dataset": TEXT, "column": TEXT, "role": TEXT, "missing": COUNT},
        **{"note": TEXT, "label": TEXT, "made_of": TEXT},
    },
    "checks": dict.fromkeys(("dataset", "check", "status", "column", "message"), TEXT),
    "verdict": {
        **{**OF_MODEL, "rank": COUNT, "tied_with_best": FLAG},
        **dict.fromkeys((*COMPARED, *CHANCES, *CORRECTED), NUMBER),
        **{"metric": TEXT, "recommended": FLAG, "note": TEXT, "objection": TEXT},
        "rows_to_settle": COUNT,
        **dict.fromkeys(("expected_value", "expected_low", "expected_high"), NUMBER),
    },
    "pairs": {
        **{**OF_MODEL, "other": TEXT, "metric": TEXT},
        **dict.fromkeys(("difference", "ci_low", "ci_high", "p_value", "p_adjusted"), NUMBER),
    },
    "selection": {**OF_MODEL, "column": TEXT, "chosen": COUNT, "folds": COUNT, "share": NUMBER},
    "tuning": {**OF_FOLD, "parameter": TEXT, "value": TEXT},
    "thresholds": {**OF_MODEL, **dict.fromkeys(RATES, NUMBER)},
    "race": {
        **{**OF_MODEL, "rows": COUNT, "tested_rows": COUNT, "metric": TEXT},
        **{**dict.fromkeys(ESTIMATE, NUMBER), "leader": TEXT, "left": FLAG},
    },
    "ranks": {"model": TEXT, "mean_rank": NUMBER},
    "external": {
        **{"dataset": TEXT, "cohort": TEXT, "model": TEXT, "metric": TEXT, "class": TEXT},
        **{**dict.fromkeys(ESTIMATE, NUMBER), "note": TEXT},
    },
    "net_benefit": OF_MODEL | dict.fromkeys(("threshold", *ESTIMATE, *OVER_ALL), NUMBER),
    "subgroups": {
        **{**OF_MODEL, "column": TEXT, "level": TEXT, "rows": COUNT, "groups": COUNT},
        **{"metric": TEXT, **dict.fromkeys((*ESTIMATE, "others", "p_value"), NUMBER), "note": TEXT},
    },
    "characteristics": {
        **dict.fromkeys(("dataset", "column", "level", "class", "statistic"), TEXT),
        "value": NUMBER,
    },
    "external_characteristics": {
        **dict.fromkeys(("dataset", "cohort", "column", "level", "class", "statistic"), TEXT),
        "value": NUMBER,
    },
    "centres": {
        **{**OF_MODEL, "centre": TEXT, "rows": COUNT, "metric": TEXT},
        **{**dict.fromkeys(ESTIMATE, NUMBER), "note": TEXT},
    },
    "centre_summary": {
        **{**OF_MODEL, "metric": TEXT, "centres": COUNT},
        **dict.fromkeys((*ESTIMATE, "new_low", "new_high", "tau"), NUMBER),
    },
    "risk_groups": {
        **{"dataset": TEXT, "cohort": TEXT, "model": TEXT, "group": COUNT, "rows": COUNT},
        **dict.fromkeys(("predicted", "observed", "ci_low", "ci_high"), NUMBER),
    },
    "sample_size": {
        **{"dataset": TEXT, "assumed": TEXT, "r_squared": NUMBER},
        **dict.fromkeys(("parameters", "rows", "events", "rows_needed"), COUNT),
    },
    "gains": OF_MODEL | dict.fromkeys(("share", "captured", "lift", "ci_low", "ci_high"), NUMBER),
    "label_issues": {
        **{"dataset": TEXT, "row": COUNT, "id": TEXT, "actual": TEXT, "suggested": TEXT},
        "probability": NUMBER,
    },
    "effects": {**OF_MODEL, "column": TEXT, "at": TEXT, "class": TEXT, "probability": NUMBER},
    "final_importance": {
        **{**OF_MODEL, "column": TEXT, "metric": TEXT},
        **dict.fromkeys(("importance", "ci_low", "ci_high"), NUMBER),
    },
    "flow": {
        **dict.fromkeys(("dataset", "cohort", "step", "reason"), TEXT),
        **{"rows": COUNT, "groups": COUNT},
    },
}
Row = dict[Any, Any]


def published_tables(
    results: Sequence[DatasetResult],
    rows: Mapping[str, Ints],
    predictions_of: PredictionsOf,
    carried: Mapping[str, pd.DataFrame] | None = None,
) -> dict[str, Iterable[pd.DataFrame]]:
    """Each table in parts. `rows` and `carried` have those fields of each `Dataset`.

    The predictions are fetched only as their parts are needed, one model's at a time.
    """

    def of_datasets(make: Callable[[DatasetResult], Iterable[Row]]) -> Iterator[Row]:
        return ({"dataset": item.summary.name, **row} for item in results for row in make(item))

    def of_models(make: Callable[[DatasetResult, ModelResult], Iterable[Row]]) -> Iterator[Row]:
        return of_datasets(
            lambda item: (
                {"model": one.name, **row} for one in item.models for row in make(item, one)
            )
        )

    ranks = ranks_across(results)
    mean_ranks = ranks.mean_ranks.items() if ranks else ()
    tables = {
        "columns": of_datasets(_columns),
        "checks": of_datasets(lambda result: map(asdict, result.checks)),
        "verdict": of_datasets(_verdict),
        "pairs": of_datasets(_pairs),
        "race": of_datasets(_race),
        "metrics": of_models(_metrics),
        "folds": of_models(_folds),
        "confusion": of_models(_confusion),
        "failures": of_models(_failures),
        "tuning": of_models(_tuning),
        "selection": of_models(selection_rows),
        "thresholds": of_models(partial(_thresholds, predictions_of)),
        "net_benefit": of_datasets(lambda result: net_benefit_rows(result.models)),
        "subgroups": of_models(lambda _, model: subgroup_rows(model)),
        "characteristics": of_datasets(_characteristics),
        "external_characteristics": of_datasets(_external_characteristics),
        "centres": of_models(_centres),
        "centre_summary": of_models(_centre_summary),
        "risk_groups": of_datasets(_risk_groups),
        "sample_size": of_datasets(_sample_size),
        "gains": of_models(lambda _, model: _gains(model)),
        "label_issues": of_datasets(partial(_label_issues, rows, carried or {})),
        "flow": of_datasets(lambda result: map(vars, flow_of(result))),
        "external": of_datasets(_external),
        "ranks": ({"model": model, "mean_rank": rank} for model, rank in mean_ranks),
    }
    whole = {name: [typed(name, of_table)] for name, of_table in tables.items()}
    return {**whole, "predictions": predictions_parts(results, rows, predictions_of, carried or {})}


def final_tables(
    results: Sequence[DatasetResult], finals: Sequence[FinalModel], found: Sequence[Importance]
) -> dict[str, pd.DataFrame]:
    """Those that need the final model, and so come with the report."""
    effects, losses = list[Row](), list[Row]()
    for result, final, importance in zip(results, finals, found, strict=True):
        names = {"dataset": final.dataset, "model": final.model}
        effects += [
            {**names, "column": effect.column, "at": at, "class": label, "probability": probability}
            for effect in final.effects
            for at, by_class in zip(effect.at, effect.probabilities, strict=True)
            for label, probability in zip(result.summary.classes, by_class, strict=True)
        ]
        losses += [
            {**names, "column": column, "metric": importance.metric, "importance": loss.value}
            | {"ci_low": loss.low, "ci_high": loss.high}
            for column, loss in importance.losses.items()
        ]
    tables = {"effects": effects, "final_importance": losses}
    return {name: typed(name, rows) for name, rows in tables.items()}


def typed(name: str, rows: Iterable[Row]) -> pd.DataFrame:
    """A table has the same columns and types whether or not it has rows."""
    listed = list(rows)
    columns = {
        column: pd.array([row.get(column) for row in listed], dtype=kind)  # type: ignore[call-overload]
        for column, kind in COLUMNS[name].items()
    }
    return pd.DataFrame(columns, copy=False)


def ranks_across(results: Sequence[DatasetResult], by: str = "name") -> Ranks | None:
    """`by` is what the models are called in the answer: their `name` or their `title`."""
    values = {
        result.summary.name: {getattr(item, by): item.value for item in result.verdict.standings}
        for result in results
    }
    tables = {result.summary.name: result.summary.digest for result in results}
    return across_datasets(values, METRICS[results[0].verdict.metric].higher_is_better, tables)


def _columns(result: DatasetResult) -> Iterator[Row]:
    return ({"column": column.name, **asdict(column)} for column in result.summary.columns)


def _thresholds(
    predictions_of: PredictionsOf, result: DatasetResult, model: ModelResult
) -> Iterator[Row]:
    if model.is_complete and result.summary.positive is not None:
        table = threshold_table(predictions_of(result.summary.name, model.name).known())
        rows = [] if table is None else table[list(RATES)].to_numpy().tolist()
        yield from (dict(zip(RATES, row, strict=True)) for row in rows)


def _gains(model: ModelResult) -> Iterator[Row]:
    for share, captured in zip(SHARES.tolist(), model.captured, strict=False):
        interval = model.captured_intervals.get(round(100 * share))
        row = {"share": share, "captured": captured, "lift": captured / share}
        yield row | ({"ci_low": interval.low, "ci_high": interval.high} if interval else {})


def _label_issues(
    rows: Mapping[str, Ints], carried: Mapping[str, pd.DataFrame], result: DatasetResult
) -> Iterator[Row]:
    name, classes, found = result.summary.name, result.summary.classes, result.label_issues
    ids = carried[name]["id"].array if "id" in carried.get(name, ()) else None
    for place, position in enumerate(found.positions if found else ()):
        assert found is not None
        yield {
            "row": rows[name][position],
            "id": None if ids is None else ids[position],
            "actual": classes[found.actual[place]],
            "suggested": classes[found.suggested[place]],
            "probability": found.probability[place],
        }


def net_benefit_rows(models: Sequence[ModelResult]) -> Iterator[Row]:
    curves = {model.name: model.decision_curve for model in models if model.decision_curve}
    lines: list[tuple[str, DecisionCurve, tuple[Band, ...]]]
    lines = [(name, curve, (curve.model, curve.over_all)) for name, curve in curves.items()]
    for curve in list(curves.values())[:1]:
        nothing = Band(*[[0.0] * len(curve.thresholds)] * 3)
        lines += [("treat_all", curve, (curve.treat_all,)), ("treat_none", curve, (nothing,))]
    for name, curve, bands in lines:
        columns = (column for band in bands for column in (band.value, band.low, band.high))
        for threshold, *cells in zip(curve.thresholds, *columns, strict=True):
            named = zip((*ESTIMATE, *OVER_ALL), cells, strict=False)
            yield {"model": name, "threshold": threshold, **dict(named)}


def subgroup_rows(model: ModelResult) -> Iterator[Row]:
    for subgroup in model.subgroups:
        sizes = {name: getattr(subgroup, name) for name in ("column", "level", "rows", "groups")}
        for item in subgroup.values:
            note = "; ".join(filter(None, [subgroup.too_small, item.note])) or None
            row: Row = {**sizes, "metric": item.metric, "value": item.value, "note": note}
            if interval := subgroup.intervals.get(item.metric):
                row |= {"ci_low": interval.low, "ci_high": interval.high}
            yield row | (vars(gap) if (gap := subgroup.gaps.get(item.metric)) else {})


def _characteristics(result: DatasetResult) -> Iterator[Row]:
    summary = result.summary
    return _by_class(result.characteristics, strata_of(summary.classes, summary.weighing))


def _external_characteristics(result: DatasetResult) -> Iterator[Row]:
    for about in (cohort.about for cohort in result.external):
        rows = _by_class(about.characteristics, strata_of(about.classes, about.size.weighing))
        yield from ({"cohort": about.name, **row} for row in rows)


def _centres(result: DatasetResult, model: ModelResult) -> Iterator[Row]:
    for centre in model.centres.each if model.centres else ():
        for item in centre.values:
            row: Row = {"centre": centre.level, "rows": centre.rows, **vars(item)}
            found = centre.intervals.get(item.metric)
            yield row | ({"ci_low": found.low, "ci_high": found.high} if found else {})


def _centre_summary(result: DatasetResult, model: ModelResult) -> Iterator[Row]:
    for metric, pooled in model.centres.pooled.items() if model.centres else ():
        yield {"metric": metric, **vars(pooled)}


def risk_group_rows(model: ModelResult) -> Iterator[Row]:
    for number, group in enumerate(model.risk_groups.groups if model.risk_groups else (), 1):
        yield {"model": model.name, "group": number, **vars(group)}


def _risk_groups(result: DatasetResult) -> Iterator[Row]:
    of_cohorts = ((each.about.name, each.models) for each in result.external)
    for cohort, models in ((None, result.models), *of_cohorts):
        yield from ({"cohort": cohort, **row} for model in models for row in risk_group_rows(model))


def _sample_size(result: DatasetResult) -> Iterator[Row]:
    if size := result.sample_size:
        for assumed, needed in {"usual": size.usual, "measured": size.at_auc}.items():
            if needed:
                own = {
                    "assumed": assumed,
                    "r_squared": needed.r_squared,
                    "rows_needed": needed.rows,
                }
                yield vars(size) | own


def _by_class(characteristics: Sequence[Characteristic], strata: Sequence[str]) -> Iterator[Row]:
    classes = (*strata, None)
    for item in characteristics:
        named = {"column": item.column, "level": item.level}
        for statistic, values in item.statistics.items():
            for label, value in zip(classes, values, strict=True):
                yield {**named, "class": label, "statistic": statistic, "value": value}
        if not isnan(item.smd):
            yield {**named, "statistic": "smd", "value": item.smd}


def _verdict(result: DatasetResult) -> Iterator[Row]:
    verdict = result.verdict
    for model, standing in result.ranked():
        row: Row = {"model": model.name, "metric": verdict.metric}
        row["recommended"] = model.name == verdict.recommended
        if standing is None:
            yield row | {"tied_with_best": False, "note": model.overall(verdict.metric).note}
            continue
        row["rows_to_settle"] = standing.rows_needed
        row["objection"] = verdict.objections.get(model.name)
        if model.name == verdict.best:
            row["note"] = "the best, which the others are compared with"
            if verdict.corrected:
                row |= {f"corrected_{key}": item for key, item in asdict(verdict.corrected).items()}
        if expected := verdict.expected.get(model.name):
            row |= {f"expected_{key}": item for key, item in asdict(expected).items()}
        yield asdict(standing) | row


def _pairs(result: DatasetResult) -> Iterator[Row]:
    verdict = result.verdict
    return ({"metric": verdict.metric, **vars(pair)} for pair in both_ways(verdict.pairs))


def _race(result: DatasetResult) -> Iterator[Row]:
    for at in result.race.rounds if result.race else ():
        shared = {"rows": at.rows, "tested_rows": at.tested_rows, "metric": result.verdict.metric}
        for name, found in at.scores.items():
            estimate = {"value": found.value, "ci_low": found.low, "ci_high": found.high}
            yield {
                "model": name,
                **shared,
                **estimate,
                "leader": at.leader,
                "left": name in at.left,
            }


def metric_rows(model: ModelResult, classes: Sequence[str]) -> Iterator[Row]:
    for item in model.values:
        row: Row = {"metric": item.metric, "value": item.value, "note": item.note}
        if item.of_class is not None:
            row["class"] = classes[item.of_class]
        if interval := model.interval(item):
            row |= {"ci_low": interval.low, "ci_high": interval.high}
        yield row


def _metrics(result: DatasetResult, model: ModelResult) -> Iterator[Row]:
    has_spread = model.is_complete and result.summary.resampling.method != "leave_one_out"
    for row in metric_rows(model, result.summary.classes):
        if has_spread and "class" not in row:
            row["fold_sd"] = model.spread(row["metric"])
        yield row


def _external(result: DatasetResult) -> Iterator[Row]:
    for cohort in result.external:
        for model in cohort.models:
            for row in metric_rows(model, result.summary.classes):
                yield {"cohort": cohort.about.name, "model": model.name, **row}


def _folds(result: DatasetResult, model: ModelResult) -> Iterator[Row]:
    for metric, values in model.by_fold.items():
        overall = model.overall(metric)
        is_absent = model.is_complete and isnan(overall.value)
        reason = overall.note if is_absent else "undefined in this fold"
        for fit, value in zip(model.fits, values, strict=True):
            note = (fit.failure or reason) if isnan(value) else None
            yield _of_fold(fit, metric=metric, value=value, note=note)


def _confusion(result: DatasetResult, model: ModelResult) -> Iterator[Row]:
    classes, weighted = result.summary.classes, model.scored_confusion
    for actual, counts in enumerate(model.confusion):
        for predicted, count in enumerate(counts):
            cell = {"actual": classes[actual], "predicted": classes[predicted], "count": count}
            yield cell | {"weighted_count": weighted[actual][predicted]}


def _failures(result: DatasetResult, model: ModelResult) -> Iterator[Row]:
    return (_of_fold(fit, reason=fit.failure) for fit in model.failures)


def _tuning(result: DatasetResult, model: ModelResult) -> Iterator[Row]:
    for fit in model.fits:
        for parameter, value in choices(fit.chosen, fit.threshold).items():
            yield _of_fold(fit, parameter=parameter, value=value)
        for member, weight in fit.weights.items():
            yield _of_fold(fit, parameter=f"weight of {member}", value=json.dumps(weight))


def _of_fold(fit: Fit, **cells: object) -> Row:
    return {"repeat": fit.repeat, "fold": fit.fold, **cells}


def choices(chosen: dict[str, Any], threshold: float | None) -> dict[str, str]:
    """What a fit's inner search chose, written as in a config."""
    every = chosen if threshold is None else {**chosen, "decision_threshold": threshold}
    return {
        name: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for name, value in every.items()
    }
