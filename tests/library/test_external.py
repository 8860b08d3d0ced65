"""External cohorts and `validate`, against scikit-learn and statsmodels."""

import re
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.special import logit
from sklearn import metrics
from sklearn.naive_bayes import GaussianNB
from statsmodels.stats.proportion import proportion_confint

import samefold
from projects import unlinked

SETTINGS = {
    "target": "outcome",
    "group": "patient",
    "models": [{"kind": "logistic_regression", "tune": {"C": [0.1, 10]}}, "gaussian_nb"],
    "resampling": {"folds": 2},
    "operating_point": {"sensitivity": 0.8},
    "final_model": "logistic_regression",
    "cores": 1,
    "progress": False,
}


def cohort(seed, subjects=150, visits=2, ill_of_five=2, strength=1.5, age=60):
    """A subject's visits share most of their marker, and their outcome."""
    random = np.random.default_rng(seed)
    is_ill = np.arange(subjects) % 5 < ill_of_five
    marker = random.normal(strength * is_ill)
    rows = subjects * visits
    return pd.DataFrame(
        {
            "patient": np.repeat([f"patient-{seed}-{at}" for at in range(subjects)], visits),
            "marker": marker.repeat(visits) + random.normal(0, 0.2, rows),
            "age": random.normal(age, 10, rows),
            "sex": np.resize(["f", "m"], subjects).repeat(visits),
            "outcome": np.where(is_ill, "yes", "no").repeat(visits),
        }
    )


OWN, ALIKE, OLDER = cohort(0), cohort(1), cohort(2, 300, ill_of_five=4, age=72)
COHORTS = {
    "alike": ALIKE,
    "older": OLDER,
    "unrelated": cohort(3, strength=0),
    "mixed": pd.concat([OWN[:20], ALIKE]),
    "ungrouped": ALIKE.drop(columns=["patient"]),
    "one_place": ALIKE.assign(patient="Leiden"),
    "well": ALIKE[ALIKE["outcome"] == "no"],
}


@pytest.fixture(scope="module")
def results():
    return samefold.compare(OWN, **SETTINGS, external=COHORTS, subgroups=["sex"])


def overall(table, **where):
    chosen = table[table["class"].isna()].loc[lambda rows: rows["model"] == "logistic_regression"]
    for column, value in where.items():
        chosen = chosen[chosen[column] == value]
    return chosen.set_index("metric")[["value", "ci_low", "ci_high"]]


def warnings_of(results, name=None):
    checks = results.tables["checks"].query("status == 'warning'")
    own = checks[checks["message"].str.startswith(f"Cohort '{name}'")] if name else checks
    return own.groupby("check")["message"].agg(" ".join).to_dict()


def test_no_external_row_reaches_a_fit_a_threshold_a_choice_or_the_model(results):
    alone = samefold.compare(OWN, **SETTINGS, subgroups=["sex"])
    for name in ("predictions", "verdict", "tuning", "thresholds", "pairs"):
        pd.testing.assert_frame_equal(results.tables[name], alone.tables[name], check_exact=True)
    assert alone.tables["external"].empty
    assert results.model.threshold_ == alone.model.threshold_
    assert results.model.contents_["development"]["counts"] == [*OWN["outcome"].value_counts()]
    with pytest.warns(samefold.DriftWarning, match="'age'"):
        assert (results.model.predict_proba(OLDER) == alone.model.predict_proba(OLDER)).all()


def test_the_scores_are_scikit_learns_and_the_calibration_is_statsmodels(results):
    found = overall(results.tables["external"], cohort="older")
    with pytest.warns(samefold.DriftWarning):
        is_ill, called = OLDER["outcome"] == "yes", results.model.predict(OLDER) == "yes"
        risk = results.model.predict_proba(OLDER)[:, 1]
    expected = {
        "auc": metrics.roc_auc_score(is_ill, risk),
        "average_precision": metrics.average_precision_score(is_ill, risk),
        "brier": metrics.brier_score_loss(is_ill, risk),
        "log_loss": metrics.log_loss(is_ill, risk),
        "tpr": metrics.recall_score(is_ill, called),
        "ppv": metrics.precision_score(is_ill, called),
        "observed_to_expected": is_ill.mean() / risk.mean(),
    }
    assert found["value"][list(expected)].to_dict() == pytest.approx(expected)

    clustered = {"cov_type": "cluster", "cov_kwds": {"groups": OLDER["patient"].factorize()[0]}}
    y, binomial = is_ill.to_numpy(float), sm.families.Binomial()
    regressions = {
        "calibration_slope": sm.GLM(y, sm.add_constant(logit(risk)), binomial),
        "calibration_intercept": sm.GLM(y, np.ones(len(y)), binomial, offset=logit(risk)),
    }
    for metric, regression in regressions.items():
        fitted = regression.fit(**clustered)
        assert found["value"][metric] == pytest.approx(fitted.params[-1], abs=1e-6)
        # samefold takes Student's t, and corrects each subject for its leverage.
        width = found["ci_high"][metric] - found["ci_low"][metric]
        assert width == pytest.approx(np.ptp(fitted.conf_int()[-1]), rel=0.03)


def test_intervals_count_subjects_and_not_their_rows(results):
    once = ALIKE[::2]
    rows = pd.concat([once] * 4)
    right = (results.model.predict(once) == once["outcome"]).sum()
    for table, copies in ((rows, 1), (rows.drop(columns="patient"), 4)):
        found = overall(samefold.validate(results.model, table).tables["metrics"])
        wilson = proportion_confint(copies * right, copies * len(once), method="wilson")
        assert [*found.loc["accuracy"][1:]] == pytest.approx(wilson, abs=0.006)


