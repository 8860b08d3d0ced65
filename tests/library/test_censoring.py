"""The figures from R are those of riskRegression's Score, survival's coxph and cmprsk's crr."""

import numpy as np
import pandas as pd
import pytest
from benchmarks.simulation.samples import censored
from sklearn.metrics import roc_auc_score
from statsmodels.duration.hazard_regression import PHReg
from statsmodels.duration.survfunc import CumIncidenceRight, SurvfuncRight

import samefold
from projects import BAYES, LOGISTIC
from samefold import UserError
from sampled_tables import YEAR, compare, lung, melanoma, overall, text_of

LUNG = lung().drop(columns="inst")
ON_LUNG = {"target": "status", "follow_up": YEAR}
COX = {"kind": "cox", "calibrate": False}
PLAIN_COX = COX | {"params": {"alpha": 0}}
FIVE_YEARS = {"column": "time", "horizon": 1826, "competing": [3]}
ON_MELANOMA = {"target": "status", "positive": 1, "follow_up": FIVE_YEARS}


@pytest.fixture(scope="module")
def results():
    studies = ["surfaces", "explain", "learning"]
    given = {"models": [LOGISTIC, COX], "subgroups": ["sex"], "studies": studies}
    return compare(LUNG, final_model="cox", **ON_LUNG, **given)


def mortality(table, by=365):
    curve = SurvfuncRight(table.time, table.status == 2)
    return 1 - curve.surv_prob[curve.surv_times <= by][-1]


def test_no_patient_is_lost_and_the_risk_is_kaplan_and_meiers(results):
    assert (
        "overall risk is 58.8%. Of the 227 rows, 42 left follow-up before then" in results.summary
    )
    flow = results.tables["flow"].set_index("step")["rows"]
    assert flow.to_dict() == {"read": 227, "used": 227, "censored": 42, "tested": 227}
    rows = results.tables["predictions"].query("model == 'cox'")
    assert rows["actual"].isna().sum() == (rows["weight"] == 0).sum() == 42
    assert np.average(rows["actual"] == "2", weights=rows["weight"]) == pytest.approx(
        mortality(LUNG)
    )
    assert results.model.positive_ == 2 and "time" not in results.model.feature_names_in_
    assert results.model.predict_proba(LUNG)[:, 1].mean() == pytest.approx(0.588, abs=0.01)


def test_a_subgroup_has_its_own_censoring(results):
    rows = results.tables["subgroups"].query("model == 'baseline' and metric == 'accuracy'")
    for level, own in LUNG.groupby("sex"):  # The baseline calls everyone dead.
        [row] = rows[rows["level"] == str(level)].itertuples()
        assert (row.rows, row.value) == (len(own), pytest.approx(mortality(own)))


def test_the_risk_groups_have_kaplan_and_meiers_risks(results, tmp_path):
    risks = results.tables["predictions"].query("model == 'cox'").set_index("row")["score_2"]
    groups = LUNG.groupby(pd.qcut(risks.sort_index(), 4, labels=False).to_numpy())
    found = results.tables["risk_groups"].query("model == 'cox'")
    assert found["observed"].tolist() == pytest.approx([mortality(own) for _, own in groups])
    assert (found["ci_low"] < found["observed"]).all() and found["rows"].sum() == 227
    text = text_of(results, tmp_path)
    assert "Kaplan-Meier curves: Cox regression" in text and "(censored)" in text
    assert "independent of the features and the outcome" in text and "did not finish" not in text
    assert "the scores used those of the whole table" in text


def with_a_score(table, score, **settings):
    """The score is tested as it is, on all rows at once."""
    table = table.assign(risk=score)
    found = compare(table, models={"risk": {"score": "risk"}}, **settings)
    return overall(samefold.validate(found.model, table), "risk")["value"]


def test_the_auc_and_the_brier_score_are_those_of_r():
    found = with_a_score(LUNG, LUNG.age / 100 - LUNG.sex / 8 + 0.1, **ON_LUNG)
    assert found[["auc", "brier"]].tolist() == pytest.approx([0.5748596, 0.2411417], abs=1e-6)
    table = melanoma()
    found = with_a_score(table, table.thickness / 25 + table.ulcer / 5, **ON_MELANOMA)
    assert found[["auc", "brier"]].tolist() == pytest.approx([0.7686103, 0.1476543], abs=1e-6)


