"""What new rows must know of the table that a model was trained on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import pandas as pd

from samefold.config import DatasetSpec, FileLayout, Group
from samefold.datasets.dataset import Dataset, Role

# Row numbers and sheets describe one file. The other settings describe how such files are written.
CARRIED_OVER = set(FileLayout.model_fields) - {"skip_rows", "sheet"}


@dataclass(frozen=True)
class Trained:
    layout: FileLayout
    roles: Mapping[str, Role]
    levels: Mapping[str, Sequence[str]]
    classes: Sequence[str] = ()
    codes: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By column, what the training file's codes stood for."""
    units: Mapping[str, str] | None = None
    """By column, the unit that the numbers had. None if that was not recorded."""
    group: Group | None = None
    id: str | None = None
    letter_case: str | None = None

    @classmethod
    def of(cls, dataset: Dataset, spec: DatasetSpec) -> Self:
        features = dataset.features
        contents = {
            "layout": spec.model_dump(include=CARRIED_OVER),
            "features": list(features),
            "roles": {column.name: column.role for column in dataset.columns},
            "levels": {
                name: pd.Series(features[name].unique()).dropna().tolist()
                for name in dataset.names("categorical")
            },
            "classes": dataset.classes,
        }
        return cls.of_model(contents | reading_record(dataset, spec))

    @classmethod
    def of_model(cls, contents: Mapping[str, Any]) -> Self:
        """`contents` are a model file's. Those of version 0.1.0 lack the `reading_record`."""
        roles, needed = dict(contents["roles"]), set(contents["features"])
        for name, role in roles.items():
            if role in ("numeric", "categorical") and name not in needed:
                roles[name] = "dropped"
        named = next(({"column": name} for name in roles if roles[name] == "group"), None)
        group = contents.get("group") or named
        return cls(
            FileLayout.model_validate(contents["layout"]),
            roles,
            contents["levels"],
            contents["classes"],
            contents.get("codes", {}),
            contents.get("units"),
            Group.model_validate(group) if group else None,
            contents.get("id"),
            contents.get("letter_case"),
        )

    def with_layout(self, own: FileLayout) -> Self:
        """What `own` sets replaces training's, but its markers are added to those of training."""
        trained = self.layout
        given = own.model_dump(include=set(FileLayout.model_fields), exclude_unset=True)
        markers = {
            "missing": (*trained.missing, *own.missing),
            "not_missing": (*set(trained.not_missing) - set(own.missing), *own.not_missing),
        }
        return replace(self, layout=trained.model_copy(update=given | markers))

    def names(self, *roles: Role) -> list[str]:
        return [name for name, role in self.roles.items() if role in roles]


def reading_record(dataset: Dataset, layout: FileLayout) -> dict[str, Any]:
    """For a model file: how the training table was written, beyond its roles and levels."""
    return {
        "codes": {column.name: dict(column.codes) for column in dataset.columns if column.codes},
        "units": {column.name: column.unit for column in dataset.columns if column.unit},
        **layout.model_dump(mode="json", include={"group", "id", "letter_case"}),
    }
