"""Categories: a column for each, their codes, or with very many the classes' shares in each."""

from math import inf
from typing import Any

import numpy as np

from samefold.datasets.dataset import MOST_LEVELS
from samefold.models.catalogue import Inputs
from samefold.models.columnwise import Columns
from samefold.models.encoders.entry import Encoder, Part, Request, Step
from samefold.models.encoders.numeric import as_categories
from samefold.models.levels import Codes, OneHot
from samefold.models.training import Training

# The share of rows beyond the commonest categories from which target encoding beats a column each.
LONG_TAIL = 0.25
# 200 MB, of which an estimator may make several copies.
MOST_ONE_HOT_CELLS = 25_000_000
KEPT = f"up to {MOST_LEVELS} categories{{missing}}"
ENCODED = "each value is replaced by how often it occurs, and by its rows' classes"


def _parts(names: list[Any], request: Request) -> list[Part]:
    inputs, counts = request.inputs, _counts(names, request.columns)
    few = _with_few_categories(counts, request.rows, inputs)
    own, width = [name for name in names if name in few], sum(len(counts[name]) for name in few)
    as_codes = inputs.takes_categories
    encoder = Codes(MOST_LEVELS) if as_codes else OneHot(MOST_LEVELS, inputs.takes_sparse)
    many = as_categories("many_levels", [name for name in names if name not in few], request)
    return [Part("categorical", encoder, own, width, "categories")] * bool(own) + many


def _counts(names: list[Any], columns: Columns) -> dict[Any, Any]:
    """The rows of each column's categories, from the commonest."""
    found = columns.take(names, "categories").items()
    return {name: np.sort(np.bincount(codes + 1)[1:])[::-1] for name, (codes, _) in found}


def _with_few_categories(counts: dict[Any, Any], rows: Training, inputs: Inputs) -> set[Any]:
    """Those without a long tail, from the narrowest, while a column for each category fits."""
    widths = {
        name: min(len(own), MOST_LEVELS)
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
    counts = _counts(names, Columns(rows.X))
    few = _with_few_categories(counts, rows, Inputs(takes_categories=True))
    return {
        name: f"the {MOST_LEVELS - 1} commonest values are told apart, and the others count as one"
        if name in few
        else ENCODED
        for name in names
        if len(counts[name]) > MOST_LEVELS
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
            f"features with over {LONG_TAIL:.0%} of the rows in further categories were instead "
            "target encoded and counted, each training row from {others}, for {models}",
            occurs=lambda inputs, columns, rows: any(at.made_of == ENCODED for at in columns),
        ),
        Step(
            "target encoding to save memory",
            "where one-hot columns would not fit in memory, the features with the most categories "
            "were target encoded for {models}",
            lambda inputs: _one_hot_room(inputs, 1) < inf,
            lambda inputs, columns, rows: MOST_LEVELS * len(columns) > _one_hot_room(inputs, rows),
        ),
    ],
    _made_of,
)