def test_with_a_competing_event_the_risk_is_aalen_and_johansens():
    table = melanoma()
    found = compare(table, **ON_MELANOMA, final_model="baseline")
    curves = CumIncidenceRight(table.time, table.status.map({1: 1, 2: 0, 3: 2}))
    assert found.model.classes_.tolist() == ["1", "not 1"]
    assert found.model.predict_proba(table)[0, 0] == pytest.approx(
        curves.cinc[0][curves.times <= 1826][-1]
    )


def log_hazard_ratios(model, table, columns):
    """And the risk of the first row."""
    first = table.iloc[[0] * (len(columns) + 1)].reset_index(drop=True).astype(float)
    for row, name in enumerate(columns, 1):
        first.loc[row, name] += 1
    risks = model.predict_proba(first)[:, list(model.classes_).index(model.positive_)]
    logs = np.log(-np.log1p(-risks))
    return logs[1:] - logs[0], risks[0]


def test_cox_has_the_coefficients_and_the_risks_of_other_programs():
    columns = ["age", "sex"]
    model = compare(LUNG, models=[PLAIN_COX], features=columns, **ON_LUNG).model
    ratios, risk = log_hazard_ratios(model, LUNG, columns)
    other = PHReg(LUNG.time, LUNG[columns], LUNG.status == 2, ties="efron").fit()
    assert ratios == pytest.approx(other.params, rel=1e-4) and risk == pytest.approx(
        0.7288256, rel=1e-5
    )
    weights = 1 + np.arange(len(LUNG)) % 4
    model = compare(
        LUNG, models=[PLAIN_COX], features=columns, sample_weight=weights, **ON_LUNG
    ).model
    ratios, risk = log_hazard_ratios(model, LUNG, columns)
    assert [*ratios, risk] == pytest.approx([0.01285653, -0.5947257, 0.758268], rel=1e-4)


def test_with_a_competing_event_cox_is_fine_and_grays_model():
    columns, table = ["thickness", "age"], melanoma()
    model = compare(table, models=[PLAIN_COX], features=columns, **ON_MELANOMA).model
    ratios, risk = log_hazard_ratios(model, table, columns)
    assert [*ratios, risk] == pytest.approx([0.141096, 0.00811545, 0.386292], rel=1e-3)


def test_cox_joins_the_default_models_and_needs_follow_up():
    assert "cox" in set(
        compare(LUNG, models=None, effort="quick", **ON_LUNG).tables["verdict"].model
    )
    with pytest.raises(UserError, match="a Cox model needs the time to the event"):
        compare(LUNG, target="status", models=["cox"])


def test_a_folds_own_follow_up_shapes_nothing_that_predicts_it():
    table = LUNG.assign(fold=np.arange(len(LUNG)) % 3)
    models = ["logistic_regression", "cox", {"kind": "ensemble", "members": [LOGISTIC, BAYES, COX]}]
    given = {"resampling": {"method": "predefined", "column": "fold"}, "models": models}
    changed = table.assign(time=table.time.mask((table.fold == 0) & (table.status == 1), 30))
    one, other = (
        compare(each, **ON_LUNG, **given).tables["predictions"] for each in (table, changed)
    )
    is_same = (one["score_2"] == other["score_2"]).groupby(one["fold"])
    assert is_same.all()[0] and not is_same.any()[1]


@pytest.mark.parametrize("method", ["kfold", "leave_one_out", "time", "holdout"])
def test_the_saved_model_has_the_true_risk_under_heavy_censoring(method):
    sample, settings, new = censored(0.9, 0, np.random.default_rng(3))
    group = np.arange(len(sample)) // 25 if method == "leave_one_out" else None
    settings |= {"models": [LOGISTIC], "resampling": {"method": method}, "group": group}
    found = compare(sample, **settings)
    known = sample[(sample.y == 1) | (sample.time >= 1)]
    assert ((known.y == 1) & (known.time <= 1)).mean() > new.y.mean() + 0.1
    assert found.model.predict_proba(new)[:, 1].mean() == pytest.approx(new.y.mean(), abs=0.04)
    assert overall(found, "baseline").loc["auc", "value"] == 0.5


