"""Paired differences between models that see different columns."""

from samefold.config import ModelSpec
from samefold.datasets.labels import matches
from samefold.drawing.blocks import Block, Overview, Paragraph, Rows, Table
from samefold.drawing.numbers import p_value, score, sentences, span
from samefold.drawing.palette import model_cell
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.inference.bounds import ALPHA
from samefold.evaluation.inference.verdict import Pair
from samefold.messages import counted, listing, quoted
from samefold.report import advice
from samefold.report.methods.data import features_of
from samefold.report.section_view import SectionView

MOST_IN_OVERVIEW = 4
MOST_PAIRS = 40


def blocks(view: SectionView) -> list[Block]:
    models = {model.name: model for model in view.config.models if model.kind != "baseline"}
    pairs = [
        pair
        for pair in view.result.verdict.pairs
        if {pair.model, pair.other} <= models.keys()
        and _inputs(models[pair.model]) != _inputs(models[pair.other])
    ]
    if not pairs:
        return []
    pairs.sort(key=lambda pair: _order(list(models.values()), pair))
    metric = METRICS[view.result.verdict.metric]
    caption = (
        f"The first model's {metric.title} minus the second's, on the same test rows. The "
        "interval and the p-value hold for a comparison that you planned. For one that you picked "
        "from the list, read the adjusted p-value (Holm's, over all pairs of models)."
    )
    more = f"{advice.table('pairs', view.in_python)} has every pair."
    seen: Rows = [[model_cell(name, view.styles), _in_words(item)] for name, item in models.items()]
    return [
        Overview(
            [
                Paragraph(_sentence(view, pairs[0])),
                _table(view, pairs[:MOST_IN_OVERVIEW], caption),
            ]
        ),
        *([_table(view, pairs[:MOST_PAIRS], caption)] if len(pairs) > MOST_IN_OVERVIEW else []),
        Table(["Model", "Sees"], seen, more, text_columns=2),
    ]


def _inputs(model: ModelSpec) -> tuple[object, ...]:
    return model.score_columns, frozenset(model.features), model.select


def _order(models: list[ModelSpec], pair: Pair) -> tuple[bool, bool, list[int]]:
    """One kind on other columns comes first, then a score to improve on. Results play no part."""
    places = [place for place, item in enumerate(models) if item.name in (pair.model, pair.other)]
    one, other = (models[place] for place in places)
    differs = (one.kind, one.estimator) != (other.kind, other.estimator)
    return differs, not (one.score or other.score), places


def _in_words(model: ModelSpec) -> str:
    if model.score_columns:
        return f"The existing score in {listing(map(quoted, model.score_columns))}"
    features = listing(map(quoted, model.features)) or "all features"
    if model.select:
        return f"{counted(model.select, 'feature')}, chosen in each training fold from {features}"
    return features if model.features else "All features"


def _sentence(view: SectionView, pair: Pair) -> str:
    first, second = view.styles[pair.model].title, view.styles[pair.other].title
    outcome = "is shown to be better than" if pair.p_value < ALPHA else "is tied with"
    verdict = view.result.verdict
    is_tie = {pair.model, pair.other} <= {standing.name for standing in verdict.tied}
    return sentences(
        f"Taken as one planned comparison, {first} {outcome} {second}: the difference in "
        f"{METRICS[verdict.metric].title} is {score(pair.difference)} "
        f"(95% interval {span(pair.ci_low, pair.ci_high)}).",
        _addition(view, pair),
        is_tie
        and pair.p_value < ALPHA
        and "The ranking allows for comparing many models, and counts the two as tied.",
    )


def _addition(view: SectionView, pair: Pair) -> str:
    """For two models of one kind, of which one has the other's features and more."""
    specs = {model.name: model for model in view.config.models}
    first, second = specs[pair.model], specs[pair.other]
    if first.model_copy(update={"name": second.name, "features": second.features}) != second:
        return ""
    every = [column.name for column in features_of(view.result.summary)]
    one, other = (
        {found for name in model.features for found in matches(name, every)} or set(every)
        for model in (first, second)
    )
    if not (one < other or other < one):
        return ""
    added = listing(quoted(name) for name in every if name in one ^ other)
    change = score(pair.difference if other < one else -pair.difference)
    return f"So adding {added} changes the {METRICS[view.result.verdict.metric].title} by {change}."


def _table(view: SectionView, pairs: list[Pair], caption: str) -> Table:
    rows: Rows = [
        [
            model_cell(pair.model, view.styles),
            model_cell(pair.other, view.styles),
            score(pair.difference),
            span(pair.ci_low, pair.ci_high),
            p_value(pair.p_value),
            p_value(pair.p_adjusted),
        ]
        for pair in pairs
    ]
    header = [
        "Model",
        "Against",
        "Difference",
        "95% interval",
        "p-value",
        "Adjusted over all pairs",
    ]
    return Table(header, rows, caption, text_columns=2)
