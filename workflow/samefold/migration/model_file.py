"""Bring the contents of a model file of format 1 or 2 up to today's."""

import json
from collections.abc import Callable, Mapping
from typing import Any

# Format 3 has all of these in its `schema`.
REPLACED = (
    *("roles", "levels", "with_gaps", "gaps", "layout"),
    *("codes", "units", "group", "id", "letter_case"),
)


def migrated(
    contents: Mapping[str, Any], stores_rows: Callable[[Any], bool], rows_note: str
) -> dict[str, Any]:
    """Those files know no decimal mark, declared missing code or usual range of a column."""
    if "schema" in contents:
        return dict(contents)
    columns, features = {}, set(contents["features"])
    for name, role in contents["roles"].items():
        is_unused = role in ("numeric", "categorical") and name not in features
        columns[name] = {
            "role": "dropped" if is_unused else role,
            "levels": contents["classes"] if role == "target" else contents["levels"].get(name, ()),
            "has_missing": name in contents.get("with_gaps", ()),
            "codes": contents.get("codes", {}).get(name, {}),
            "unit": contents.get("units", {}).get(name),
        }
    named = next(({"column": name} for name in columns if columns[name]["role"] == "group"), None)
    schema = {
        "columns": columns,
        "layout": contents["layout"],
        "is_frame": bool(contents.get("labels")),
        "group": contents.get("group") or named,
        "id": contents.get("id"),
        "letter_case": contents.get("letter_case"),
        "is_partial": "units" not in contents,
    }
    kept = {key: value for key, value in contents.items() if key not in REPLACED}
    has_rows = stores_rows(contents["pipeline"])
    notes = [*contents["notes"], *[rows_note] * has_rows]
    return kept | {"schema": json.dumps(schema), "stores_rows": has_rows, "notes": notes}
