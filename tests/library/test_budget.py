"""A budget buys what gains most first, and what it chose is a config like any other."""

from time import time

import pytest
import yaml

import samefold
from example_tables import clouds
from projects import Project, assert_same_results
from samefold.config import Config
from samefold.config.budgets import Offers
from samefold.datasets.splits import make_folds
from samefold.engine.loading import load_config
from samefold.evaluation.costs import Costs
from samefold.models.recipe import Recipe
from samefold.steps import budget
from samefold.steps.attempt import OUT_OF_BUDGET, Attempt
from samefold.steps.config_text import config_as_used

DATA = clouds(400)
FOLDS = make_folds(DATA.target, Config().resampling, 0)


@pytest.fixture
def _a_second_a_fit(monkeypatch):
    """So that no test depends on the machine's speed."""
    monkeypatch.setattr(Costs, "_measured", lambda self, recipe, size: size / 320)
    monkeypatch.setattr(budget, "_slowness", lambda: 1)
    monkeypatch.setattr(budget, "SECONDS_A_TASK", 1)
    monkeypatch.setattr(budget, "time", lambda: 0)


def chosen(seconds, cores=1, **settings):
    config = load_config({"budget": seconds, "datasets": ["moons"], **settings})
    attempt = Attempt(600, threads=cores, deadline=config.budget)
    return Offers(config).config_with(budget.choose([DATA], [FOLDS], [[]], config, True, attempt))


def names(config):
    return {model.name for model in config.models}


@pytest.mark.parametrize(
    ("text", "seconds"),
    [(45, 45), ("45", 45), ("90s", 90), ("2m", 120), ("2 min", 120), ("1.5H", 5400), ("1m30s", 90)],
)
def test_a_time_is_read_as_people_write_it(text, seconds):
    assert Config(budget=text).budget == seconds


@pytest.mark.parametrize("text", ["soon", "2d", "5ms", "1h30", "1:30", "-2m", 0, "", "1,5m", True])
def test_any_other_time_is_refused(text):
    with pytest.raises(samefold.UserError, match="budget"):
        load_config({"budget": text})


@pytest.mark.usefixtures("_a_second_a_fit")
def test_more_time_buys_the_ensemble_then_the_comparison_and_then_more_members():
    least, short, middling, long = map(chosen, (25, 70, 400, 100_000))
    assert names(least) == {"logistic_regression", "lightgbm", "baseline"}
    [ensemble] = [model for model in short.models if model.members]
    assert "tabular_net" in ensemble.members and len(short.models) < 8
    assert names(middling) == names(Config())
    assert long.models[-2].members == Config(effort="thorough").models[-2].members
    assert any(model.tune for model in long.models)
    assert long.studies == Config().studies and not least.studies
    assert len(chosen(70, cores=4).models) > len(short.models)


@pytest.mark.usefixtures("_a_second_a_fit")
@pytest.mark.parametrize("settings", [{}, {"models": ["knn", "mlp", "ensemble"]}])
def test_too_short_a_budget_is_refused_with_one_that_will_do(settings):
    with pytest.raises(samefold.UserError, match="budget of 10s is too short") as refusal:
        chosen(10, **settings)
    advised = yaml.safe_load(str(refusal.value).rsplit("`", 2)[1])["budget"]
    assert names(chosen(advised, **settings)) >= set(settings.get("models", ["lightgbm"]))


@pytest.mark.usefixtures("_a_second_a_fit")
@pytest.mark.parametrize("named", ["svm_poly", "ensemble"])
def test_the_final_model_is_always_bought_and_the_choice_is_a_plain_config(named):
    config = chosen(45, final_model=named)
    assert named in names(config)
    assert load_config(yaml.safe_load(config_as_used(config))) == config


@pytest.mark.parametrize(("kind", "power"), [("gaussian_nb", 1), ("svm_rbf", 2.1)])
def test_the_time_of_a_large_table_follows_from_small_samples(kind, power, monkeypatch):
    sizes, data = [], clouds(10_000)

    def measured(self, recipe, size):
        sizes.append(size)
        return (size / 1000) ** power

    monkeypatch.setattr(Costs, "_measured", measured)
    config = Config(models=[{"kind": kind, "calibrate": False}])
    costs = Costs(data, make_folds(data.target, config.resampling, 0), allowance=2)
    recipe = Recipe.of(config, config.datasets[0], config.models[0])
    assert costs.of_the_folds([recipe]) == pytest.approx(5 * 8**power)
    assert max(sizes) == 1000


def test_a_study_is_not_begun_after_the_end():
    assert Attempt(600, deadline=time() - 1).run(lambda: 1, 600) == (None, OUT_OF_BUDGET)
    assert Attempt(600, deadline=time() + 600).run(lambda: 1, 600) == (1, None)


def test_the_library_takes_a_budget():
    given = {"cores": 1, "progress": False, "models": ["gaussian_nb"]}
    with pytest.raises(samefold.UserError, match="the listed `models`"):
        samefold.compare(DATA.features, DATA.target, budget=1e-6, **given)
    results = samefold.compare(DATA.features, DATA.target, budget="1h", **given)
    assert results.tables["verdict"]["model"].tolist() == ["gaussian_nb", "baseline"]


def test_the_command_refuses_at_once_and_keeps_what_it_chose(tmp_path):
    project = Project(tmp_path)
    DATA.features.assign(y=DATA.target).to_csv(project / "t.csv", index=False)
    said = project.samefold("run", "t.csv", "--target", "y", "--budget", "0.1s", status=1)
    assert "The budget of 0.1s is too short" in said and not project.fits()

    said = project.configure(budget="1h", models=["gaussian_nb"]).snakemake("scores")
    assert "within a budget of 1h" in said
    first, fits = project.results(), project.fits()
    assert yaml.safe_load((project / "reports/config.yaml").read_text())["budget"] is None
    assert "Nothing to be done" in project.snakemake("scores")
    project.samefold("run", "--configfile", "reports/config.yaml", "scores")
    assert not project.refitted_since(fits)
    assert_same_results(project.results(), first)
