import docx
import numpy as np
import pytest

import samefold
from sampled_tables import compare, overall, population, text_of

TABLE = population(400, -2).assign(age=np.arange(400) % 60 + 20.0)
COHORT = population(300, -2, seed=1).assign(age=np.arange(300) % 40 + 45.0)
TUNED = {"kind": "logistic_regression", "tune": {"C": [0.001, 1]}, "features": ["a", "b", "age"]}
LEVELS = ["up to 34", "over 34 to 48", "over 48 to 63", "over 63"]


@pytest.fixture(scope="module")
def results():
    return compare(
        TABLE, models=[TUNED], external={"later": COHORT}, subgroups=["age"], metric="log_loss"
    )


def test_table_one_covers_the_cohort(results, tmp_path):
    rows = results.tables["external_characteristics"].query("column == 'age' and `class`.isna()")
    assert rows.set_index("statistic")["value"]["median"] == COHORT.age.median()
    smd = (COHORT.age.mean() - TABLE.age.mean()) / np.sqrt((COHORT.age.var() + TABLE.age.var()) / 2)
    beside = text_of(results, tmp_path).partition("Category Development Cohort 'later' SMD")[2]
    assert f"mean {COHORT.age.mean():.3g}, SD {COHORT.age.std():.3g} {smd:.2f}" in beside
    results.manuscript(tmp_path / "paper.docx")
    headers = [
        [x.text for x in t.rows[0].cells] for t in docx.Document(tmp_path / "paper.docx").tables
    ]
    assert ["Characteristic", "Category", "Development", "Cohort 'later'", "SMD"] in headers


def test_a_numeric_subgroup_has_the_same_cuts_in_a_cohort(results, tmp_path):
    assert list(results.tables["subgroups"]["level"].unique()) == LEVELS
    assert text_of(results, tmp_path).count("age: over 48 to 63") == 2
    rows = samefold.validate(results.model, COHORT, subgroups="age").tables["subgroups"]
    counts = np.histogram(COHORT.age, [0, 34.5, 48.5, 63.5, 99])[0]
    assert dict(zip(rows["level"], rows["rows"], strict=True)) == dict(
        zip(LEVELS, counts, strict=True)
    )


def test_validate_shows_the_development_score_and_the_threshold(results, tmp_path):
    results.model.save(tmp_path / "model.skops")
    found = samefold.validate(tmp_path / "model.skops", COHORT)
    for text in (found.summary, text_of(found, tmp_path)):
        assert f"its AUC was {overall(results)['value']['auc']:.3f}" in text
        assert f"called '1' from a probability of {TABLE.y.mean():.3g}" in text
    shuffled = samefold.validate(results.model, COHORT.assign(a=0.7 * COHORT.a + COHORT.c))
    assert "in development: worse by more than chance" in shuffled.summary


def test_the_methods_give_the_final_models_tuned_values(results, tmp_path):
    assert f"on all rows chose C = {results.model.chosen_['C']}." in text_of(results, tmp_path)


@pytest.mark.parametrize(("rows", "intercept"), [(40, 0), (60, -2.5), (400, 3)])
def test_no_interval_of_net_benefit_leaves_its_possible_range(rows, intercept):
    table = compare(population(rows, intercept)).tables["net_benefit"]
    everyone = table.query("model == 'treat_all'").iloc[0]
    least, most = (
        (everyone[x] + (odds := everyone.threshold / (1 - everyone.threshold))) / (1 + odds)
        for x in ("ci_low", "ci_high")
    )
    loss = (1 - least) * table.threshold / (1 - table.threshold) + 1e-9
    assert 0 < least < most < 1
    assert table.ci_high.max() <= most + 1e-9 and (table.ci_low >= -loss).all()
    assert table.over_all_low.min() >= -most - 1e-9 and not (table.over_all_high > loss).any()
