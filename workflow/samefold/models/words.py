"""Turn a text into one score. It is saved, and copied into MLflow models."""

import re
import string
import unicodedata
from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from samefold.arrays import Floats, Ints
from samefold.datasets.rare import LEAST_ROWS
from samefold.models.pseudonyms import digests
from samefold.models.reuse import by_text, remembered

# Punctuation, emoji and Chinese and Japanese characters each count as a word.
SINGLES = (
    re.escape(string.punctuation) + "\u2010-\u2bff\u2e80-\u9fff\uff00-\uffef\U0001f000-\U0003ffff"
)
WORD = f"[{SINGLES}]|[^\\s{SINGLES}]+"
HASHES = 2**20
# The mean length up to which texts are short. Only so much of a text is read by characters.
SHORT, MOST_CHARACTERS = 100, 300
# With more characters between two spaces, on average, the language does not space its words.
LONGEST_WORDS = 15


def takes_characters(texts: "pd.Series[Any]") -> bool:
    """Whether these texts are read by their characters, beside their words."""
    known = texts.dropna().astype("str")
    length, words = known.str.len().sum(), known.str.count(" ").sum() + len(known)
    return bool(length <= SHORT * len(known) or length > LONGEST_WORDS * words)


class TextScore(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """The log-odds of a logistic regression on one column's TF-IDF, for each class or one of two.

    Terms are known by their hashes only, and one of a few rows or of a single group is not kept.
    They also weigh by the root of Wang and Manning's (2012) ratio between the classes' counts.
    """

    __metadata_request__fit: ClassVar = {"groups": True, "splits": True}

    def fit(self, X: pd.DataFrame, y: Ints, groups: Ints | None = None, splits: Any = ()) -> Self:
        self.fit_transform(X, y, groups, splits)
        return self

    def fit_transform(
        self, X: pd.DataFrame, y: Ints, groups: Ints | None = None, splits: Sequence[Any] = ()
    ) -> Floats:
        """The test rows of each split are scored from its training rows, and others from none."""
        texts, classes = X.iloc[:, 0], np.unique(y)
        self.feature_names_in_ = np.asarray(X.columns, dtype=object)
        self.classes_ = classes[1:] if len(classes) == 2 else classes
        self.takes_characters_ = takes_characters(texts)

        def learn() -> tuple[Floats, Ints, tuple[Floats, Floats, Floats]]:
            counts = _counts(texts, self.takes_characters_, is_training=True)
            counts = counts[:, (hashes := _shared_terms(counts, groups))]
            crossed = np.zeros((len(y), len(self.classes_)))
            for split in splits:
                fitted = _regression(counts[split.train], y[split.train], self.classes_)
                crossed[split.test] = _scores(counts[split.test], *fitted)
            return crossed, hashes, _regression(counts, y, self.classes_)

        crossed, self.hashes_, fitted = remembered((digests(texts), y, groups, splits), learn)
        self.weights_, self.coef_, self.intercept_ = fitted
        return crossed.copy()

    def transform(self, X: pd.DataFrame) -> Floats:
        counts = _counts(X.iloc[:, 0], self.takes_characters_)[:, self.hashes_]
        return _scores(counts, self.weights_, self.coef_, self.intercept_)

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        endings = [f"_{code}" for code in self.classes_] if len(self.classes_) > 1 else [""]
        return np.array([f"{self.feature_names_in_[0]}{end}" for end in endings], dtype=object)


def _shared_terms(counts: Any, groups: Ints | None) -> Ints:
    is_kept = np.bincount(counts.indices, minlength=counts.shape[1]) >= LEAST_ROWS
    if groups is not None:
        rows = np.arange(len(groups))
        by_group = sparse.csr_array((np.ones(len(rows), np.float32), (groups, rows))) @ counts
        is_kept &= np.bincount(by_group.indices, minlength=len(is_kept)) > 1
    is_kept[0] = True  # The regression needs a column.
    return np.flatnonzero(is_kept)


def _scores(counts: Any, weights: Floats, coef: Floats, intercept: Floats) -> Floats:
    return np.asarray(_weighted(counts, weights) @ coef + intercept)


def _regression(counts: Any, y: Ints, classes: Ints) -> tuple[Floats, Floats, Floats]:
    weights, coef = _weights(counts, y), np.zeros((counts.shape[1], len(classes)))
    matrix = _weighted(counts, weights)
    for place, code in enumerate(classes):
        if 0 < np.count_nonzero(y == code) < len(y):
            model = LogisticRegression(
                solver="liblinear", dual=True, tol=0.1, random_state=0, intercept_scaling=2
            )
            coef[:, place] = model.fit(matrix, y == code).coef_[0]
    # Centred, as each split's own shares of the classes would give its test rows' classes away.
    return weights, coef, -(matrix @ coef).mean(axis=0)


def _weights(counts: Any, y: Ints) -> Floats:
    is_of = (y[:, None] == np.unique(y)).astype(np.float32)
    rows = (counts.sign().T @ is_of).astype(float)
    total = rows.sum(axis=1, keepdims=True)
    inside, outside = rows + 1, total - rows + 1
    ratios = np.log(inside / inside.sum(axis=0) / outside * outside.sum(axis=0))
    rarity = 1 + np.log((1 + len(y)) / (1 + total[:, 0]))
    return np.asarray(rarity * np.sqrt(np.abs(ratios).max(axis=1)) * (total[:, 0] > 0))


def _weighted(counts: Any, weights: Floats) -> Any:
    values = (1 + np.log(counts.data)) * weights[counts.indices]
    matrix = sparse.csr_array((values, counts.indices, counts.indptr), counts.shape)
    return normalize(matrix, copy=False)


def _counts(texts: "pd.Series[Any]", characters: bool, is_training: bool = False) -> Any:
    count = _count_both if characters else _count_words
    return by_text(count, texts.astype("str").fillna(""), is_training)


def _count_words(texts: Sequence[str]) -> Any:
    return _hashed(texts, token_pattern=WORD, ngram_range=(1, 2))


def _count_both(texts: Sequence[str]) -> Any:
    starts = [text[:MOST_CHARACTERS] for text in texts]
    characters = _hashed(starts, analyzer="char_wb", ngram_range=(2, 4))
    return sparse.hstack([_count_words(texts), characters], format="csr")


def _hashed(texts: Sequence[str], **settings: Any) -> Any:
    vectorizer = HashingVectorizer(
        n_features=HASHES, norm=None, alternate_sign=False, dtype=np.float32, **settings
    )
    return sparse.csr_array(vectorizer.transform(unicodedata.normalize("NFKC", x) for x in texts))
