"""The part on centres: each one's scores when it was left out, and what to expect in a new one."""

from collections.abc import Mapping
from functools import partial
from math import isnan

from samefold.drawing.blocks import Block, Cell, Leaf, Paragraph, Rows, Table
from samefold.drawing.numbers import NONE, decimals, score, sentences, span
from samefold.drawing.palette import model_cell, titles_in
from samefold.evaluation.centres import LEAST_OF_A_CLASS, POOLED, Centres
from samefold.evaluation.inference.bounds import Interval
from samefold.evaluation.meta_analysis import Pooled
from samefold.evaluation.metrics import Value
from samefold.evaluation.results import DatasetResult, ModelResult
from samefold.evaluation.subgroups import RATIO
from samefold.messages import counted, quoted
from samefold.report import advice
from samefold.report.cohort_blocks import title_of, value_cell
from samefold.report.section_view import SectionView

MOST_LISTED = 50
MEAN, NEW = "Mean of the centres", "Range for a new centre"
FEW = 10


def blocks(view: SectionView) -> list[Block]:
    models = [model for model in view.learners if model.centres]
    if not models:
        return []
    named = view.config.final_model_of(view.spec)
    lead = centres_sentence(view.result, named, titles_in(view.styles))
    about = sentences(
        "Each centre was tested by models that were fitted without it. The mean is a "
        "random-effects summary, and the range is where the true score of a new centre like "
        "these should lie, 95 times in 100.",
        view.result.summary.centres < FEW and "With so few centres, that range is rough.",
        view.result.summary.positive is not None
        and "A centre's intercept and slope enter the summary if its size leads one to expect "
        f"{LEAST_OF_A_CLASS} rows of each class.",
    )
    each = view.switch(lambda model, _: _of_model(view, model))
    return [
        *[Paragraph(lead)] * bool(lead),
        Paragraph(about, "muted"),
        *each,
        *_of_all(view, models),
    ]


def centres_sentence(result: DatasetResult, named: str | None, titles: Mapping[str, str]) -> str:
    """About the final model, given `final_model`."""
    final = next((x for x in result.models if x.name == result.final_model(named)), None)
    if final is None or final.centres is None:
        return ""
    if (found := final.centres.pooled.get("auc")) is None:
        return "Fewer than two centres have an AUC, so nothing can be said of a new one."
    mean = (
        f"Over {counted(found.centres, 'centre')} that it had not trained on, the random-effects "
        f"mean AUC of {titles[final.name]} is {score(found.value)} (95% interval "
        f"{span(found.ci_low, found.ci_high)})."
    )
    if isnan(found.new_low):
        return f"{mean} The range for a new centre takes at least three."
    ratio = final.centres.pooled.get(RATIO)
    calibration = ratio and not isnan(ratio.new_low) and _range(ratio, RATIO)
    events = f", and {calibration} times as many events as predicted" if calibration else ""
    return f"{mean} In a new centre, expect an AUC of {_range(found, 'auc')}{events}."


def methods_sentences(result: DatasetResult) -> str:
    return any(model.centres and model.centres.pooled for model in result.models) * (
        "For internal-external validation (Steyerberg and Harrell, 2016), the centres' scores "
        "were pooled by random-effects meta-analysis: the AUC as log odds and the ratio of "
        "observed to expected as a logarithm, with Paule and Mandel's variance between centres "
        "and t intervals. The 95% prediction intervals are Bayesian, with flat priors on the mean "
        "and on the standard deviation between centres (Gelman et al., 2013). For the ranking, "
        "each fold's AUC weighed n1 n0 / (n1 + n0), for its rows of the two classes."
    )


def _range(found: Pooled, metric: str) -> str:
    return span(
        found.new_low, found.new_high, score if metric == "auc" else partial(decimals, places=2)
    )


def _mean(centres: Centres, metric: str) -> Cell:
    if (found := centres.pooled.get(metric)) is None:
        return Cell(NONE)
    return value_cell(Value(metric, found.value), Interval(found.ci_low, found.ci_high))


def _new(centres: Centres, metric: str) -> str:
    return _range(centres.pooled[metric], metric) if metric in centres.pooled else NONE


def _of_model(view: SectionView, model: ModelResult) -> list[Leaf]:
    if (centres := model.centres) is None:
        return []
    classes, positive = view.result.summary.classes, view.result.summary.positive
    metrics = [name for name in POOLED if any(not isnan(x.value(name)) for x in centres.each)]
    events = [] if positive is None else [positive]
    largest = sorted(centres.each, key=lambda centre: -centre.rows)[:MOST_LISTED]
    rows: list[list[Cell | str]] = [
        [
            centre.level,
            f"{centre.rows:,}",
            *(f"{centre.counts[code]:,}" for code in events),
            *(value_cell(centre.item(name), centre.intervals.get(name)) for name in metrics),
        ]
        for centre in centres.each
        if centre in largest
    ]
    blank = [""] * (1 + len(events))
    rows.append([Cell(MEAN, tone="marked"), *blank, *(_mean(centres, name) for name in metrics)])
    rows.append([Cell(NEW, tone="marked"), *blank, *(_new(centres, name) for name in metrics)])
    caption = sentences(
        "Scores in each centre, with 95% intervals.",
        any(isnan(centre.value(name)) for centre in largest for name in metrics)
        and "A dash means that a centre has too few rows of a class for that score"
        + (", or none that is followed to the horizon." if view.result.summary.censored else "."),
        len(largest) < len(centres.each) and f"These are the {len(largest)} largest centres.",
        f"{advice.table('centres', view.in_python)} has every model.",
    )
    header = [
        "Centre",
        "Rows",
        *(quoted(classes[code]) for code in events),
        *map(title_of, metrics),
    ]
    return [Table(header, rows, caption)]


def _of_all(view: SectionView, models: list[ModelResult]) -> list[Table]:
    found = {model.name: model.centres for model in models if model.centres}
    shown = [name for name in ("auc", RATIO) if any(name in x.pooled for x in found.values())]
    rows: Rows = [
        [
            model_cell(name, view.styles),
            *(x for at in shown for x in (_mean(own, at), _new(own, at))),
        ]
        for name, own in found.items()
    ]
    header = ["Model", *(text for name in shown for text in (title_of(name), "In a new centre"))]
    caption = (
        "Each model's mean over the centres, with its 95% interval, and the range for a new one."
    )
    return [Table(header, rows, caption)] if shown else []