def test_each_trouble_is_warned_of_and_a_cohort_like_the_table_is_not(results):
    assert warnings_of(results, "alike") == {}
    older = warnings_of(results, "older")
    assert older.keys() == {"external_calibration", "external_shift", "external_operating_point"}
    assert "2 of 3 columns changed: 'age'" in older["external_shift"]
    assert "not shown to beat guessing" in warnings_of(results, "unrelated")["external_score"]
    mixed = warnings_of(results, "mixed")["external_overlap"]
    assert "For 20 of its 320 rows" in mixed and "has 10 of its 160 groups too" in mixed
    assert "no column 'patient'" in warnings_of(results, "ungrouped")["external_cohort"]
    assert "just 1 group" in warnings_of(results, "one_place")["external_cohort"]
    assert "no row of 'yes'" in warnings_of(results, "well")["external_cohort"]
    assert all(message in results.summary for message in older.values())


def test_the_page_shows_every_cohort(results, tmp_path):
    page = unlinked(results.report(tmp_path / "page.html"))
    auc = overall(results.tables["external"], cohort="older")["value"]["auc"]
    assert "&#39;older&#39; (600 rows in 300 groups, 80% &#39;yes&#39;), the AUC" in page
    assert f"is {auc:.3f} (95% interval" in page
    assert all(f"Columns of &#39;{name}&#39;" in page for name in COHORTS)


def test_the_paired_difference_on_a_cohort_is_delongs():
    models = ["logistic_regression", {"name": "old", "score": "age"}]
    given = SETTINGS | {"group": None, "models": models, "operating_point": None}
    table, other = (each.assign(age=each["age"] + 8 * each["marker"])[::2] for each in (OWN, OLDER))
    found = samefold.compare(table, **given, external=other)
    is_ill = (other["outcome"] == "yes").to_numpy()
    scores = found.model.predict_proba(other)[:, 1], other["age"].to_numpy()
    new, old = (score[is_ill, None] > score[~is_ill] for score in scores)
    wins = new * 1.0 - old
    error = np.sqrt(sum(stats.sem(wins.mean(axis=axis)) ** 2 for axis in (0, 1)))
    text = " ".join(re.sub(r"<[^>]*>", " ", found._page()).split()).replace("−", "-")
    cells = re.search(
        r"Cohort.*Against Difference 95% interval p-value old (\S+) (\S+) to (\S+)", text
    )
    expected = wins.mean() + np.array([0, -1.97, 1.97]) * error
    assert list(map(float, cells.groups())) == pytest.approx(expected, abs=0.003)


def test_a_saved_model_is_validated_as_in_the_comparison(results, tmp_path):
    results.model.save(file := tmp_path / "model.skops")
    found = samefold.validate(file, OLDER.drop(columns="outcome"), OLDER["outcome"])
    expected = overall(results.tables["external"], cohort="older")
    pd.testing.assert_frame_equal(overall(found.tables["metrics"]), expected)
    assert found.tables["metrics"].dtypes.equals(results.tables["metrics"].dtypes)
    assert warnings_of(results, "older")["external_shift"].endswith(
        warnings_of(found)["external_shift"]
    )
    with ZipFile(file) as archive:
        stored = b"".join(map(archive.read, archive.namelist()))
    values = (
        form for age in OWN["age"] for form in (repr(age).encode(), np.float64(age).tobytes())
    )
    assert b"patient-0-" not in stored and not any(form in stored for form in values)


def test_shared_rows_are_found_with_the_development_table_and_not_denied_without(results):
    mixed = COHORTS["mixed"]
    assert "were not looked for" in samefold.validate(results.model, mixed).summary
    assert "For 20 of its 320" in samefold.validate(results.model, mixed, development=OWN).summary
    assert "the development table itself" in samefold.validate(results.model, OWN[::-1]).summary
    with pytest.raises(samefold.UserError, match="not the one that the model was fitted on"):
        samefold.validate(results.model, mixed, development=ALIKE)


class FailsOnAllRows(GaussianNB):
    def fit(self, X, y):
        if len(y) == len(OWN):
            raise ValueError("too many rows")
        return super().fit(X, y)


def test_arrays_with_three_classes_and_a_model_that_fails(tmp_path):
    def arrays(table):
        return table[["marker", "age"]].to_numpy(), np.digitize(table["marker"], [-0.5, 0.5])

    given = {
        "resampling": {"folds": 2},
        "tuning": {"folds": 2},
        "cores": 1,
        "final_model": "gaussian_nb",
    }
    X, y = arrays(ALIKE)
    found = samefold.compare(
        *arrays(OWN), external=(X, y), models=["gaussian_nb", FailsOnAllRows()], **given
    )
    auc = found.tables["external"].query("metric == 'auc' and `class`.isna()").set_index("model")
    expected = metrics.roc_auc_score(y, found.model.predict_proba(X), multi_class="ovr")
    assert auc["value"]["gaussian_nb"] == pytest.approx(expected)
    assert auc["value"].isna().sum() == 1
    assert "too many rows" in warnings_of(found, "external")["external_failures"]
    page = unlinked(samefold.validate(found.model, X, y).report(tmp_path / "page.html"))
    assert f"is {expected:.3f}" in page and "Net benefit" not in page


def test_a_cohort_that_lacks_a_feature_is_refused_by_name():
    with pytest.raises(samefold.UserError, match=r"Cohort 'external'.* lacks .*'marker'"):
        samefold.compare(OWN, **SETTINGS, external=ALIKE.drop(columns="marker"))
