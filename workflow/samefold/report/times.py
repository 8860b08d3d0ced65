"""How long the comparison's own fits took."""

from collections import ChainMap
from collections.abc import Sequence
from math import log

from samefold.drawing.blocks import Block, Cell, Paragraph, Table
from samefold.drawing.numbers import NONE, seconds, sentences
from samefold.drawing.palette import Styles, model_cell
from samefold.drawing.speed import fastest_and_slowest
from samefold.report.section_view import SectionView

TIMING_STUDY = "timing"
MEASURES = {"fit_seconds": "to fit", "predict_seconds": "to classify the test rows"}
HOW = (
    "Each time is that of one fold on one core, with preprocessing and tuning, while other jobs "
    "ran."
)
MOST_DESCRIBED = 3
Times = dict[str, float]


def overview(views: Sequence[SectionView]) -> list[Block]:
    """For a page without the timing study, which measures speed undisturbed."""
    styles = views[0].styles
    if len(views) == 1:
        columns = _of_dataset(views[0])
        measured = zip(MEASURES.values(), columns.values(), strict=True)
        texts = [_extremes(times, styles, what) for what, times in measured if times]
    else:
        columns = {view.spec.name: _times(view, "fit_seconds") for view in views}
        texts = [
            f"{name}: {_extremes(times, styles, 'to fit')}"
            for name, times in list(columns.items())[:MOST_DESCRIBED]
            if times
        ]
    tables = _table(columns, styles, sentences(len(views) > 1 and "The time to fit.", HOW))
    has_score = any(model.score for model in views[0].config.models)
    texts.append(f"The baseline {'and existing scores are' if has_score else 'is'} left out.")
    return [Paragraph(sentences(*texts)), *tables] if tables else []


def blocks(view: SectionView) -> list[Block]:
    """These name no winner, as the overview does that."""
    if TIMING_STUDY in view.anchors:
        caption = f"{HOW} Small differences mean little: the overview times each model alone."
        return [*_table(_of_dataset(view), view.styles, caption)]
    return [*_table(_of_dataset(view), view.styles, HOW)] if len(view.config.datasets) > 1 else []


def _of_dataset(view: SectionView) -> dict[str, Times]:
    return {f"Time {what}": _times(view, name) for name, what in MEASURES.items()}


def _times(view: SectionView, measure: str) -> Times:
    """Neither the baseline nor an existing score learns from the features."""
    idle = {spec.name for spec in view.config.models if spec.kind == "baseline" or spec.score}
    return {
        model.name: model.value(measure)
        for model in view.result.complete
        if model.name not in idle and model.value(measure) > 0
    }


def _extremes(times: Times, styles: Styles, what: str) -> str:
    return fastest_and_slowest({styles[name].title: time for name, time in times.items()}, what)


def _table(columns: dict[str, Times], styles: Styles, caption: str) -> list[Table]:
    every = [time for times in columns.values() for time in times.values()]
    if not every:
        return []
    least, ratio = min(every), max(every) / min(every)

    def cell(time: float | None) -> Cell:
        if time is None:
            return Cell(NONE)
        share = log(time / least) / log(max(ratio, 10))
        return Cell(seconds(time), bar=(0, share, share))

    firsts = ChainMap(*columns.values())
    rows = [
        [model_cell(name, styles), *(cell(times.get(name)) for times in columns.values())]
        for name in sorted(firsts, key=firsts.__getitem__)
    ]
    return [Table(["Model", *columns], rows, f"{caption} The bars' scale is logarithmic.")]