def test_censoring_that_follows_the_risk_gets_a_warning(results):
    sample, settings, _ = censored(0.1, 0, np.random.default_rng(0))
    is_lost = (sample.x0 > 0) & (sample.time > 0.3) & (sample.index % 3 > 0)
    sample.loc[is_lost, ["time", "y"]] = 0.3, 0
    for found, status in ((compare(sample, **settings), "warning"), (results, "passed")):
        assert found.tables["checks"].query("check == 'censoring'")["status"].item() == status


@pytest.mark.parametrize(
    "as_column",
    [
        lambda entry: 2000 + (4 * entry).astype(int),
        lambda entry: pd.Timestamp("2015-01-01") + pd.to_timedelta((365 * entry).round(), unit="D"),
        lambda entry: np.where(entry > 1, "joined late", "founder"),
        lambda entry: np.where(entry > 1, np.nan, np.arange(len(entry)) % 7),
    ],
    ids=["period", "date", "category", "gaps"],
)
def test_a_column_that_tells_who_entered_too_late_is_left_out(as_column):
    sample, settings, new = censored(0, 0, np.random.default_rng(0))
    entry = np.random.default_rng(1).uniform(0, 2, len(sample))  # The study ends at 2.
    sample["y"], sample["time"] = (
        sample.y * (sample.time < 2 - entry),
        sample.time.clip(0, 2 - entry),
    )
    found = compare(sample.assign(entered=as_column(entry)), **settings)
    assert "'entered' was left out, as it marks" in found.summary
    assert list(found.model.feature_names_in_) == ["x0", "x1", "x2", "x3"]
    assert found.model.predict_proba(new)[:, 1].mean() == pytest.approx(new.y.mean(), abs=0.05)


def staggered(rows=6000):
    """Patients enter over three years, the study then ends, and the risk never changes."""
    random = np.random.default_rng(0)
    x, entry = random.normal(size=rows), random.uniform(0, 3, rows)
    times = random.exponential(1 / (0.4 * np.exp(0.7 * x)))
    table = pd.DataFrame({"x": x, "entry": entry, "time": np.minimum(times, 3 - entry)})
    table = table.assign(y=1 * (times < 3 - entry), sex=np.arange(rows) % 2)
    return table, roc_auc_score(times <= 1, x)


@pytest.mark.parametrize("method", ["time", "predefined"])
def test_later_rows_are_scored_by_their_own_censoring(method, tmp_path):
    table, auc = staggered()
    if method == "predefined":
        table["entry"] = np.where(table.entry > 1.6, "test", "train")
    given = {"resampling": {"method": method, "column": "entry"}, "subgroups": ["sex"]}
    found = compare(table, follow_up={"column": "time", "horizon": 1}, **given)
    values = overall(found)["value"]
    assert values["observed_to_expected"] == pytest.approx(1, abs=0.1)
    assert values["auc"] == pytest.approx(auc, abs=0.025)
    ratios = found.tables["subgroups"].query("metric == 'observed_to_expected'")["value"]
    assert len(ratios) and ratios.between(0.85, 1.15).all()
    assert "the scores used those of each test fold" in text_of(found, tmp_path)


def test_a_calibration_on_later_rows_allows_for_their_censoring():
    table, model = staggered()[0], {"kind": "logistic_regression", "calibrate": True}
    given = {"resampling": {"method": "time", "column": "entry"}, "models": [model]}
    found = compare(table, follow_up={"column": "time", "horizon": 1}, **given)
    true = 1 - np.exp(-0.4 * np.exp(0.7 * table.x))
    assert found.model.predict_proba(table)[:, 1].mean() == pytest.approx(true.mean(), abs=0.02)


def test_a_test_set_that_is_too_recent_for_the_horizon_is_refused():
    table = staggered(600)[0]
    table["entry"] = np.where(table.entry > 2.2, "test", "train")
    given = {"resampling": {"method": "predefined", "column": "entry"}}
    with pytest.raises(UserError, match=r"fold 0 tests was followed to the horizon.* is 0\.7"):
        compare(table, follow_up={"column": "time", "horizon": 1}, **given)


