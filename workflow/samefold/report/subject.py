"""The model that a data set's section is about, and the switch to the others."""

from collections.abc import Callable, Sequence

from samefold.drawing.blocks import Leaf, Option, Switch
from samefold.drawing.palette import Styles
from samefold.evaluation.results import DatasetResult, ModelResult


def complete_models(result: DatasetResult) -> list[ModelResult]:
    """The best first."""
    return [model for model, _ in result.ranked() if model.is_complete]


def subject_of(result: DatasetResult) -> ModelResult:
    """The recommended model, or else the one that comes nearest to it."""
    return min(complete_models(result), key=lambda model: model.name != result.final_model(None))


def model_switch(
    result: DatasetResult, styles: Styles, blocks_of: Callable[[ModelResult], Sequence[Leaf]]
) -> list[Switch]:
    """It opens on the subject. A model without blocks is not offered."""
    options = [
        Option(model.name, styles[model.name].title, styles[model.name].colour, blocks)
        for model in complete_models(result)
        if (blocks := blocks_of(model))
    ]
    if not options:
        return []
    subject = subject_of(result).name
    return [Switch(options, min(options, key=lambda option: option.model != subject).model)]
