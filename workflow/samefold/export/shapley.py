"""Shapley values of a model's probability, from its predictions alone (Štrumbelj and Kononenko).

A column that is left out takes its value from a background row. With few columns all orders of the
columns are tried. With more, each background row has its own, forwards and backwards, which is
exact where columns interact in pairs at most. All rows meet the same orders, so a row's values do
not depend on the other rows.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from tqdm import tqdm

from samefold.arrays import Floats, Ints
from samefold.evaluation.effects import Probabilities

EXACT_UP_TO = 4
MOST_CELLS, MOST_ROWS = 4_000_000, 50_000
SECONDS_BEFORE_PROGRESS = 5


@dataclass(frozen=True)
class _Mixtures:
    """Each takes the first `size` columns of an order from the row, and the rest from `donor`."""

    ranks: Ints
    """By order and column."""
    order: Ints
    size: Ints
    donor: Ints
    weights: Any
    """By mixture and column: what its probability adds to the column's value."""


def shapley_values(
    predict: Probabilities, rows: pd.DataFrame, background: pd.DataFrame, classes: Ints
) -> Floats:
    """By row and column, for the probability of each row's own class in `classes`."""
    mixtures = _mixtures(rows.shape[1], len(background))
    count, values = len(mixtures.size), np.zeros(rows.shape)
    at_once = max(min(MOST_CELLS // rows.shape[1], MOST_ROWS), 1)
    step = max(at_once // count, 1)
    shown: dict[str, Any] = {"delay": SECONDS_BEFORE_PROGRESS, "leave": False, "disable": None}
    with tqdm(desc="Explaining", total=len(rows), unit="row", **shown) as bar:
        for start in range(0, len(rows), step):
            own, found = rows.iloc[start : start + step], []
            pool, places = (
                pd.concat([background, own], ignore_index=True),
                np.arange(len(own) * count),
            )
            for first in range(0, len(places), at_once):
                row, mixture = np.divmod(places[first : first + at_once], count)
                distinct, which = _mixed(pool, mixtures, len(background) + row, mixture)
                found.append(predict(distinct)[which, classes[start + row]])
            by_row = np.concatenate(found).reshape(-1, count)
            values[start : start + step] = by_row @ mixtures.weights
            bar.update(len(own))
    return values


def _mixed(
    pool: pd.DataFrame, mixtures: _Mixtures, row: Ints, mixture: Ints
) -> tuple[pd.DataFrame, Ints]:
    """The distinct rows, as many agree in a table of categories, and each mixture's among them."""
    order, size, donor = (each[mixture] for each in (mixtures.order, mixtures.size, mixtures.donor))
    sources = [np.where(ranks[order] < size, row, donor) for ranks in mixtures.ranks.T]
    columns, hashes = dict(pool.items()), np.zeros(len(row), np.int64)
    random = np.random.default_rng(0)
    for column, source in zip(columns.values(), sources, strict=True):
        hashes ^= random.integers(2**63, size=len(pool) + 1)[pd.factorize(column)[0]][source]
    _, first, which = np.unique(hashes, return_index=True, return_inverse=True)
    taken = zip(columns.items(), sources, strict=True)
    distinct = {name: column.array.take(source[first]) for (name, column), source in taken}
    return pd.DataFrame(distinct, copy=False), which


@lru_cache(maxsize=1)
def _mixtures(columns: int, donors: int) -> _Mixtures:
    orders = list(_orders(columns, donors))
    known: dict[tuple[int, int], int] = {}
    made, steps = list[tuple[int, int, int]](), []
    for number, (donor, order) in enumerate(orders):
        taken, places = 0, []
        for size, column in enumerate([*order, 0]):
            # The whole row is the same whatever the donor.
            if (key := (taken, donor * (size < columns))) not in known:
                known[key] = len(made)
                made.append((number, size, donor))
            places.append(known[key])
            taken |= 1 << column
        steps.append(places)
    added, ends = np.array([order for _, order in orders]), np.array(steps)
    signs = np.repeat([1, -1], added.size) / len(orders)
    cells = np.r_[ends[:, 1:].ravel(), ends[:, :-1].ravel()], np.tile(added.ravel(), 2)
    weights = sparse.csr_array((signs, cells), (len(made), columns))
    order_of, sizes, donor_of = np.array(made).T
    return _Mixtures(added.argsort(axis=1), order_of, sizes, donor_of, weights)


def _orders(columns: int, donors: int) -> Iterator[tuple[int, list[int]]]:
    random = np.random.default_rng(0)
    for donor in range(donors):
        if columns <= EXACT_UP_TO:
            yield from ((donor, list(order)) for order in permutations(range(columns)))
        else:
            order = random.permutation(columns).tolist()
            yield from ((donor, order), (donor, order[::-1]))
