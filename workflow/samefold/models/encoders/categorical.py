"""Categories: a column for each, their codes, or with very many the classes' shares in each."""

from math import inf
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder

from samefold.datasets.dataset import MOST_LEVELS
from samefold.models.catalogue import Inputs
from samefold.models.encoders.entry import Encoder, Part, Request, Step
from samefold.models.encoders.numeric import scaling_steps
from samefold.models.target_encoding import TargetEncoding

# The share of rows beyond the commonest categories from which target encoding beats a column each.
LONG_TAIL = 0.25
BYTES_FROM_ROWS = 100_000
# 200 MB, of which an estimator may make several copies.
MOST_ONE_HOT_CELLS = 25_000_000
KEPT = f"up to {MOST_LEVELS} levels{{missing}}"


def _parts(names: list[Any], request: Request) -> list[Part]:
    X, inputs = request.X, request.inputs
    counts = {name: X[name].value_counts().to_numpy() for name in names}
    few = _with_few_categories(counts, request)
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
    parts = [Part("categorical", encoder, [name for name in names if name in few], width)]
    if many := [name for name in names if name not in few]:
        steps = [("encode", TargetEncoding()), *scaling_steps(request)]
        parts.append(Part("many_levels", Pipeline(steps), many))
    return parts


def _with_few_categories(counts: dict[Any, Any], request: Request) -> set[Any]:
    """Those without a long tail, from the narrowest, while a column for each category fits."""
    widths = {
        name: min(int(np.count_nonzero(rows)), MOST_LEVELS)
        for name, rows in counts.items()
        if rows[MOST_LEVELS:].sum() <= LONG_TAIL * len(request.X)
    }
    room, few = _one_hot_room(request.inputs, len(request.X)), set()
    for name in sorted(widths, key=widths.__getitem__):
        room -= widths[name]
        if room >= 0 or widths[name] <= request.classes:  # Target encoding takes a column a class.
            few.add(name)
    return few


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
            "encoded, each training row from {others}, for {models}",
        ),
        Step(
            "target encoding to save memory",
            "so were those with the most levels, as far as one-hot columns would not fit in "
            "memory, for {models}",
            lambda inputs: _one_hot_room(inputs, 1) < inf,
            lambda inputs, columns, rows: MOST_LEVELS * len(columns) > _one_hot_room(inputs, rows),
        ),
    ],
)
