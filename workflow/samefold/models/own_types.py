"""Give a user's estimator its data frame's types. It is saved, and copied into MLflow."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

TRUTHS = {"True": True, "False": False}


class OwnTypes(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """From floats and text, as columns are read. `types` are plain data, so that they are saved.

    A column stays as it is where its type cannot hold it, as whole numbers cannot hold a fraction.
    """

    def __init__(self, types: Mapping[Any, Mapping[str, Any]]) -> None:
        self.types = types

    @classmethod
    def of(cls, dtypes: Mapping[Any, Any]) -> Self:
        return cls({name: _described(dtype) for name, dtype in dtypes.items()})

    def types_with(self, levels: Mapping[Any, Iterable[str]]) -> Mapping[Any, Mapping[str, Any]]:
        """Its types, with no other categories than a column's `levels`."""
        types = dict(self.types)
        for name in levels.keys() & types.keys():
            if categories := types[name].get("categories"):
                known = set(map(_meaning, levels[name]))
                kept = [each for each in categories if _meaning(each) in known]
                types[name] = {**types[name], "categories": kept}
        return types

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        X = X.copy(deep=False)
        for name in X.columns.intersection(list(self.types)):
            with suppress(TypeError, ValueError):
                X[name] = _restored(X[name], **self.types[name])
        return X


def _described(dtype: Any) -> dict[str, Any]:
    if not isinstance(dtype, pd.CategoricalDtype):
        return {"dtype": str(dtype)}
    # Others, such as the intervals of `pandas.cut`, could be loaded only on trust.
    categories = [
        value if type(value) in (bool, int, float, str) else str(value)
        for value in dtype.categories.tolist()
    ]
    return {"dtype": "category", "categories": categories, "ordered": bool(dtype.ordered)}


def _restored(
    column: "pd.Series[Any]", dtype: str, categories: Any = None, ordered: bool = False
) -> Any:
    if categories is not None:
        return _as_categories(column, categories, ordered)
    kind = pd.api.types.pandas_dtype(dtype).kind
    if kind == "m":
        return pd.to_timedelta(column, unit="s").astype(dtype)  # type: ignore[call-overload]
    if kind not in "biuf":
        if column.dtype.kind == "f":
            column = column.map("{:.15g}".format, na_action="ignore")
        return column.astype(dtype)  # type: ignore[call-overload]
    numbers = column if column.dtype.kind == "f" else column.map(_meaning).astype(float)
    restored = numbers.astype(dtype)  # type: ignore[call-overload]
    return restored if kind == "f" or restored.astype(float).equals(numbers) else numbers


def _as_categories(column: "pd.Series[Any]", categories: list[Any], ordered: bool) -> Any:
    """A value that training did not have becomes a further category."""
    places, values = pd.factorize(column)
    own = {_meaning(category): category for category in reversed(categories)}
    known = set(categories)
    found = [value if value in known else own.get(_meaning(value), value) for value in values]
    every = pd.Index(list(dict.fromkeys([*categories, *found])))
    codes = np.append(every.get_indexer(pd.Index(found, dtype=object)), -1)[places]
    return pd.Categorical.from_codes(codes, every, ordered)


def _meaning(value: Any) -> Any:
    """What reading keeps of a value."""
    text = " ".join(str(value).split())
    try:
        return float(TRUTHS.get(text, text))
    except ValueError:
        return text.casefold()
