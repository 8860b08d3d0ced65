"""For each model with `select`, how steadily the training folds chose the same features."""

from collections.abc import Iterator

from samefold.drawing.blocks import Block, Heading, Paragraph, Table
from samefold.evaluation.results import ModelResult
from samefold.evaluation.selection_counts import selection_rows
from samefold.messages import counted
from samefold.report.section_view import SectionView

MOST_SHOWN = 25


def blocks(view: SectionView) -> list[Block]:
    return [block for model, _ in view.result.ranked() for block in _of_model(view, model)]


def _of_model(view: SectionView, model: ModelResult) -> Iterator[Block]:
    if not (rows := list(selection_rows(view.result, model))):
        return
    folds, steady = rows[0]["folds"], sum(row["share"] == 1 for row in rows)
    saved = view.final.selected if view.final.model == model.name else ()
    yield Heading(view.styles[model.name].title)
    if folds == 1:
        yield Paragraph("With one training fold, nothing shows how steady this choice is.")
    else:
        yield Paragraph(
            f"{counted(folds, 'training fold')} chose {counted(len(rows), 'feature')} in all, and "
            f"{steady or 'none'} of them every time. The folds share most of their rows, so even "
            "a feature that is noise can be chosen often."
        )
    chosen = {row["column"]: row["chosen"] for row in rows}
    # The saved model chose on all rows, and may hold a feature that no fold chose.
    names = list(chosen | {name: chosen.get(name, 0) for name in saved})
    cells = [
        [name, f"{chosen.get(name, 0)} of {folds}", "yes" if name in saved else "no"]
        for name in names[:MOST_SHOWN]
    ]
    header = ["Feature", "Folds that chose it", "In the final model"][: 3 if saved else 2]
    caption = f"The first {MOST_SHOWN} of {len(names):,}. The table 'selection' has every count."
    yield Table(header, [row[: len(header)] for row in cells], caption * (len(names) > MOST_SHOWN))
