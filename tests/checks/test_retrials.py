"""The final model on later rows and on new accounts, against rows that it never saw."""

import ast
import re

import docx
import numpy as np
import pandas as pd
import pytest
from dated_tables import CHEAPLY, dates, drifting, ratings, retried, scores_in, trial, true_auc
from simulated_tables import screened
from sklearn.linear_model import LogisticRegression

import samefold
from samefold.checks.harder_splits import later_rows, new_accounts
from samefold.config import Resampling
from samefold.steps.data import split


def planned(table, question=later_rows, resampling=None, **settings):
    data = screened(table, resampling, **settings)
    return question(data, split(data, Resampling(**resampling or {}), 0), 0)


def advised(results, key):
    return {key: ast.literal_eval(re.search(rf"`{key}=([^`]+)`", results.summary)[1])}


def test_under_drift_the_later_score_is_near_that_of_the_next_period(tmp_path):
    results, row = retried(drifting(0))
    (same, later), truth = scores_in(row), true_auc(results, drifting(0, 4000, period=(1, 1.25)))
    assert (
        row.status == "warning" and same - truth > 0.1 and later == pytest.approx(truth, abs=0.05)
    )
    for shown in (results.summary, results._repr_html_()):
        assert f"AUC to expect on rows of the same period: {same:.3f}" in shown
        assert f"AUC to expect on later rows: {later:.3f}" in shown
    paper = " ".join(
        x.text for x in docx.Document(results.manuscript(tmp_path / "a.docx")).paragraphs
    )
    assert f"AUC to expect on later rows: {later:.3f}" in paper and "on new rows from" not in paper
    in_order = samefold.compare(drifting(0), **CHEAPLY, **advised(results, "resampling"))
    assert "later rows" not in in_order.summary and "to expect on new rows" in in_order.summary


def test_without_drift_it_is_a_passed_check_with_its_number():
    results, row = retried(drifting(0, turn=0), metric="log_loss")
    same, later = scores_in(row)
    assert row.status == "passed" and later == pytest.approx(same, abs=0.06)
    assert "later rows" not in results.summary and "to expect on new rows" in results.summary


def test_a_loss_that_rises_is_worse():
    assert retried(drifting(0), metric="log_loss")[1].status == "warning"


def test_a_drop_that_fewer_training_rows_explain_is_no_warning():
    table = drifting(0, turn=0, rows=900, noise=0)
    random = np.random.default_rng(0)
    # The dated rows are the hard ones, in either period.
    is_dated = random.random(900) < 0.6
    table["y"] = np.where(is_dated, table["y"] ^ (random.random(900) < 0.3), table["x0"] > 0)
    _, row = retried(table.assign(date=table["date"].where(is_dated)))
    same, later = scores_in(row)
    assert same - later > 0.12 and row.status == "passed" and "With so few" in row.message


@pytest.mark.filterwarnings("ignore:Column 'user_id'")
def test_new_users_get_the_score_of_users_that_the_model_never_met():
    results, row = retried(ratings(0), "new_accounts")
    strangers = ratings(1, rows=4000, users=800).assign(
        user_id=lambda rows: "new" + rows["user_id"]
    )
    (known, new), truth = scores_in(row), true_auc(results, strangers)
    assert row.status == "warning" and known - truth > 0.1 and new == pytest.approx(truth, abs=0.06)
    assert f"AUC to expect for known users: {known:.3f}" in results.summary
    assert f"AUC to expect for new users: {new:.3f}" in results.summary
    assert planned(ratings(0), new_accounts, **advised(results, "group")) is None


def test_users_without_habits_pass():
    assert retried(ratings(0, taste=0), "new_accounts")[1].status == "passed"


@pytest.mark.parametrize("resampling", [{}, {"method": "time", "column": "date"}])
def test_no_tested_account_is_trained_on(resampling):
    table = ratings(0).assign(date=dates(np.arange(1200)))
    for each in planned(table, new_accounts, resampling).splits:
        assert set(table["user_id"][each.train]).isdisjoint(table["user_id"][each.test])
        assert not resampling or each.train.max() < each.test.min()


def test_time_order_keeps_subjects_and_days_whole_and_leaves_out_the_undated():
    table = drifting(0, people=50).sample(frac=1, random_state=0, ignore_index=True)
    table["date"] = table["date"].dt.to_period("M").dt.start_time.where(table.index % 10 > 0)
    found = planned(table)
    assert len(found.splits) == 3
    for each in (*found.splits, found.control):
        past, future = table.iloc[each.train], table.iloc[each.test]
        assert set(past["patient_id"]).isdisjoint(future["patient_id"])
        assert past["date"].notna().all() and future["date"].notna().all()
        assert (past["date"].max() < future["date"].min()) == (each is not found.control)


def test_the_date_of_the_event_orders_the_rows():
    table, random = drifting(0, rows=200), np.random.default_rng(0)
    clock = pd.Series(dates(np.zeros(200)) + pd.to_timedelta(random.integers(0, 1440, 200), "min"))
    others = {
        "date_of_birth": dates(random.uniform(0, 9000, 200)),
        "hour": clock.dt.strftime("%H:%M"),
    }
    signed_up = dates(random.uniform(-2000, 0, 200))
    assert planned(table.assign(signed_up=signed_up, **others)).column == "date"
    assert planned(table.assign(**others).drop(columns="date")) is None


@pytest.mark.parametrize("settings", [{}, {"drop": ["last_contact"]}, {"dates": ["last_contact"]}])
def test_the_end_of_follow_up_orders_nothing(settings):
    assert planned(trial(0), target="died", **settings).column == "enrolled"


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y"])
def test_a_dropped_date_still_orders_the_rows(form):
    table = drifting(0, rows=200)
    [found] = planned(table.assign(date=table["date"].dt.strftime(form)), drop=["date"]).splits
    assert found.train.max() < found.test.min()


def test_a_test_set_of_later_rows_needs_no_other():
    table, own = drifting(0, rows=200), {"method": "predefined", "column": "part"}
    assert (
        planned(table.assign(part=np.where(table.index < 99, "train", "test")), resampling=own)
        is None
    )
    assert planned(table.assign(part=np.where(table.index % 2, "train", "test")), resampling=own)


def test_too_few_later_rows_are_a_skipped_check():
    assert retried(drifting(0, turn=0, rows=60))[1].status == "skipped"


class Fussy(LogisticRegression):
    """It has a fault on the first 150 of 200 rows, which only the test in time order fits."""

    def fit(self, X, y):
        if len(X) == 150:
            raise ValueError("not these")
        return super().fit(X, y)


def test_a_failure_ends_only_the_check():
    table = drifting(0, rows=200, turn=0).assign(date=dates(np.arange(200)))
    results, row = retried(table, drop=["date"], models=[Fussy()])
    assert row.status == "skipped" and "not these" in row.message and results.model
