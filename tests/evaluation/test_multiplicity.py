import numpy as np
import pytest

from samefold.evaluation.inference.design import Design, Estimate
from samefold.evaluation.inference.differences import holm
from samefold.evaluation.inference.multiplicity import against_the_best, any_of

UNITS = 2000
# No dependence, so the tests are as sharp as they can be and no slack hides an error.
EXACT = Design(np.arange(UNITS), np.zeros(UNITS), np.zeros(UNITS), UNITS)


def estimate(rows):
    return Estimate(rows.mean(), (rows - rows.mean()) / UNITS, np.zeros(1), 0.0)


def test_holms_adjustment_of_an_example_worked_by_hand():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


@pytest.mark.parametrize("correlation", [0, 0.5, 0.9])
def test_hunters_bound_lies_between_the_simulated_chance_and_bonferronis(correlation):
    shared, *own = np.random.default_rng(0).normal(size=(7, 300_000))
    tests = correlation**0.5 * shared + (1 - correlation) ** 0.5 * np.array(own)
    beyond = tests > 2.5758  # Two-sided p = 0.01.
    bound = any_of(0.01, np.full(5, correlation))
    assert 2 * beyond.any(axis=0).mean() - 0.002 < bound < 0.06
    both = (beyond[:-1] & beyond[1:]).mean(axis=1).sum()
    assert bound == pytest.approx(0.06 - 2 * both, abs=0.001)


def test_a_copy_of_a_rival_costs_no_power_but_another_rival_does():
    best, other, last = np.random.default_rng(0).normal([[0.1], [0.05], [0]], size=(3, UNITS))

    def p_value(*models):
        return against_the_best([estimate(rows) for rows in models], EXACT)[-1].p_value

    assert p_value(best, best, best, last) == pytest.approx(p_value(best, last))
    assert 1.5 < p_value(best, other, last) / p_value(best, last) <= 2


def test_among_equals_a_given_model_is_seldom_put_behind():
    random = np.random.default_rng(0)
    behind = []
    for _ in range(300):
        estimates = sorted(map(estimate, random.normal(size=(5, UNITS))), key=lambda e: -e.value)
        behind.append(sum(not item.is_tied for item in against_the_best(estimates, EXACT)) / 5)
    assert 0.01 < np.mean(behind) < 0.035
