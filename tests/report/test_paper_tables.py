"""One clinical comparison, from the table to the numbers and the blocks of a paper."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import samefold
from projects import unlinked

RANDOM = np.random.default_rng(0)
PATIENT = np.arange(600) // 2
MARKER = RANDOM.normal(size=300)
TABLE = pd.DataFrame(
    {
        "visit": [f"{number:05}" for number in range(600)],
        "patient": [f"P{number}" for number in PATIENT],
        "marker": MARKER[PATIENT] + RANDOM.normal(0, 0.2, 600),
        "smoker": RANDOM.integers(2, size=300)[PATIENT],
        "site": RANDOM.choice(["<b>north", "south", None], 300, p=[0.5, 0.48, 0.02])[PATIENT],
        "age": RANDOM.normal(60, 9, 300).round(1)[PATIENT],
        "outcome": np.where(RANDOM.random(300) < expit(1.3 * MARKER - 2), "died", "lived")[PATIENT],
    }
)
TABLE.loc[[0, 7, 8], "outcome"] = None
TABLE.loc[20:29, "marker"] = np.nan
USED = TABLE.dropna(subset="outcome")


@pytest.fixture(scope="module")
def results():
    weighted = {"kind": "logistic_regression", "class_weights": "balanced"}
    return samefold.compare(
        TABLE,
        **{"target": "outcome", "positive": "died", "group": "patient", "id": "visit"},
        **{
            "subgroups": ["site", "age"],
            "drop": ["age"],
            "metric": "balanced_accuracy",
            "cores": 1,
        },
        resampling={"method": "holdout", "test_size": 0.5},
        models=[
            {"name": "weighted", "calibrate": False, **weighted},
            {"name": "mended", "calibrate": True, **weighted},
        ],
        final_model="weighted",
    )


def described(results, column, level=None):
    table = results.tables["characteristics"].fillna({"column": "", "level": "", "class": "all"})
    rows = table[(table["column"] == column) & (table["level"] == (level or ""))]
    return rows.pivot(index="class", columns="statistic", values="value")


def test_a_model_that_overstates_the_risk_is_warned_of_and_the_advice_mends_it(results):
    [check] = results.tables["checks"].query("check == 'calibration'").itertuples()
    tested = results.tables["predictions"].query("model == 'weighted'")
    expected, observed = tested["score_died"].mean(), (tested["actual"] == "died").mean()
    assert check.status == "warning" and check.message in results.summary
    assert f"'died' is {expected:.0%}, and the observed share is {observed:.0%}" in check.message
    assert "class weights" in check.message and "`calibrate: true`" in check.message
    intercepts = results.tables["metrics"].query("metric == 'calibration_intercept'")
    holds_zero = intercepts.set_index("model").eval("ci_low < 0 < ci_high")
    assert holds_zero["mended"] and not holds_zero["weighted"]


def test_numbers_are_described_as_pandas_describes_them(results):
    names = {"25%": "q1", "50%": "median", "75%": "q3", "std": "sd"}
    for column in ("marker", "age"):
        expected = USED.groupby("outcome")[column].describe()
        expected.loc["all"] = USED[column].describe()
        expected = expected.drop(columns=["min", "max"]).rename(columns=names)
        found = described(results, column)
        assert found.loc[expected.index, expected.columns].to_numpy() == pytest.approx(expected)
        died, lived = expected.loc["died"], expected.loc["lived"]
        smd = (died["mean"] - lived["mean"]) / np.sqrt((died["sd"] ** 2 + lived["sd"] ** 2) / 2)
        assert found.loc["all", "smd"] == pytest.approx(smd)
        assert found.loc["all", "missing"] == USED[column].isna().sum()


@pytest.mark.parametrize(("column", "level"), [("site", "south"), ("smoker", 1)])
def test_levels_are_counted_in_rows_and_in_groups(results, column, level):
    found, rows = described(results, column, str(level)), USED[USED[column] == level]
    shares = pd.crosstab(USED[column], USED["outcome"], normalize="columns").loc[level]
    for label, part in rows.groupby("outcome"):
        expected = len(part), part["patient"].nunique(), 100 * shares[label]
        assert tuple(found.loc[label, ["count", "groups", "percent"]]) == pytest.approx(expected)
    assert found.loc["all", "groups"] == rows["patient"].nunique()


def test_the_flow_accounts_for_every_row(results):
    tested = results.tables["predictions"]["row"].nunique()
    assert results.tables["flow"].set_index("step")["rows"].to_dict() == {
        **{"read": 600, "left out": 3, "used": 597},
        **{"only trained on": 597 - tested, "tested": tested},
    }


def test_predictions_carry_the_group_and_the_identifier(results):
    predictions = results.tables["predictions"]
    source = TABLE.iloc[predictions["row"]]
    assert list(predictions["id"]) == list(source["visit"])
    assert list(predictions["group"]) == list(source["patient"])


def test_subgroups_divide_the_tested_rows_also_by_a_number_that_is_no_feature(results):
    sizes = results.tables["subgroups"].query("model == 'weighted' and metric == 'auc'")
    tested = results.tables["predictions"]["row"].nunique()
    assert sizes.groupby("column")["rows"].sum().to_dict() == {"age": tested, "site": tested}
    assert sizes.query("column == 'age'")["level"].str.match("up to|over").sum() == 4
    assert "too small" in sizes.set_index("level").loc["(missing)", "note"]


def test_net_benefit_has_both_defaults(results):
    values = results.tables["net_benefit"].query("threshold == 0.2").set_index("model")["value"]
    share = (results.tables["predictions"]["actual"] == "died").mean()
    assert values["treat_all"] == pytest.approx(share - (1 - share) / 4)
    assert values["treat_none"] == 0 and values["mended"] > values["treat_all"]


def test_the_page_shows_each_part_with_the_tables_numbers(results, tmp_path):
    page = unlinked(results.report(tmp_path / "report.html"))
    for part in ("calibration", "net-benefit", "subgroups", "flow", "characteristics"):
        assert f'id="data-1-{part}"' in page
    aucs = results.tables["subgroups"].query("model == 'mended' and metric == 'auc'")
    assert all(f"{value:.3f}" in page for value in aucs["value"].dropna())
    assert "&lt;b&gt;north" in page and "<b>north" not in page
