"""The page's tables about one data set's models."""

from collections.abc import Sequence
from math import isnan

import numpy as np

from samefold.drawing.blocks import Block, Cell, Paragraph, Rows, Table, Tone
from samefold.drawing.numbers import (
    NONE,
    capitalised,
    number,
    p_value,
    score,
    seconds,
    sentences,
    span,
)
from samefold.drawing.palette import Styles, model_cell, titles_in
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.inference.headline import tie_sentence
from samefold.evaluation.inference.verdict import Standing
from samefold.evaluation.results import DatasetResult, ModelResult
from samefold.evaluation.tables import choices
from samefold.evaluation.thresholds import RATES as DEMANDS
from samefold.messages import listing, percent, quoted
from samefold.report import advice
from samefold.report.cohort_blocks import estimate_cell, value_cell
from samefold.report.decisions import threshold_sentence, thresholds_of
from samefold.report.section_view import SectionView

BESIDE_THE_RANKING = ("accuracy", "balanced_accuracy", "auc", "f1", "mcc")
RATES = ("tpr", "tnr", "fpr", "fnr", "ppv", "npv", "fdr", "for")
ABBREVIATED = RATES[2:]
MOST_LISTED_FOLDS = 30
MOST_LISTED_CLASSES = 50
TITLES = {"sensitivity": "Sensitivity", "specificity": "Specificity", "ppv": "PPV", "npv": "NPV"}
OF_A_CLASS = {DEMANDS[name]: title for name, title in TITLES.items()} | {"f1": "F1", "auc": "AUC"}


def ranked_table(result: DatasetResult, styles: Styles) -> Table:
    metric, method = result.verdict.metric, result.summary.resampling.method
    others = [name for name in BESIDE_THE_RANKING if name != metric][:4]
    if metric != "log_loss":  # The recommendation rests on it too.
        others = ["log_loss", *others[:3]]
    has_spread = method != "leave_one_out" and len(result.models[0].fits) > 1
    rows: list[list[Cell | str]] = []
    for model, standing in result.ranked():
        style, spread = styles[model.name], model.spread(metric)
        name = f"{standing.rank}. {style.title}" if standing else style.title
        tone: Tone = "marked" if standing and standing.tied_with_best else ""
        value = score(model.value(metric)) + f" ± {score(spread)}" * (
            has_spread and not isnan(spread)
        )
        rows.append(
            [
                Cell(name, _standing(result, model, standing), tone, style.colour, model.name),
                value,
                estimate_cell(model, metric).below or NONE,
                *(value_cell(model.overall(other), None) for other in (*others, "train_accuracy")),
                seconds(model.value("fit_seconds")),
            ]
        )
    header = ["Model", _title(metric), "95% interval", *map(_title, others)]
    caption = sentences(
        "Shaded rows are tied with the best.",
        has_spread and "The number after ± is the standard deviation over the folds.",
        method == "leave_one_out"
        and "The AUC pools all folds, which puts a weak model's too low: whatever is left out "
        "makes its own class rarer in training.",
        _subject(result),
        threshold_sentence(result, titles_in(styles)),
    )
    return Table([*header, "Training accuracy", "Fit time"], rows, caption)


def _standing(result: DatasetResult, model: ModelResult, standing: Standing | None) -> str:
    if standing is None:
        return f"not ranked: {model.overall(result.verdict.metric).note}"
    return "recommended" * (model.name == result.verdict.recommended)


def _subject(result: DatasetResult) -> str:
    summary = result.summary
    if summary.positive is None:
        return "Rates, F1 and AUC are means over the classes."
    positive = quoted(summary.classes[summary.positive])
    return f"Rates and F1 are those of the positive class, {positive}."


def _title(metric: str) -> str:
    return metric.upper() if metric in ABBREVIATED else capitalised(METRICS[metric].title)


def differences(view: SectionView) -> list[Block]:
    verdict, styles = view.result.verdict, view.styles
    if len(verdict.standings) < 2:
        return []
    rows: Rows = [
        [
            model_cell(item.name, styles),
            score(item.difference),
            span(item.difference_low, item.difference_high),
            p_value(item.p_value),
            *(
                NONE if isnan(p) else percent(p)
                for p in (item.p_better, item.p_equivalent, item.p_worse)
            ),
            f"{item.rows_needed:,}" if item.rows_needed else NONE,
        ]
        for item in verdict.standings[1:]
    ]
    caption = (
        f"Each model's {METRICS[verdict.metric].title} minus that of "
        f"{verdict.standings[0].title}, paired on the same test rows. Intervals and p-values "
        "allow for the number of comparisons. Better, Equivalent and Worse are the probabilities "
        f"that the model is truly more than {number(verdict.margin)} better than the best, within "
        "that distance of it, or more than that worse."
    )
    header = [
        "Model",
        "Difference",
        "95% interval",
        "Adjusted p-value",
        "Better",
        "Equivalent",
        "Worse",
    ]
    if any(item.rows_needed for item in verdict.standings):
        header.append("Sample size needed")
        caption += (
            " For a tied model, the last column estimates the rows that it would take to detect "
            f"its difference (at least {number(verdict.margin)}) with a power of 80%."
        )
    table = Table(header, [row[: len(header)] for row in rows], caption)
    return [Paragraph(tie), table] if (tie := tie_sentence(verdict)) else [table]


