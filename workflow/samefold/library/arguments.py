"""Turn the arguments of `compare` into a table and a config."""

from collections import Counter
from collections.abc import Iterator, Mapping
from os import fspath
from typing import Any

import pandas as pd

from samefold.config import Config, DatasetSpec, ModelSpec
from samefold.config.datasets import FrameSpec
from samefold.datasets.catalogue import GENERATORS
from samefold.engine.loading import load_config, validated
from samefold.library.frames import cohorts_of, with_columns
from samefold.messages import UserError, listing, quoted, suggestion
from samefold.migration.config import without_retired_keys

TOP_LEVEL = Config.model_json_schema()["properties"].keys() - {"datasets"}
OF_THE_TABLE = DatasetSpec.model_fields.keys() - TOP_LEVEL - {"path", "generator"}
Frames = dict[str | None, pd.DataFrame | None]


def frames_and_config(X: Any, y: Any, settings: dict[str, Any]) -> tuple[Frames, Config]:
    """The table's frame under None, and each cohort's under its name. There is none for a path."""
    settings = without_retired_keys(settings)
    for key in settings.keys() - TOP_LEVEL - OF_THE_TABLE:
        hint = suggestion(key, sorted(TOP_LEVEL | OF_THE_TABLE))
        raise UserError(f"`compare` has no setting {quoted(key)}. {hint}")
    if settings.get("tracking"):
        raise UserError("`compare` logs nothing to MLflow. Remove `tracking`, or use the command.")
    if y is not None and "target" in settings:
        raise UserError("Give either `y` or `target`.")
    table = {key: value for key, value in settings.items() if key in OF_THE_TABLE}
    usual: dict[str, Any] = {"studies": (), "tracking": False}
    if y is None and "target" not in table and isinstance(X, str) and X in GENERATORS:
        frames, spec = Frames(), {"generator": X, **table}
        usual["studies"] = ("surfaces",)
    else:
        frames, spec = _own_table(X, {"target": y, **table})
    top = {key: value for key, value in settings.items() if key in TOP_LEVEL}
    if top.get("models") is not None:
        top["models"] = list(_named(top["models"]))
    return frames, load_config({**usual, **top, "datasets": [spec]})


def _own_table(X: Any, table: dict[str, Any]) -> tuple[Frames, Any]:
    if table["target"] is None:
        raise UserError(
            "Name the column that holds the classes, as in `target='outcome'`. Only these "
            f"examples need none: {listing(map(quoted, GENERATORS), len(GENERATORS))}."
        )
    cohorts = cohorts_of(table.get("external"))
    frame, table = with_columns(X, table | {"external": [entry for entry, _ in cohorts]})
    spec = {"path": fspath(X), **table} if frame is None else validated(FrameSpec, table)
    return {None: frame, **{entry.name: own for entry, own in cohorts}}, spec


def _named(models: Any) -> Iterator[Any]:
    """Objects of one class are numbered, as they come without names."""
    if isinstance(models, Mapping):
        is_entry = {"kind", "estimator", "score"} & models.keys()
        models = [models] if is_entry else list(models.items())
    elif isinstance(models, str) or hasattr(models, "fit"):
        models = [models]
    seen: Counter[str] = Counter()
    for model in models:
        if isinstance(model, tuple) and len(model) == 2:
            name, model = model
            is_kind = isinstance(model, str) and "." not in model
            entry = (
                model if isinstance(model, dict) else {"kind" if is_kind else "estimator": model}
            )
            model = entry | {"name": name}
        elif hasattr(model, "fit"):
            seen[name := validated(ModelSpec, model).name] += 1
            model = {"name": name + f"_{seen[name]}" * (seen[name] > 1), "estimator": model}
        yield model
