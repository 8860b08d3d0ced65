"""The settings by which a data set's models are judged. Snakemake imports this, so it is light."""

from dataclasses import dataclass
from pathlib import PurePath
from typing import Self

from samefold.config import (
    Config,
    Costs,
    DatasetSpec,
    ModelSpec,
    OperatingPoint,
    Reading,
    Resampling,
)
from samefold.datasets.catalogue import GENERATORS
from samefold.models.recipe import Recipe


@dataclass(frozen=True)
class Criteria:
    dataset: str
    source: str
    """Where the rows come from, in words."""
    reading: Reading
    resampling: Resampling
    recipes: tuple[Recipe, ...]
    metric: str
    margin: float
    seed: int
    positive: str | None
    subgroups: tuple[str, ...]
    operating_point: OperatingPoint | None
    costs: Costs | None
    final_model: str | None

    @classmethod
    def of(cls, config: Config, spec: DatasetSpec) -> Self:
        file = PurePath(spec.path).name if spec.path else "A data frame."
        return cls(
            dataset=spec.name,
            source=GENERATORS[spec.generator].description if spec.generator else file,
            reading=spec.reading,
            resampling=config.resampling_of(spec),
            recipes=tuple(Recipe.of(config, spec, model) for model in config.models),
            metric=config.metric,
            margin=config.margin,
            seed=config.seed,
            positive=spec.positive,
            subgroups=spec.subgroups,
            operating_point=config.operating_point_of(spec),
            costs=config.costs_of(spec),
            final_model=config.final_model_of(spec),
        )

    @property
    def models(self) -> list[ModelSpec]:
        return [recipe.model for recipe in self.recipes]
