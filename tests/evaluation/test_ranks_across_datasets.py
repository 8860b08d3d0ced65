from math import nan

import numpy as np
import pytest
from scipy.stats import friedmanchisquare

from samefold.evaluation.inference.ranks import across_datasets


def by_dataset(table):
    return {str(row): dict(zip("abcd", scores, strict=False)) for row, scores in enumerate(table)}


def test_without_ties_friedmans_test_agrees_with_scipy():
    table = np.random.default_rng(0).normal(size=(9, 4)) + np.arange(4) / 2
    ranks = across_datasets(by_dataset(table), True)
    assert (ranks.chi_square, ranks.p_value) == pytest.approx(tuple(friedmanchisquare(*table.T)))


def test_a_steady_order_is_shown_as_far_as_the_critical_difference_allows():
    ranks = across_datasets(by_dataset([[0.1, 0.2, 0.3]] * 6), higher_is_better=False)
    assert ranks.cliques == (("a", "b"), ("b", "c"))
    assert ranks.sentence.endswith("a is shown to rank above c.")


def test_few_data_sets_and_a_model_without_a_value_are_said():
    ranks = across_datasets(by_dataset([[0.9, 0.8, 1.0], [0.7, 0.6, nan]]), True)
    assert ranks.mean_ranks == {"a": 1, "b": 2}
    assert "are not shown to differ" in ranks.sentence
    assert "2 data sets are too few" in ranks.sentence
    assert ranks.sentence.endswith("Left out for lack of a value: c.")


@pytest.mark.parametrize("table", [[[0.9, 0.8]], [[0.9], [0.8]], [[0.9, 0.8], [nan, nan]]])
def test_ranks_need_two_models_on_two_data_sets(table):
    assert across_datasets(by_dataset(table), True) is None
