"""`samefold schema`: the config's JSON Schema, generated from the typed config."""

import json
from argparse import Namespace
from collections.abc import Iterable

from samefold.config import Config
from samefold.datasets.catalogue import GENERATORS
from samefold.evaluation.catalogue import RANKING_METRICS
from samefold.models.catalogue import KINDS
from samefold.studies.catalogue import STUDIES

SCHEMA_FILE = "samefold.schema.json"


def main(options: Namespace) -> int:
    print(schema_text(), end="")
    return 0


def schema_text() -> str:
    """The types know nothing of the catalogues, so their names are added here."""
    schema = Config.model_json_schema()
    top, sections = schema["properties"], schema["$defs"]
    top["metric"] |= _one_of(RANKING_METRICS)
    top["studies"]["anyOf"] = [{"type": "array", "items": _one_of(STUDIES)}, _one_of(STUDIES)]
    sections["ModelSpec"]["properties"]["kind"] |= _one_of([*KINDS, None])
    sections["DatasetSpec"]["properties"]["generator"] |= _one_of([*GENERATORS, None])
    import_path = {"type": "string", "pattern": r"\."}
    short_forms: dict[str, list[object]] = {
        "models": [_one_of(KINDS), import_path],
        "datasets": [_one_of(GENERATORS)],
    }
    for key, forms in short_forms.items():
        top[key]["items"] = {"anyOf": [top[key]["items"], *forms]}
        del top[key]["default"]
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | schema, indent=1, ensure_ascii=False) + "\n"


def _one_of(names: Iterable[str | None]) -> dict[str, list[str | None]]:
    return {"enum": list(names)}
