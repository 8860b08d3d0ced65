"""The settings that a panel is drawn with. Snakemake imports this, so it stays light."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Self

from samefold.config import Config, Figures, ModelSpec
from samefold.studies.task import is_demonstration


@dataclass(frozen=True)
class PanelSettings:
    models: tuple[ModelSpec, ...]
    figures: Figures
    final_models: Mapping[str, str | None]
    """`final_model` for each data set."""
    is_demonstration: bool

    @classmethod
    def of(cls, config: Config, datasets: Collection[str | None] | None = None) -> Self:
        """For a panel that shows these data sets, by default all."""
        shown = (spec for spec in config.datasets if datasets is None or spec.name in datasets)
        named = {spec.name: config.final_model_of(spec) for spec in shown}
        return cls(config.models, config.figures, named, is_demonstration(config))
