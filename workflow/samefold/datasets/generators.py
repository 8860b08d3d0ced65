"""Turn a generator's entry into a data set."""

import inspect
from pkgutil import resolve_name
from typing import Any

import numpy as np
import pandas as pd

from samefold.config import Reading
from samefold.datasets.catalogue import GENERATORS
from samefold.datasets.dataset import Column, Dataset
from samefold.datasets.labels import encode_classes, find_columns
from samefold.messages import UserError, quoted, suggestion

# These change what the function returns, not the data.
RESERVED = {"return_X_y", "as_frame", "return_centers"}


def generate(spec: Reading, seed: int) -> Dataset:
    features, labels = _call_generator(spec, seed)
    names = list(features.columns)
    wanted = find_columns(spec.features, names, "features") or names
    dropped = find_columns(spec.drop, names, "drop")
    scores = find_columns(spec.scores, names, "score")
    kept = [name for name in names if name in scores or (name in wanted and name not in dropped)]
    if not kept:
        raise UserError("`features` and `drop` leave no column to learn from.")
    target, classes = encode_classes(labels, "class")
    columns = [
        Column(name, "numeric", is_score=name in scores)
        if name in kept
        else Column(name, "dropped", note="by the config")
        for name in names
    ]
    return Dataset(
        features=features[kept],
        target=target,
        classes=classes,
        rows=np.arange(len(target)),
        columns=(*columns, Column("class", "target")),
    )


def _call_generator(spec: Reading, seed: int) -> tuple[pd.DataFrame, "pd.Series[str]"]:
    generator = GENERATORS[str(spec.generator)]
    function = resolve_name(generator.function)
    known = [name for name in inspect.signature(function).parameters if name not in RESERVED]
    for key in spec.params:
        if key not in known:
            hint = suggestion(key, known) if known else "It takes none."
            raise UserError(f"params: {spec.generator} has no parameter {quoted(key)}. {hint}")
    seeded = {"random_state": seed} if "random_state" in known else {}
    params: dict[str, Any] = generator.defaults | seeded | spec.params
    # YAML has no tuples.
    for key in ("center_box", "n_samples"):
        if isinstance(value := params.get(key), list):
            params[key] = tuple(value)
    try:
        made = function(**params)
    except (TypeError, ValueError) as error:
        raise UserError(f"params: {error}") from None
    if isinstance(made, tuple):
        values, labels = made
        names = [f"x{number + 1}" for number in range(values.shape[1])]
    else:
        values, labels = made.data, np.asarray(made.target_names)[made.target]
        names = [str(name) for name in made.feature_names]
    return pd.DataFrame(values, columns=names, dtype=float), pd.Series(labels).astype(str)
