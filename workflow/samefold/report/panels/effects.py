"""Which columns matter to the final model, and how its probabilities change with each."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from samefold.arrays import Floats
from samefold.datasets.units import with_unit
from samefold.drawing.axes import legend_below, new_axes
from samefold.drawing.blocks import (
    Block,
    Cell,
    Code,
    Figure,
    Gallery,
    Heading,
    Paragraph,
    Rows,
    Table,
)
from samefold.drawing.canvas import Canvas
from samefold.drawing.labels import labels
from samefold.drawing.numbers import score, sentences, span
from samefold.drawing.palette import DASHES, class_colour, class_marker
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.effects import Effect
from samefold.evaluation.importance import Importance
from samefold.evaluation.results import DatasetResult, FinalModel
from samefold.messages import counted, listing, percent, quoted
from samefold.report import advice

MOST_ROWS, MOST_FIGURES, MOST_CLASSES, MOST_NAMED = 12, 6, 5, 5
WIDTH, HEIGHT = 3.2, 2.3
NO_EFFECTS = (
    "The directions are not shown. They need a column of numbers, dates or common categories, and "
    "a model that answers made-up rows in good time."
)


def draw(
    canvas: Canvas,
    result: DatasetResult,
    final: FinalModel,
    importance: Importance,
    in_python: bool,
) -> list[Block]:
    title = canvas.title(final.model)
    if importance.failure:
        return [
            Paragraph(f"The columns of {title} could not be weighed. {importance.failure}", "muted")
        ]
    if final.failure or not importance.losses:
        return []
    blocks: list[Block] = [
        Paragraph(_finding(importance, title)),
        _table(importance, title, in_python),
    ]
    by_column = {effect.column: effect for effect in final.effects}
    leading = [
        by_column[name]
        for name, loss in importance.losses.items()
        if name in by_column and loss.value > 0
    ]
    if leading := leading[:MOST_FIGURES]:
        blocks += _gallery(canvas, result, leading, final, in_python)
    elif not final.effects:
        blocks.append(Paragraph(NO_EFFECTS, "muted"))
    how = Paragraph("For the reasons behind a single row's probability:")
    return [*blocks, how, Code(advice.reasons(final.dataset, in_python))]


def _finding(importance: Importance, title: str) -> str:
    clear = [quoted(name) for name, loss in importance.losses.items() if loss.low > 0]
    if not clear:
        return (
            f"No single column is shown to matter to {title}. The test rows may be too few, or the "
            "columns may stand in for each other."
        )
    return f"{title} is shown to rely on {listing(clear, MOST_NAMED)}."


def _table(importance: Importance, title: str, in_python: bool) -> Table:
    shown, metric = list(importance.losses.items())[:MOST_ROWS], METRICS[importance.metric].title
    least, most = min(0, *(x.low for _, x in shown)), max(0.01, *(x.high for _, x in shown))
    rows: Rows = [
        [
            name,
            Cell(score(loss.value), tone="marked" if loss.low > 0 else "", bar=(low, value, high)),
            span(loss.low, loss.high),
        ]
        for name, loss in shown
        for low, value, high in [
            [(x - least) / (most - least) for x in (loss.low, loss.value, loss.high)]
        ]
    ]
    caption = sentences(
        f"How far the {metric} falls when a column's values are shuffled among the test rows "
        "(permutation importance). A column is highlighted if its interval lies above 0. Related "
        "columns can stand in for each other, so a small number does not show that a column is "
        "useless.",
        f"Measured on {counted(importance.rows, 'test row')} in "
        f"{counted(importance.folds, 'fold')}, with {title} fitted on the other rows"
        + (f", of which it got {importance.training_rows:,}." if importance.training_rows else "."),
        len(importance.losses) < importance.columns
        and f"Of its {importance.columns:,} columns, only those most related to the class in the "
        "training rows were shuffled.",
        len(shown) < len(importance.losses)
        and f"{advice.table('final_importance', in_python)} has all {len(importance.losses)}.",
    )
    return Table(["Column", f"Loss of {metric}", "95% interval"], rows, caption)


def _gallery(
    canvas: Canvas,
    result: DatasetResult,
    effects: Sequence[Effect],
    final: FinalModel,
    in_python: bool,
) -> list[Block]:
    classes, positive = result.summary.classes, result.summary.positive
    curves = [np.array(effect.probabilities) for effect in effects]
    moves = sum(np.ptp(curve, axis=0) for curve in curves)
    codes = (
        sorted(np.argsort(-np.asarray(moves))[:MOST_CLASSES].tolist())
        if positive is None
        else [positive]
    )
    top = min(1.08 * max(curve[:, codes].max() for curve in curves), 1.03) or 1
    figures = [
        _figure(canvas, effect, curve, {code: classes[code] for code in codes}, top, final.model)
        for effect, curve in zip(effects, curves, strict=True)
    ]
    whose = "each class" if positive is None else quoted(classes[positive])
    lead = (
        f"Each figure shows how the probability of {whose} changes with one column. A point is the "
        "saved model's mean probability if all rows had that value, with their other columns as "
        "they are (partial dependence)."
    )
    caption = sentences(
        "These show what the model has learnt, and not what would happen if you changed a value.",
        1 < len(codes) < len(classes) and f"The {len(codes)} classes that change most are drawn.",
        f"The numbers are in {advice.table('effects', in_python)}.",
    )
    return [Heading("In which direction"), Paragraph(lead), Gallery(figures, "tile", caption)]


def _figure(
    canvas: Canvas,
    effect: Effect,
    curve: Floats,
    classes: dict[int, str],
    top: float,
    model: str | None,
) -> Figure:
    axes, lines = new_axes(HEIGHT, WIDTH), []
    for code in classes:
        own = code if len(classes) > 1 else 0
        style: dict[str, Any] = {"color": class_colour(own), "marker": class_marker(own)}
        if effect.places:
            lines += axes.plot(effect.places, curve[:, code], ls=DASHES[own % 3], ms=3, **style)
        else:
            lines += axes.plot(curve[:, code], range(len(curve)), ls="", **style)
    _label(axes, effect, top)
    if len(classes) > 1:
        legend_below(axes.figure, lines, labels(classes.values(), 16), 3)
    caption = in_words(effect, curve, classes)
    return canvas.finish(
        axes,
        f"effect_{effect.column}",
        effect.column,
        caption,
        f"{effect.column}: {caption}",
        model,
    )


def _label(axes: Axes, effect: Effect, top: float) -> None:
    shares = axes.yaxis if effect.places else axes.xaxis
    shares.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    shares.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:g}%"))
    shares.set_label_text("Probability")
    if not effect.places:
        axes.set(xlim=(0, top), ylim=(len(effect.at) - 0.5, -0.5))
        axes.set_yticks(range(len(effect.at)), labels(effect.at, 18))
        return
    axes.set_ylim(0, top)
    if effect.is_date or len(effect.at) == 2:
        axes.set_xticks([effect.places[0], effect.places[-1]], [_at(effect, 0), _at(effect, -1)])
        axes.margins(x=0.2)
    else:
        sign = "%" if effect.unit == "%" else None
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: with_unit(value, sign)))
        axes.set_xlabel("" if sign else with_unit(0, effect.unit)[2:])


def in_words(effect: Effect, curve: Floats, classes: dict[int, str]) -> str:
    """The lowest and the highest point, of the class that changes most."""
    code = max(classes, key=lambda code: np.ptp(curve[:, code]))
    low, high = int(curve[:, code].argmin()), int(curve[:, code].argmax())
    whose = f"The probability of {quoted(classes[code])}"
    if percent(curve[low, code]) == percent(curve[high, code]):
        return f"{whose} stays at {percent(curve[low, code])}."
    first, last = sorted((low, high)) if effect.places else (low, high)
    word = "at" if effect.places else "for"
    start, end = (f"{percent(curve[at, code])} {word} {_at(effect, at)}" for at in (first, last))
    verb = "ranges" if not effect.places else "rises" if first == low else "falls"
    among = f", among the {len(effect.at)} commonest values" * effect.is_partial
    return f"{whose} {verb} from {start} to {end}{among}."


def _at(effect: Effect, place: int) -> str:
    if not effect.places:
        return quoted(effect.at[place])
    return effect.at[place] if effect.is_date else with_unit(effect.places[place], effect.unit)
