"""Figures from papers and from scikit-learn's example on comparing models."""

import pytest
from made_predictions import published

from samefold.evaluation.inference.design import Variance
from samefold.evaluation.inference.differences import Difference
from samefold.evaluation.inference.ranks import across_datasets


def moons_difference(rival):
    """With the example's variance, which is Nadeau and Bengio's."""
    table = published("moons_fold_auc.csv")
    leads = table["rbf"] - table[rival]
    return Difference(leads.mean(), Variance((1 / 100 + 1 / 9) * leads.var(), 99))


def test_a_difference_with_a_given_variance_gets_the_examples_p_value_and_interval():
    difference = moons_difference("linear")
    interval = difference.interval()
    assert difference.p_value == pytest.approx(0.455, abs=5e-4)
    assert (interval.low, interval.high) == pytest.approx((-0.016445, 0.036445), abs=1e-6)


@pytest.mark.parametrize(
    ("rival", "t", "worse_equivalent_better"),
    [("linear", 0.750, (0.068, 0.432, 0.500)), ("3_poly", 1.657, (0.018, 0.100, 0.882))],
)
def test_the_probabilities_within_a_margin(rival, t, worse_equivalent_better):
    difference = moons_difference(rival)
    assert difference.value / difference.error == pytest.approx(t, abs=5e-4)
    assert difference.probabilities(0.01) == pytest.approx(worse_equivalent_better, abs=5e-4)


@pytest.mark.parametrize("higher_is_better", [False, True])
def test_demsars_table_6(higher_is_better):
    table = published("demsar_table6_ranks.csv").set_index("dataset")
    values = (-table if higher_is_better else table).to_dict("index")
    ranks = across_datasets(values, higher_is_better)
    means = [ranks.mean_ranks[name] for name in table.columns]
    assert means == pytest.approx([3.143, 2.000, 2.893, 1.964], abs=5e-4)
    statistics = (ranks.chi_square, ranks.critical_difference)
    assert statistics == pytest.approx((9.28, 1.25), abs=5e-3)
    # No two mean ranks are as far apart as the critical difference.
    assert ranks.cliques == (("C4.5+m+cf", "C4.5+m", "C4.5+cf", "C4.5"),)
    assert "no single pair is shown to differ" in ranks.sentence
