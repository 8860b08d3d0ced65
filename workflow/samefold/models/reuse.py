"""Reading texts costs more than most fits, so a process does it once for all models and folds.

This file is copied into MLflow models.
"""

import hashlib
import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from scipy import sparse

from samefold.models.pseudonyms import digests

T = TypeVar("T")
MOST_BYTES = 200_000_000
# To add a single new row would copy all that is kept.
LEAST_TEXTS = 20


@dataclass
class _Kept:
    results: dict[Any, tuple[Any, float, int]] = field(default_factory=dict)
    """Each with its seconds and its bytes."""
    spared_seconds: float = 0.0

    def add(self, key: Any, result: Any, seconds: float, size: int) -> None:
        self.results.pop(key, None)
        if size > MOST_BYTES:
            return
        while size + sum(each[2] for each in self.results.values()) > MOST_BYTES:
            self.results.popitem()  # Folds come round in turn, so the newest is needed last.
        self.results[key] = result, seconds, size


_KEPT = _Kept()


def clock() -> float:
    """It also counts the seconds that were spared, so no model is quicker for coming second."""
    return perf_counter() + _KEPT.spared_seconds


def digest_of(call: object) -> bytes:
    digest = hashlib.sha256()
    digest.update(pickle.dumps(call, 5, buffer_callback=lambda data: digest.update(data.raw())))
    return digest.digest()


def remembered(call: object, compute: Callable[[], T]) -> T:
    """`call` holds all that the result depends on. The caller must not change the result."""
    if (key := digest_of(call)) in _KEPT.results:
        found: T = _KEPT.results[key][0]
        _KEPT.spared_seconds += _KEPT.results[key][1]
        return found
    start, result = clock(), compute()
    _KEPT.add(key, result, clock() - start, len(pickle.dumps(result)))
    return result


def by_text(key: object, encode: Callable[[Sequence[str]], Any], texts: "pd.Series[Any]") -> Any:
    """`encode` gives a matrix with a row for each text, and `key` stands for it."""
    codes, distinct = pd.factorize(texts.astype("str").fillna(""))
    if len(texts) < LEAST_TEXTS:
        return encode(distinct.tolist())[codes]
    (known, rows), seconds, _ = _KEPT.results.get(key, ((pd.Index([], dtype="uint64"), None), 0, 0))
    places = known.get_indexer(keys := pd.Index(digests(distinct)))
    is_new = places < 0
    _KEPT.spared_seconds += seconds * np.count_nonzero(~is_new) / max(len(known), 1)
    if not is_new.any():
        return rows[places[codes]]
    start, added = perf_counter(), encode(distinct[is_new].tolist())
    stack = sparse.vstack if sparse.issparse(added) else np.vstack
    places[is_new] = len(known) + np.arange(added.shape[0])
    rows = added if rows is None else stack([rows, added])
    kept = known.append(keys[is_new]), rows
    _KEPT.add(key, kept, seconds + perf_counter() - start, 2 * rows.data.nbytes)
    return rows[places[codes]]
