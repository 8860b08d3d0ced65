"""`explain` and `reasons`, against the shap package and against models with a known answer."""

import warnings
import zipfile

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.datasets import load_iris
from sklearn.linear_model import Perceptron

import samefold
from released import INPUTS, unpack
from samefold.cli import main
from samefold.export.shapley import shapley_values
from saved_models import compared, loans

LOANS, NEW = loans(), loans(30, seed=1).drop(columns="late").set_axis(range(100, 130))
ENSEMBLE = {"kind": "ensemble", "members": ["spline_logistic", "lightgbm"]}


class KnownRisk(ClassifierMixin, BaseEstimator):
    """0.1, plus 0.02 for each percent of interest, plus 0.3 for those who rent."""

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, X):
        risk = 0.1 + 0.02 * X["interest"].to_numpy() + 0.3 * (X["home"] == "rent").to_numpy()
        return np.column_stack([1 - risk, risk])

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


@pytest.fixture(scope="module")
def ensemble():
    return compared(LOANS, ENSEMBLE).model


@pytest.fixture(scope="module")
def known():
    return compared(LOANS, {"estimator": KnownRisk(), "preprocess": False}).model


def by_shap(predict, rows, background):
    with warnings.catch_warnings(action="ignore"):
        import shap

        explainer = shap.KernelExplainer(predict, background)
        values = explainer.shap_values(rows, nsamples=1024, l1_reg=False, silent=True)
    return explainer.expected_value, values


def test_a_calibrated_ensemble_of_four_columns_equals_shap(ensemble):
    homes = ["rent", "own", "parents"]

    def coded(rows):
        return rows.assign(home=rows["home"].map(homes.index)).to_numpy(dtype=float)

    def predict(cells):
        rows = pd.DataFrame(cells, columns=NEW.columns)
        return ensemble.predict_proba(rows.assign(home=np.take(homes, cells[:, 2].astype(int))))[
            :, 1
        ]

    base, values = by_shap(predict, coded(NEW[:5]), coded(ensemble.background_))
    found = ensemble.explain(NEW[:5])
    assert list(found) == ["base", *NEW] and list(found.index) == list(NEW.index[:5])
    assert found.to_numpy() == pytest.approx(np.c_[np.full(5, base), values], abs=1e-9)


def test_with_more_columns_pairs_are_exact_and_a_logistic_curve_is_close():
    random = np.random.default_rng(0)
    rows, background = (pd.DataFrame(random.normal(size=(count, 9))) for count in (6, 32))

    def pairs(x):
        return x[:, 0] * x[:, 1] + np.abs(x[:, 2] - x[:, 7]) + x[:, 4]

    def curve(x):
        return 1 / (1 + np.exp(-x @ np.linspace(-1.5, 1.5, 9)))

    for function, tolerance in ((pairs, 1e-9), (curve, 0.03)):
        found = shapley_values(
            lambda x, own=function: own(x.to_numpy())[:, None], rows, background, np.zeros(6, int)
        )
        exact = by_shap(function, rows.to_numpy(), background.to_numpy())[1]
        assert found == pytest.approx(exact, abs=tolerance)


def test_a_known_model_gets_its_own_terms_around_the_tables_means(known):
    found = known.explain(NEW)
    rents = (LOANS["home"] == "rent").mean()
    interest = 0.02 * (NEW["interest"] - LOANS["interest"].mean())
    assert found["interest"].to_numpy() == pytest.approx(interest, abs=0.002)
    assert found["home"].to_numpy() == pytest.approx(
        0.3 * ((NEW["home"] == "rent") - rents), abs=0.005
    )
    assert found[["income", "noise"]].to_numpy() == pytest.approx(0, abs=1e-12)


def test_the_words_give_the_value_the_direction_and_the_points(known):
    row = pd.DataFrame({"income": [50_000], "interest": 5.5, "home": "rent", "noise": 0})
    points = (100 * known.explain(row).iloc[0]).abs().round().astype(int)
    first, second, third = known.reasons(row).iloc[0]
    assert first == f"interest 5.5 lowers the risk by {points['interest']} points"
    assert second == f"home 'rent' raises the risk by {points['home']} points" and pd.isna(third)
    assert "raises the probability of 'no'" in known.reasons(row, 1, label="no").iloc[0, 0]
    with pytest.raises(samefold.UserError, match="one of 'no' and 'yes'"):
        known.explain(row, label="maybe")


def test_a_rows_values_do_not_depend_on_the_others_or_on_the_file(ensemble, tmp_path):
    ensemble.save(tmp_path / "model.skops")
    alone = samefold.load_model(tmp_path / "model.skops").explain(NEW[7:8])
    pd.testing.assert_frame_equal(alone, ensemble.explain(NEW)[7:8], atol=1e-12)
    assert ensemble.explain(NEW[:0]).shape == (0, 5) and ensemble.reasons(NEW[:0]).shape == (0, 3)


