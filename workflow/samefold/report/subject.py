"""The models of a data set's section, and the switch between them."""

from collections.abc import Callable, Sequence

from samefold.drawing.blocks import Leaf, Option, Switch
from samefold.drawing.palette import Styles
from samefold.evaluation.results import DatasetResult, ModelResult


def complete_models(result: DatasetResult) -> list[ModelResult]:
    """The best first."""
    return [model for model, _ in result.ranked() if model.is_complete]


def model_switch(
    result: DatasetResult,
    styles: Styles,
    final: str | None,
    blocks_of: Callable[[ModelResult], Sequence[Leaf]],
) -> list[Switch]:
    """It opens on the final model. A model without blocks is not offered."""
    options = [
        Option(model.name, styles[model.name].title, styles[model.name].colour, blocks)
        for model in complete_models(result)
        if (blocks := blocks_of(model))
    ]
    if not options:
        return []
    return [Switch(options, min(options, key=lambda option: option.model != final).model)]