def metrics(view: SectionView) -> list[Table]:
    result, styles = view.result, view.styles
    losses = ("f1", "mcc", "auc", "average_precision", "log_loss", "brier")
    averaged = [
        f"{name}_{how}" for name in ("tpr", "ppv", "f1", "auc") for how in ("macro", "micro")
    ]
    spelled = "; ".join(f"{name.upper()}: {METRICS[name].title}" for name in ABBREVIATED)
    threshold = threshold_sentence(result, titles_in(styles))
    captions = {
        RATES: f"{spelled}. {_subject(result)} {threshold}",
        losses: "F1 and MCC are those at the same thresholds.",
        tuple(averaged): "A macro average weighs all classes the same, and a micro one all rows. "
        "The thresholds are again the same.",
    }
    return [_metrics_table(result, styles, *item) for item in captions.items() if result.complete]


def _metrics_table(
    result: DatasetResult, styles: Styles, metrics: Sequence[str], caption: str
) -> Table:
    models = result.complete
    rows = [
        [model_cell(model.name, styles), *(estimate_cell(model, name) for name in metrics)]
        for model in models
    ]
    absent = [
        model.overall(name) for model in models for name in metrics if isnan(model.value(name))
    ]
    reasons = dict.fromkeys(f"{item.note}".removeprefix("undefined: ") for item in absent)
    if reasons:
        caption += f" A dash means that {', or '.join(reasons)}."
    return Table(["Model", *map(_title, metrics)], rows, caption.strip())


def classes_table(result: DatasetResult, model: ModelResult, styles: Styles) -> Table:
    values = {(item.metric, item.of_class): item for item in model.values}
    cells = {key: value_cell(item, model.interval(item)) for key, item in values.items()}
    summary = result.summary
    codes = range(len(summary.classes))
    hardest = np.argsort([values["f1", code].value for code in codes], kind="stable")
    rows: Rows = [
        [
            summary.classes[code],
            f"{summary.tested_counts[code]:,}",
            *(cells[metric, code] for metric in OF_A_CLASS),
        ]
        for code in sorted(hardest[:MOST_LISTED_CLASSES])
    ]
    caption = sentences(
        len(rows) < len(codes) and f"The {len(rows)} classes with the lowest F1, of {len(codes)}.",
        threshold_sentence(result, titles_in(styles), [model]),
    )
    return Table(["By class", "Tested rows", *OF_A_CLASS.values()], rows, caption)


def tuning(view: SectionView) -> list[Table]:
    tables = (_tuning_table(model, view.styles, view.in_python) for model in view.result.models)
    return [table for table in tables if table]


def _tuning_table(model: ModelResult, styles: Styles, in_python: bool) -> Table | None:
    # A threshold that no search chose is stated with the rates.
    if not any(fit.chosen or fit.weights or fit.threshold_source == "rate" for fit in model.fits):
        return None
    fits = [fit for fit in model.fits if fit.chosen or fit.weights or fit.threshold is not None]
    titles = titles_in(styles)
    chosen = [
        {f"Weight of {titles.get(name, name)}": f"{item:.2f}" for name, item in fit.weights.items()}
        | choices(fit.chosen, None if fit.threshold is None else float(f"{fit.threshold:.3g}"))
        for fit in fits[:MOST_LISTED_FOLDS]
    ]
    names = list(dict.fromkeys(name for of_fold in chosen for name in of_fold))
    is_repeated = fits[-1].repeat > 0
    rows: Rows = [
        [
            f"{fit.fold}" + f" of repeat {fit.repeat}" * is_repeated,
            *(of_fold.get(name, NONE) for name in names),
        ]
        for fit, of_fold in zip(fits, chosen, strict=False)
    ]
    caption = "Chosen inside each training fold, without its test rows."
    if len(fits) > MOST_LISTED_FOLDS:
        caption += f" {advice.table('tuning', in_python)} has all {len(fits):,} folds."
    return Table([f"{styles[model.name].title}, in fold", *names], rows, caption)


def operating_point(view: SectionView) -> list[Block]:
    result, styles = view.result, view.styles
    models = [
        model for model in result.complete if any(fit.threshold is not None for fit in model.fits)
    ]
    point = result.operating_point
    if result.summary.positive is None or not models:
        return []
    text = threshold_sentence(result, titles_in(styles), models)
    if point and point.threshold is None:
        rate, least = point.demand
        short = [
            styles[model.name].title for model in models if not model.value(DEMANDS[rate]) >= least
        ]
        outcome = f"{listing(short)} fell short of it" if short else "every model reached it"
        text = (
            f"{TITLES[rate]} of at least {least:g} was asked for, with "
            f"{quoted(result.summary.classes[result.summary.positive])} as the positive class. "
            f"Each threshold was chosen inside the training fold, and on the test rows {outcome}."
        )
    text += " All counts and rates of this data set are those at these thresholds."
    rows: Rows = [
        [
            model_cell(model.name, styles),
            *(estimate_cell(model, DEMANDS[name]) for name in TITLES),
            thresholds_of(model.fits),
        ]
        for model in models
    ]
    header = ["Model", *TITLES.values(), "Threshold"]
    return [Paragraph(text), Table(header, rows, "Each rate has its 95% interval below it.")]
