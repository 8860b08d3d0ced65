"""New rows that are unlike the training rows are warned of, and no others. Warnings are errors."""

import numpy as np
import pandas as pd
import pytest

from samefold import DriftWarning
from samefold.cli import main
from saved_models import compared, loans

NEW = loans(4000, seed=1).drop(columns="late")


@pytest.fixture(scope="module")
def model():
    return compared(loans(600)).model


def said(method, rows):
    with pytest.warns(UserWarning) as caught:
        method(rows)
    assert {each.filename for each in caught} == {__file__}
    return " ".join(str(each.message) for each in caught)


@pytest.mark.parametrize("size", [1, 20, 100, 2000])
def test_rows_from_the_same_source_pass(model, size):
    for start in range(0, min(len(NEW), 30 * size), size):
        assert len(model.predict(NEW[start : start + size])) == size


def test_thousands_and_fractions_are_named_once_and_so_is_the_change_in_the_predictions(model):
    rows = NEW[:1000].assign(income=NEW["income"] / 1000, interest=NEW["interest"] / 100)
    text = said(model.predict, rows)
    assert text.count("'income'") == text.count("'interest'") == 1 and "'noise'" not in text
    assert "The share of rows that are classified as 'yes' has changed" in text


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"interest": NEW["interest"] + 4}, "'interest' is above"),
        ({"home": NEW["home"].replace({"own": "parents"})}, "'home' is 'own' in 0% of them (3"),
        ({"noise": NEW["noise"].mask(NEW.index % 3 == 0)}, "'noise' is missing in 33% of them (0%"),
    ],
)
def test_a_change_within_the_usual_range_is_named(model, change, words):
    for method in (model.predict, model.predict_proba, model.predict_set):
        assert words in said(method, NEW.assign(**change)[:300])


def test_a_slight_change_is_no_news_however_many_rows_show_it():
    model = compared(loans(6000, seed=2)).model
    assert len(model.predict(NEW.assign(noise=NEW["noise"] + 0.2))) == len(NEW)


def test_predictions_can_change_while_no_column_does(model):
    together = {"income": np.sort(NEW["income"]), "interest": np.sort(NEW["interest"])}
    text = said(model.predict, NEW.assign(**together, home=np.sort(NEW["home"])[::-1]))
    assert text.startswith("The share of rows that are classified") and "differ" not in text


def test_few_subjects_with_many_rows_are_no_change():
    def visits(subjects, seed):
        table = loans(subjects, seed).rename_axis("subject").reset_index()
        rows = table.loc[table.index.repeat(25)]
        return rows.assign(noise=np.random.default_rng(seed).normal(size=len(rows)))

    model = compared(visits(80, 0), group="subject").model
    for seed in range(1, 11):
        assert len(model.predict(visits(6, seed))) == 150
    assert "'noise' is above" in said(model.predict, visits(6, 1).eval("noise = noise + 1"))


def test_both_an_oversampled_table_and_its_population_pass():
    whole = loans(8000, seed=4)
    sample = pd.concat([part[:300] for _, part in whole.groupby("late")])
    weights = sample["late"].map(whole["late"].value_counts())
    model = compared(sample.assign(weight=weights), sample_weight="weight").model
    assert len(model.predict(sample)) + len(model.predict(NEW)) == 4600


def test_a_far_row_is_marked_among_many_and_warned_of_alone(model, tmp_path, monkeypatch, capsys):
    rows = NEW[:500].copy()
    rows.loc[[3, 9], "interest"], rows.loc[9, "income"] = [60, 0.12], 52
    far = model.outside_range(rows)
    assert list(far.stack().loc[lambda marks: marks].index) == [
        (3, "interest"),
        (9, "income"),
        (9, "interest"),
    ]
    with pytest.warns(
        DriftWarning, match="1 of 1 row lies far outside the training range of 'interest'"
    ):
        model.predict(rows[3:4])
    monkeypatch.chdir(tmp_path)
    model.save("model.skops")
    rows.to_csv("new.csv", index=False)
    assert main(["predict", "new.csv", "--model", "model.skops", "-o", "out.csv"]) == 0
    assert "marks 2 rows" in capsys.readouterr().out
    marks = pd.read_csv("out.csv")["outside_range"].dropna()
    assert marks.to_dict() == {3: "interest", 9: "income, interest"}
    NEW[:500].eval("interest = interest + 5").to_csv("new.csv", index=False)
    assert main(["predict", "new.csv", "--model", "model.skops", "-o", "out.csv"]) == 0
    assert (
        "Warning: The new rows differ from the training rows: 'interest'" in capsys.readouterr().err
    )
