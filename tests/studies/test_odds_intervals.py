"""The intervals of odds ratios, against statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit

from samefold.studies.explain.likelihood import DEPENDENT, FEW_GROUPS, SEPARATED, Likelihood
from samefold.studies.explain.odds import ENCODED, OWN, SELECTED, UNPENALISED
from samefold.studies.explain.plan import ODDS
from studies.insight_runs import drawn, run, table_of, verdict_of, words

PLAIN = {"kind": "logistic_regression", "params": {"C": float("inf")}}
GROUPS = np.arange(400) // 10


def patients(classes=2):
    """Rows of a group are alike, the year is far from 0, and class 0 is the commonest."""
    random = np.random.default_rng(0)
    features = pd.DataFrame(
        {
            "year": random.integers(2000, 2020, 40)[GROUPS].astype(float),
            "dose": random.normal(0.003, 0.001, 400),
            "sex": pd.Series(random.choice(["f", "f", "m"], 400), dtype="str"),
        }
    )
    risk = expit(500 * features["dose"] - 2.3 + random.normal(size=40)[GROUPS])
    return features, (random.random(400) < risk) * random.integers(1, classes, 400)


def design(features):
    return features.assign(sex=(features["sex"] == "m") * 1.0, one=1.0)


def tables(features, target, model=PLAIN, groups=None, **settings):
    data = table_of(features, target, list("abc")[: max(target) + 1], groups=groups)
    view = run("explain", data, ODDS, models=[model], **settings)
    return view.findings[0][1].tables, view


def assert_equal(table, fit, rows=slice(None)):
    logs = np.log(table[["ci_low", "ci_high"]][rows])
    np.testing.assert_allclose(table["log_odds"][rows], np.ravel(fit.params), rtol=1e-6)
    np.testing.assert_allclose(logs, fit.conf_int(), rtol=1e-6)
    np.testing.assert_allclose(table["p_value"][rows], np.ravel(fit.pvalues), rtol=1e-5)


@pytest.mark.parametrize("groups", [None, GROUPS])
def test_ratios_intervals_and_intercept_are_those_of_statsmodels(groups):
    features, target = patients()
    found, view = tables(features, target, groups=groups)
    robust = {"cov_type": "cluster", "cov_kwds": {"groups": GROUPS}, "use_t": True}
    fit = sm.Logit(target, design(features)).fit(disp=0, **({} if groups is None else robust))
    assert_equal(found[OWN], fit)
    pd.testing.assert_frame_equal(found[OWN], found[UNPENALISED])
    _, table = drawn(view)[1:]
    ratio, (low, high) = np.exp(fit.params["sex"]), np.exp(fit.conf_int().loc["sex"])
    term, printed, interval, *_ = table.rows[2]
    assert term == "sex: m in place of f" and table.rows[3][0] == "Intercept"
    shown = list(map(float, [printed, *interval.split(" to ")]))
    assert shown == pytest.approx([ratio, low, high], rel=5e-3)
    assert ("allow for the 40 groups" in table.caption) == (groups is not None)


@pytest.mark.parametrize("groups", [None, GROUPS])
def test_three_classes_are_the_multinomial_model_of_statsmodels(groups):
    features, target = patients(3)
    table = tables(features, target, groups=groups)[0][OWN]
    fit = sm.MNLogit(np.asarray(target), design(features).to_numpy()).fit(disp=0)
    covariance = fit.cov_params()
    if groups is not None:
        sums = pd.DataFrame(fit.model.score_obs(fit.params)).groupby(groups).sum().to_numpy()
        covariance = covariance @ sums.T @ sums @ covariance * 40 / 39 * 399 / 392
    np.testing.assert_allclose(table["log_odds"], fit.params.ravel(), rtol=1e-6)
    errors = np.sqrt(np.diag(covariance)).reshape(2, 4).T.ravel()
    np.testing.assert_allclose(table["standard_error"], errors, rtol=1e-5)


@pytest.mark.parametrize(
    ("model", "said"),
    [
        ({"kind": "logistic_regression", "params": {"C": 0.01}}, "a penalty (C = 0.01)"),
        (PLAIN | {"class_weights": "balanced"}, "has class weights"),
    ],
)
def test_a_penalised_or_weighted_fit_borrows_no_interval(model, said):
    features, target = patients()
    found, view = tables(features, target, model)
    assert_equal(found[UNPENALISED], sm.Logit(target, design(features)).fit(disp=0))
    assert found[OWN][["ci_low", "ci_high", "p_value"]].isna().all(axis=None)
    assert not np.allclose(found[OWN]["log_odds"], found[UNPENALISED]["log_odds"], rtol=0.01)
    table = drawn(view)[-1]
    assert said in table.caption and table.header[-1] == "In Logistic regression"
    assert float(table.rows[2][-1]) == pytest.approx(found[OWN]["odds_ratio"][2], rel=5e-3)


def test_dependent_and_separating_columns_leave_the_others_their_intervals():
    features, target = patients()
    is_marked = (target == 1) & (np.arange(400) < 30)
    more = features.assign(grams=features["dose"] * 1000, marker=is_marked * 1.0)
    table = tables(more, target)[0][OWN].set_index("feature")
    notes = {"dose": DEPENDENT, "grams": DEPENDENT, "marker": SEPARATED}
    assert table["note"].dropna().to_dict() == notes
    assert table.loc[list(notes), ["odds_ratio", "ci_low", "p_value"]].isna().all(axis=None)
    # The marked rows are predicted exactly, and so tell nothing of the other columns.
    fit = sm.Logit(target[~is_marked], design(features)[~is_marked]).fit(disp=0)
    for ours, theirs in {"year": "year", "sex": "sex", "(intercept)": "one"}.items():
        found = table.loc[ours, ["log_odds", "standard_error"]]
        assert list(found) == pytest.approx([fit.params[theirs], fit.bse[theirs]], rel=1e-4)


@pytest.mark.parametrize("seed", range(20))
def test_no_ratio_survives_complete_separation(seed):
    random = np.random.default_rng(seed)
    rows, columns = random.choice([20, 200, 1000]), random.integers(1, 8)
    values = random.normal(size=(rows, columns))
    sums = values @ random.normal(size=columns)
    fit = Likelihood(values, (sums > np.quantile(sums, 0.7)) * 1, None)
    assert {fit.log_odds(1, term).note for term in np.eye(columns + 1)} == {SEPARATED}


def test_a_level_of_two_groups_has_no_interval():
    features, target = patients()
    site = pd.Series(np.where(np.isin(GROUPS, [3, 4]), "small", "large"), dtype="str")
    table = tables(features.assign(site=site), target, groups=GROUPS)[0][OWN].set_index("feature")
    assert table["note"].dropna().to_dict() == {"site": FEW_GROUPS}
    assert list(table.index[table["ci_low"].isna()]) == ["site"]


def test_columns_chosen_by_the_classes_get_no_intervals():
    features, target = patients()
    chosen = tables(features, target, PLAIN | {"select": 1})[0][UNPENALISED]
    assert list(chosen["feature"]) == ["dose", "(intercept)"]
    assert chosen["ci_low"].isna().all() and set(chosen["note"]) == {SELECTED}


def test_a_column_encoded_by_the_classes_is_left_out_of_the_fit_that_has_intervals():
    features, target = patients()
    codes = pd.Series(np.arange(400) % 150).astype("str")
    found = tables(features.assign(code=codes), target)[0]
    is_encoded = found[UNPENALISED]["note"] == ENCODED
    own = found[OWN][is_encoded].set_index("feature")["odds_ratio"].dropna()
    assert list(own.index) == ["code (share of b)", "code (log frequency)"]
    without = tables(features, target)[0][UNPENALISED]
    assert list(found[UNPENALISED]["ci_low"][~is_encoded]) == pytest.approx(list(without["ci_low"]))


@pytest.mark.parametrize(
    ("metric", "own", "is_shown"),
    [("auc", 0.45, False), ("auc", 0.5, True), ("brier", 0.55, False), ("brier", 0.45, True)],
)
def test_a_model_below_the_baseline_shows_no_ratios(metric, own, is_shown):
    verdict = verdict_of({"baseline": 0.5, "logistic_regression": own}, metric=metric)
    text = words(drawn(tables(*patients())[1], verdict=verdict))
    assert ("Intercept" in text) == is_shown
    assert (f"{own:.3f} is worse than the baseline's 0.500" in text) != is_shown
