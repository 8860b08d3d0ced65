"""The fast numbering of values against numpy's."""

import numpy as np
import pytest

from samefold.evaluation.curves import rank_scores, rank_with_levels
from samefold.evaluation.ordering import dense_ranks

RANDOM = np.random.default_rng(0)


@pytest.mark.parametrize(
    "values",
    [
        RANDOM.normal(size=5000),
        RANDOM.normal(size=4096).round(1),
        1 - RANDOM.integers(3000, size=5000) * 2.0**-53,
        RANDOM.choice([-np.inf, np.inf, 0.0, -0.0, 5e-324, -5e-324, 1.7e308, -1.7e308], 300),
        RANDOM.random(300).astype(np.float32),
        np.zeros(1),
    ],
)
def test_ranks_are_those_of_numpy(values):
    for found, expected in zip(
        dense_ranks(values), np.unique(values, return_inverse=True), strict=True
    ):
        assert np.array_equal(found, expected)
    is_positive = np.arange(len(values)) % 3 == 0
    alone, (with_levels, _) = (
        rank_scores(is_positive, values),
        rank_with_levels(is_positive, values),
    )
    np.testing.assert_equal(vars(alone), vars(with_levels))
