"""Turn the arguments of `compare` into a table and a config."""

from collections import Counter
from collections.abc import Iterator, Mapping
from os import PathLike, fspath
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from samefold.config import CONFIG_VERSION, Config, DatasetSpec, ModelSpec
from samefold.config.datasets import FrameSpec
from samefold.engine.loading import load_config, validated
from samefold.messages import UserError, counted, quoted, suggestion
from samefold.naming import numbered

TOP_LEVEL = Config.model_json_schema()["properties"].keys() - {"datasets"}
OF_THE_TABLE = DatasetSpec.model_fields.keys() - TOP_LEVEL - {"path", "generator", "params"}


def table_and_config(
    X: Any, y: Any, settings: dict[str, Any]
) -> tuple[pd.DataFrame | None, Config]:
    """There is no frame when `X` is a path."""
    for key in settings.keys() - TOP_LEVEL - OF_THE_TABLE:
        hint = suggestion(key, sorted(TOP_LEVEL | OF_THE_TABLE))
        raise UserError(f"`compare` has no setting {quoted(key)}. {hint}")
    if settings.get("tracking"):
        raise UserError("`compare` logs nothing to MLflow. Remove `tracking`, or use the command.")
    if y is not None and "target" in settings:
        raise UserError("Give either `y` or `target`.")
    table = {key: value for key, value in settings.items() if key in OF_THE_TABLE}
    table.setdefault("target", y)
    if table["target"] is None:
        raise UserError("Name the column that holds the classes, as in `target='outcome'`.")
    frame = None if isinstance(X, str | PathLike) else _as_frame(X)
    for key in ("target", "group"):
        if _is_column(table.get(key), frame):
            frame, table[key] = _with_column(frame, table[key], key)
    spec = {"path": fspath(X), **table} if frame is None else validated(FrameSpec, table)
    top = {key: value for key, value in settings.items() if key in TOP_LEVEL}
    if "models" in top:
        top["models"] = list(_named(top["models"]))
    usual = {"version": CONFIG_VERSION, "studies": (), "tracking": False}
    return frame, load_config({**usual, **top, "datasets": [spec]})


def _as_frame(X: Any) -> pd.DataFrame:
    if isinstance(X, pd.DataFrame):
        return X
    if hasattr(X, "to_pandas"):  # Polars and Arrow
        return pd.DataFrame(X.to_pandas())
    if issparse(X):
        raise UserError("X is sparse, and samefold takes dense tables. Pass `X.toarray()`.")
    if not isinstance(X, Mapping) and np.ndim(X) != 2:
        raise UserError(f"X needs rows and columns, and its shape is {np.shape(X)}.")
    return pd.DataFrame(X).infer_objects()


def _is_column(value: Any, frame: pd.DataFrame | None) -> bool:
    """A tuple names a column of a frame with several levels of names."""
    if isinstance(value, tuple):
        return frame is not None and len(value) > frame.columns.nlevels
    return pd.api.types.is_list_like(value) and not isinstance(value, Mapping)


def _with_column(frame: pd.DataFrame | None, values: Any, role: str) -> tuple[pd.DataFrame, str]:
    if frame is None:
        raise UserError(f"With a file, `{role}` is the name of one of its columns.")
    columns = pd.DataFrame(values).infer_objects()
    if columns.shape != (len(frame), 1):
        raise UserError(
            f"The {role} needs one value for each of the {counted(len(frame), 'row')}, "
            f"and its shape is {np.shape(values)}."
        )
    column, taken = columns.iloc[:, 0].set_axis(frame.index), set(map(str, frame.columns))
    name = column.name if isinstance(column.name, str) else role
    # A copy under a second name would become a feature.
    if name in frame.columns and frame[name].equals(column):
        return frame, name
    name = next(item for item in numbered(name) if item not in taken)
    return frame.set_axis(frame.columns.to_flat_index(), axis=1).assign(**{name: column}), name


def _named(models: Any) -> Iterator[Any]:
    """Objects of one class are numbered, as they come without names."""
    if isinstance(models, Mapping):
        models = [models] if {"kind", "estimator"} & models.keys() else list(models.items())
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
