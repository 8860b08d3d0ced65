"""Which columns matter to the final model, and in which direction, in a default report."""

import re
import time
from html import unescape

import numpy as np
import pandas as pd
import pytest
from sklearn.inspection import partial_dependence
from sklearn.linear_model import LogisticRegression

from example_tables import dataset_of
from projects import unlinked
from samefold.evaluation.effects import effects_of
from saved_models import compared, loans


@pytest.fixture(scope="module")
def results():
    return compared(loans(900))


def risks(results, column):
    table = results.tables["effects"]
    return table[(table["column"] == column) & (table["class"] == "yes")].set_index("at")[
        "probability"
    ]


def test_the_effects_are_scikit_learns_partial_dependence_of_the_saved_model(results):
    rows = loans(900).drop(columns="late")
    for name, kind in (("interest", float), ("income", float), ("home", str)):
        found = risks(results, name)
        grid = {name: np.array([kind(at) for at in found.index])}
        expected = partial_dependence(results.model, rows, [name], custom_values=grid)
        assert found.to_numpy() == pytest.approx(expected["average"][0], abs=0.025)
    assert risks(results, "interest").is_monotonic_increasing
    assert (
        risks(results, "income").is_monotonic_decreasing
        and risks(results, "home").idxmin() == "own"
    )


def test_the_page_says_what_the_tables_hold(results, tmp_path):
    page = unescape(unlinked(results.report(tmp_path / "report.html")))
    weights = results.tables["final_importance"].set_index("column")
    assert list(weights.index[:2]) == ["interest", "income"] and weights["ci_low"]["noise"] < 0
    assert re.search("is shown to rely on 'interest'(,| and) 'income'", page)
    rising, falling = risks(results, "interest"), risks(results, "income")
    for verb, own in (("rises", rising), ("falls", falling)):
        ends = (f"{own.iloc[at]:.0%} at {own.index[at]}" for at in (0, -1))
        assert "The probability of 'yes' {} from {} to {}.".format(verb, *ends) in page
    top = results.tables["gains"].query("model == 'chosen' and share == 0.1").iloc[0]
    assert (
        f"you find {top['captured']:.0%} of all 'yes' rows. That is {top['lift']:.1f} times" in page
    )
    single = float(re.search(r"At a coverage of 90%, (\d+)% of the rows", page)[1]) / 100
    sizes = results.model.predict_set(loans(5000, seed=1)).sum(axis=1)
    assert (sizes == 1).mean() == pytest.approx(single, abs=0.04)


class Picky(LogisticRegression):
    """It refuses many rows at once, or with a `C` of 2 is slow."""

    def predict_proba(self, X):
        if self.C == 2:
            time.sleep(len(X) / 20_000)
        elif len(X) > 400:
            raise ValueError("too many rows")
        return super().predict_proba(X)


@pytest.mark.parametrize("penalty", [1, 2], ids=["refuses", "slow"])
def test_a_model_that_gives_no_effects_is_still_kept(penalty):
    results = compared(loans(), Picky(C=penalty), time_limit=0.5)
    assert results.tables["effects"].empty and len(results.model.predict(loans(5))) == 5


def test_percentages_are_shown_as_the_user_wrote_them(tmp_path):
    results = compared(loans().assign(interest=lambda rows: rows["interest"].map("{}%".format)))
    first, *_, last = (100 * float(at) for at in risks(results, "interest").index)
    page = unlinked(results.report(tmp_path / "report.html"))
    assert 5 < first < 7 and re.search(rf"% at {first:g}% to \d+% at {last:g}%", page)


def test_a_column_that_a_model_has_only_memorised_does_not_matter():
    tree = {"kind": "decision_tree", "params": {"min_samples_leaf": 1}, "calibrate": False}
    results, rows = compared(loans(900), tree), loans(900)
    shuffled = rows.assign(noise=rows["noise"].to_numpy()[::-1])
    assert (
        results.model.score(rows, rows["late"]) - results.model.score(shuffled, rows["late"]) > 0.05
    )
    noise = results.tables["final_importance"].set_index("column").loc["noise"]
    assert noise["ci_low"] < 0 and abs(noise["importance"]) < 0.04


def test_among_very_many_columns_the_real_ones_lead_and_the_choice_flatters_no_other():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 150))).add_prefix("gene")
    results = compared(pd.concat([noise, loans(300)], axis=1))
    weights = results.tables["final_importance"].set_index("column")
    assert weights.index[0] == "interest" and len(weights) < 120
    assert (weights.filter(like="gene", axis=0)["ci_low"] > 0).mean() < 0.05
    assert "interest" in set(results.tables["effects"]["column"])


@pytest.mark.parametrize(
    "settings",
    [
        {
            "resampling": {"method": "leave_one_out"},
            "models": [{"name": "chosen", "kind": "gaussian_nb", "calibrate": False}],
        },
        {"resampling": {"method": "holdout", "repeats": 2}},
        {"resampling": {"method": "time", "column": "begun", "folds": 2}},
        {"centre": "branch", "resampling": None},
    ],
    ids=["leave one out", "holdout", "time", "centres"],
)
def test_every_way_to_split_has_them(settings):
    table = loans(100 if "models" in settings else 400, seed=2)
    table["begun"] = pd.Timestamp("2020") + pd.to_timedelta(3 * table.index, "D")
    table["branch"] = np.resize(list("abc"), len(table))
    results = compared(table, **settings)
    assert results.tables["final_importance"]["column"][0] == "interest"
    assert all(re.fullmatch(r"20\d\d(-\d\d| Q\d)?", at) for at in risks(results, "begun").index)
    assert len(risks(results, "begun")) > 1


def test_a_wide_table_reaches_the_model_in_small_batches():
    values = np.random.default_rng(0).normal(size=(300, 3000))
    data, sizes = dataset_of(pd.DataFrame(values).rename(columns=str), (values[:, 7] > 0) * 1), []

    def predict(rows):
        sizes.append(rows.size)
        risk = 1 / (1 + np.exp(-rows["7"].to_numpy()))
        return np.column_stack([1 - risk, risk])

    [effect] = [each for each in effects_of(predict, data) if each.column == "7"]
    assert max(sizes) <= 2_000_000
    truth = 1 / (1 + np.exp(-np.array(effect.places)))
    np.testing.assert_allclose(np.array(effect.probabilities)[:, 1], truth)
