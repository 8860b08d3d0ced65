"""Categories: a column for each, their codes, or with very many the classes' shares in each."""

from math import inf
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder

from samefold.datasets.dataset import MOST_LEVELS
from samefold.datasets.rare import rare_values
from samefold.models.catalogue import Inputs
from samefold.models.encoders.entry import Encoder, Part, Request, Step
from samefold.models.encoders.numeric import as_categories
from samefold.models.pseudonyms import Pseudonyms
from samefold.models.training import Training

# The share of rows beyond the commonest categories from which target encoding beats a column each.
LONG_TAIL = 0.25
BYTES_FROM_ROWS = 100_000
# 200 MB, of which an estimator may make several copies.
MOST_ONE_HOT_CELLS = 25_000_000
KEPT = f"up to {MOST_LEVELS} levels{{missing}}"


def _parts(names: list[Any], request: Request) -> list[Part]:
    X, inputs = request.rows.X, request.inputs
    counts = {name: X[name].value_counts().to_numpy() for name in names}
    few = _with_few_categories(counts, request.rows, inputs)
    if inputs.takes_categories:
        encoder = OrdinalEncoder(
            handle_unknown="use_encoded_value",
            unknown_value=np.nan,
            max_categories=MOST_LEVELS,
            encoded_missing_value=MOST_LEVELS + 1,
        )
    else:
        # A missing value is a category. An unseen one counts as a rare one, or else as none at all.
        encoder = OneHotEncoder(
            handle_unknown="infrequent_if_exist",
            max_categories=MOST_LEVELS,
            sparse_output=inputs.takes_sparse,
            # Bytes save memory, until other columns or `call_transformer` make them floats.
            dtype=np.uint8 if len(names) < X.shape[1] or len(X) > BYTES_FROM_ROWS else np.float64,
        )
    width = sum(int(np.count_nonzero(counts[name])) for name in few)
    own = [name for name in names if name in few]
    steps = [("hide", Pseudonyms(_readable(own, request.rows))), ("encode", encoder)]
    many = as_categories("many_levels", [name for name in names if name not in few], request)
    return [Part("categorical", Pipeline(steps), own, width), *many]


def _readable(names: list[Any], rows: Training) -> dict[Any, list[Any]]:
    """The other values of each column that has rare ones."""
    rare = {name: rare_values(rows.X[name], rows.groups) for name in names}
    return {
        name: pd.Index(rows.X[name].dropna().unique(), dtype=object)
        .difference(hidden, False)
        .tolist()
        for name, hidden in rare.items()
        if len(hidden)
    }


def _with_few_categories(counts: dict[Any, Any], rows: Training, inputs: Inputs) -> set[Any]:
    """Those without a long tail, from the narrowest, while a column for each category fits."""
    widths = {
        name: min(int(np.count_nonzero(own)), MOST_LEVELS)
        for name, own in counts.items()
        if own[MOST_LEVELS:].sum() <= LONG_TAIL * len(rows.X)
    }
    room, few = _one_hot_room(inputs, len(rows.X)), set()
    for name in sorted(widths, key=widths.__getitem__):
        room -= widths[name]
        if room >= 0 or widths[name] <= rows.y.max() + 1:  # Target encoding takes a column a class.
            few.add(name)
    return few


def _made_of(names: list[Any], rows: Training) -> dict[Any, str]:
    counts = {name: rows.X[name].value_counts().to_numpy() for name in names}
    few = _with_few_categories(counts, rows, Inputs(takes_categories=True))
    return {
        name: f"the {MOST_LEVELS - 1} commonest values are told apart, and the others count as one"
        if name in few
        else "each value is replaced by how often it occurs, and by its rows' classes"
        for name in names
        if np.count_nonzero(counts[name]) > MOST_LEVELS
    }


def _one_hot_room(inputs: Inputs, rows: int) -> float:
    """In columns. Principal components hold the matrix four times."""
    if inputs.takes_categories or inputs.takes_sparse:
        return inf
    return MOST_ONE_HOT_CELLS / rows / (4 if inputs.adds_components else 1)


ENCODER = Encoder(
    _parts,
    [
        Step(
            "one-hot",
            f"categorical features were one-hot encoded ({KEPT}) for {{models}}",
            lambda inputs: not inputs.takes_categories,
        ),
        Step(
            "codes",
            f"categorical features were passed as such ({KEPT}) to {{models}}",
            lambda inputs: inputs.takes_categories,
        ),
        Step(
            "target encoding of long tails",
            f"any with over {LONG_TAIL:.0%} of the rows in further levels were instead target "
            "encoded and counted, each training row from {others}, for {models}",
        ),
        Step(
            "target encoding to save memory",
            "so were those with the most levels, as far as one-hot columns would not fit in "
            "memory, for {models}",
            lambda inputs: _one_hot_room(inputs, 1) < inf,
            lambda inputs, columns, rows: MOST_LEVELS * len(columns) > _one_hot_room(inputs, rows),
        ),
    ],
    _made_of,
)
