"""The values of `missing` and `not_missing`, which apply to every column or to named ones."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated

from pydantic import BeforeValidator

from samefold.config.fields import Text, Texts

Marker = str | dict[str, tuple[str, ...]]
"""A cell's text for every column, or such texts by column."""


def _items(value: object) -> list[object]:
    if isinstance(value, str | Mapping) or not isinstance(value, Iterable):
        return [] if value is None else [value]
    return list(value)


def _as_markers(value: object) -> list[object]:
    """YAML and Python give numbers and truth values, also as the names of columns."""

    def text(item: object) -> str:
        if item is None:
            raise ValueError("put quotes around a marker such as 'NULL'.")
        if isinstance(item, Iterable) and not isinstance(item, str):
            raise ValueError("write a list, as in [-999], or lists by column, as in {age: [999]}.")
        return str(item)

    return [
        {text(column): list(map(text, _items(own))) for column, own in item.items()}
        if isinstance(item, Mapping)
        else text(item)
        for item in _items(value)
    ]


Markers = Annotated[
    tuple[Marker, ...],
    BeforeValidator(
        _as_markers,
        json_schema_input_type=list[Text | dict[str, Texts]] | dict[str, Texts] | Text,
    ),
]


def for_all(markers: Iterable[Marker]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(marker for marker in markers if isinstance(marker, str)))


def by_column(markers: Iterable[Marker]) -> dict[str, tuple[str, ...]]:
    named: dict[str, tuple[str, ...]] = {}
    for marker in markers:
        for column, own in marker.items() if isinstance(marker, dict) else ():
            named[column] = for_all((*named.get(column, ()), *own))
    return named


def from_flag(word: str) -> str | dict[str, list[str]]:
    r"""`TEXT` or `COLUMN=TEXT`. A sign that follows no name, or is written `\=`, is just text."""
    if named := re.fullmatch(r"(?s)((?:\\=|[^=])+)(?<!\\)=(.*)", word):
        column, text = (part.replace(r"\=", "=") for part in named.groups())
        if column not in "<>":
            return {column: [text]}
    return word.replace(r"\=", "=")


def as_flag(column: str, text: str) -> str:
    return "=".join(part.replace("=", r"\=") for part in (column, text))