def test_the_base_is_the_tables_mean_risk(ensemble):
    mean = ensemble.predict_proba(LOANS)[:, 1].mean()
    assert ensemble.explain(NEW[:1])["base"].item() == pytest.approx(mean, abs=0.01)


def test_with_more_classes_it_is_the_predicted_one_or_the_named_one():
    table = load_iris(as_frame=True).frame.rename(columns={"sepal width (cm)": "base"})
    model, rows = compared(table, target="target").model, table[::17]
    scores, found = model.predict_proba(rows), model.explain(rows)
    assert list(found)[:3] == ["base", "sepal length (cm)", "base_2"]
    assert found.sum(axis=1).to_numpy() == pytest.approx(scores[range(9), model.predict(rows)])
    assert model.explain(rows, label=2).sum(axis=1).to_numpy() == pytest.approx(scores[:, 2])


def test_a_model_without_probabilities_has_its_answer_explained():
    model = compared(LOANS, {"estimator": Perceptron(), "calibrate": False}).model
    assert model.explain(NEW).sum(axis=1).to_numpy() == pytest.approx(
        1.0 * (model.predict(NEW) == "yes")
    )


def test_dates_texts_units_and_missing_values_keep_the_users_words():
    random, is_late = np.random.default_rng(0), LOANS["late"] == "yes"
    table = LOANS[["late"]].assign(
        interest=[f"{rate}%" for rate in LOANS["interest"]],
        income=LOANS["income"].mask(is_late & (random.random(400) < 0.4)),
        begun=pd.Timestamp("2020")
        + pd.to_timedelta(random.integers(0, 900, 400) + 200 * is_late, "D"),
        note=[
            f"call {at} was {'rude' if late and at % 2 else 'fine'} today"
            for at, late in enumerate(is_late)
        ],
    )
    model = compared(table, "spline_logistic", text=["note"]).model
    row = table[:1].assign(interest="24.5%", income=np.nan, begun="2022-03-04", note="rude call")
    subjects = {text.partition(" raises ")[0] for text in model.reasons(row, 4).iloc[0]}
    assert subjects >= {"interest 24.5%", "a missing income", "note 'rude call'"}
    assert "begun 2022-03-04 " in " ".join(model.reasons(row, 4).iloc[0])
    assert model.explain(row).sum(axis=1).item() == pytest.approx(model.predict_proba(row)[0, 1])
    assert model.background_["note"].isna().all()


@pytest.mark.parametrize("rows", [12, 400])
def test_no_rows_number_or_rare_category_gets_into_the_file(rows, tmp_path):
    table = loans(rows, seed=3).assign(late=["no", "yes"] * (rows // 2))
    table["subject"] = np.arange(rows) // (6 if rows > 100 else 1)
    table["height"] = np.random.default_rng(0).normal(170, 9, rows)[table["subject"]]
    table.loc[3, "home"] = "Villa Kunterbunt"
    model = compared(table, group="subject").model
    model.save(tmp_path / "model.skops")
    text = zipfile.ZipFile(tmp_path / "model.skops").read("schema.json").decode()
    assert "Kunterbunt" not in text and len(model.background_) == 32
    for name in ("noise", "height"):
        assert not np.isin(model.background_[name], table[name]).any()
        assert not np.isin(
            model.contents_["reference"]["columns"][name]["limits"], table[name]
        ).any()


def test_the_command_gives_the_same_values_and_words(ensemble, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    ensemble.save("model.skops")
    NEW.assign(base="mine").to_csv("new.csv", index=False)
    command = ["predict", "new.csv", "--model", "model.skops", "-o", "out.xlsx"]
    assert main([*command, "--reasons", "2", "--coverage", "0.9"]) == 0
    assert "the risk is the probability of 'yes'" in capsys.readouterr().out
    out = pd.read_excel("out.xlsx", engine="openpyxl")
    total = out["base"] + out.filter(like="shapley_").sum(axis=1)
    assert total.to_numpy() == pytest.approx(out["score_yes"]) and set(out["input_base"]) == {
        "mine"
    }
    assert (
        out[["reason_1", "reason_2"]].to_numpy().tolist()
        == ensemble.reasons(NEW, 2).to_numpy().tolist()
    )
    sets = ensemble.predict_set(NEW)
    assert np.array_equal(out[["possible_no", "possible_yes"]], sets)
    assert list(out["possible"]) == [" or ".join(sets.columns[own]) for own in sets.to_numpy()]
    NEW[:0].to_csv("new.csv", index=False)
    assert main([*command, "--reasons", "2", "--coverage", "0.9"]) == 0
    for flag, value in (("--reasons", "0"), ("--coverage", "90")):
        assert main([*command, flag, value]) == 1 and value in capsys.readouterr().err


def test_a_model_of_an_earlier_release_says_what_it_lacks(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(unpack("folder", tmp_path))
    for more in (["--reasons", "1"], ["--coverage", "0.9"]):
        assert main(["predict", str(INPUTS / "new_rows.csv"), *more]) == 1
        assert "Run the comparison again" in capsys.readouterr().err