def test_a_marker_of_rows_that_all_die_early_is_kept():
    sample, settings, _ = censored(0.9, 0, np.random.default_rng(0))
    random, is_grave = np.random.default_rng(1), sample.index < 150
    times = random.exponential([1 / 0.9, 1 / 6], (150, 2))
    sample.loc[is_grave, "time"], sample.loc[is_grave, "y"] = times.min(1), times.argmin(1)
    assert sample.time[is_grave].max() < 1 and (sample.y[is_grave] == 0).sum() > 10
    found = compare(sample.assign(stage=np.where(is_grave, "IV", "I")), **settings)
    assert "stage" in found.model.feature_names_in_


def test_follow_up_that_ends_at_the_horizon_is_not_censored():
    ended = LUNG.assign(time=LUNG.time.clip(upper=365), status=LUNG.status.mask(LUNG.time > 365, 1))
    one, other = (overall(compare(each, **ON_LUNG))["value"]["brier"] for each in (LUNG, ended))
    assert one == other


@pytest.mark.parametrize(
    ("name", "words", "event"),
    [
        ("status", ("alive", "dead"), "dead"),
        ("os", ("0:LIVING", "1:DECEASED"), "1:DECEASED"),
        ("event", (False, True), True),
        ("relapse", (0, 1), 1),
    ],
)
def test_the_event_is_known_by_its_value(name, words, event):
    table = LUNG.drop(columns="status").assign(**{name: np.array(words)[LUNG.status - 1]})
    found = compare(table, target=name, follow_up=YEAR)
    assert found.model.positive_ == event and "58.8%" in found.summary
    assert set(found.model.classes_) == set(words)


DATES = pd.Timestamp("2020-01-01") + pd.to_timedelta(LUNG.time, unit="D")


@pytest.mark.parametrize(
    ("table", "settings", "message"),
    [
        (
            LUNG,
            {"follow_up": YEAR | {"horizon": 900}},
            "3 of 227 rows .* longest horizon .* is 740",
        ),
        (
            LUNG,
            {"follow_up": YEAR | {"horizon": 1}},
            "the first has it at 5. Give the horizon in the unit",
        ),
        (LUNG, {"follow_up": "time"}, "horizon: this key is needed"),
        (LUNG.assign(time=LUNG.time - 6), {}, "'-1' in .* a follow-up time is a number from 0"),
        (LUNG.assign(time=DATES), {}, "holds dates, and a length of time is needed"),
        (
            LUNG.rename(columns={"status": "died"}),
            {"target": "died"},
            "Which value .* `positive='2'`",
        ),
        (LUNG.assign(cens=LUNG.status - 1), {"target": "cens"}, "Which value of 'cens'"),
        (melanoma(), {"positive": 1}, "Beside the event '1', 'status' has '2' and '3'"),
        (LUNG, {"sample_weight": "time"}, "under both `sample_weight` and `follow_up`"),
    ],
)
def test_what_cannot_be_answered_is_refused(table, settings, message):
    with pytest.raises(UserError, match=message):
        compare(table, **ON_LUNG | settings)


def test_a_row_without_a_time_is_left_out():
    flow = compare(LUNG.assign(time=LUNG.time.mask(LUNG.index < 3)), **ON_LUNG).tables["flow"]
    assert flow.query("reason == 'no follow-up time'")["rows"].item() == 3


def test_a_cohort_may_have_its_own_column_and_unit(tmp_path):
    first, second = LUNG[::2], LUNG[1::2]
    in_years = second.drop(columns="time").assign(years=second.time / 365)
    entry = {"path": in_years, "follow_up": {"column": "years", "horizon": 1}}
    found = compare(first, external={"days": second, "years": entry}, **ON_LUNG)
    scores = overall(found, table="external").loc["brier"].set_index("cohort")["value"]
    found.model.save(tmp_path / "model.skops")
    again = samefold.validate(tmp_path / "model.skops", second)
    assert scores["days"] == scores["years"] == overall(again)["value"]["brier"]
    assert f"{mortality(second):.0%} '2' after allowing for censoring" in again.summary
    assert "Kaplan-Meier curves" in text_of(again, tmp_path)
    with pytest.raises(UserError, match=r"has no column 'time'. .* `follow_up=False`"):
        samefold.validate(found.model, in_years)
    assert (
        "after allowing for censoring"
        not in samefold.validate(found.model, in_years, follow_up=False).summary.partition(
            "The model"
        )[0]
    )
