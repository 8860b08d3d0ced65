"""The dependence between folds, against what theory and simulation say that it is."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from samefold.config import Resampling
from samefold.datasets.splits import make_folds
from samefold.evaluation.counts import confusion_matrix
from samefold.evaluation.inference.design import Design
from samefold.evaluation.metrics import overall_value
from samefold.evaluation.training_sample import SAMPLED_ROWS, scaled_to, training_sample
from samefold.steps import store


@pytest.fixture
def simulation(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    from benchmarks.simulation import learners, tables

    def estimates(*models, resampling=None, rows=400, draw=0, metric="auc"):
        table, _ = tables.Setting(rows, 0.5, False).draw(np.random.default_rng(draw))
        folds = make_folds(table.target, resampling or Resampling(), draw)
        made = [
            learners.Learner(getattr(learners, method), columns).out_of_fold(table, folds)
            for method, columns in models
        ]
        design = Design.of(made[0], folds)
        found = [design.estimate_of(one, metric, overall_value(one, metric)) for one in made]
        return design, found, made

    return estimates


STRONG, GUESSING = ("linear", range(3)), ("linear", range(18, 30))


@pytest.mark.parametrize(
    "resampling",
    [Resampling(), Resampling(folds=3, repeats=2), Resampling(method="holdout", repeats=6)],
)
def test_a_stable_learner_adds_little_variance_and_one_that_fits_noise_doubles_it(
    simulation, resampling
):
    runs = [simulation(STRONG, GUESSING, resampling=resampling, draw=draw) for draw in range(4)]
    stable, unstable = np.mean([list(map(design.dependence, both)) for design, both, _ in runs], 0)
    assert stable < 0.1
    assert unstable > 0.6


def test_two_stable_learners_can_differ_by_instability_alone(simulation):
    twins = [("linear", [0, 1, 2, *range(start, 42, 2)]) for start in (18, 19)]
    design, (one, other), _ = simulation(*twins)
    assert max(design.dependence(one), design.dependence(other)) < 0.3
    assert design.dependence(one.minus(other)) > 0.6


def test_a_learner_that_memorises_is_not_taken_for_stable(simulation):
    design, [tree], [made] = simulation(("tree", range(4)), metric="accuracy")
    assert made.stability.memorised == 1
    assert design.dependence(tree) >= 0.5


def test_under_a_holdout_only_an_unstable_models_lead_gets_an_allowance(simulation):
    models = STRONG, ("linear", range(2)), ("tree", range(4))
    design, (line, other, tree), _ = simulation(*models, resampling=Resampling(method="holdout"))
    assert design.dependence(tree) == design.dependence(line) == 0
    assert design.dependence(line.minus(other)) < 0.02
    assert design.dependence(line.minus(tree)) == pytest.approx(0.5, abs=0.01)


def test_two_folds_share_no_training_row_and_get_the_most(simulation):
    design, [estimate], _ = simulation(STRONG, resampling=Resampling(folds=2))
    assert design.dependence(estimate) == 1


def test_the_estimated_variance_is_that_of_the_scores_of_many_noise_tables(simulation):
    runs = [
        simulation(GUESSING, rows=100, resampling=Resampling(folds=4), draw=draw)
        for draw in range(120)
    ]
    error = np.mean([(found.value - 0.5) ** 2 for _, [found], _ in runs])
    estimated = np.mean([design.variance(found, 0).value for design, [found], _ in runs])
    independent = np.mean([found.by_unit @ found.by_unit for _, [found], _ in runs])
    assert estimated == pytest.approx(error, rel=0.25)
    assert independent < 0.75 * error


def test_stability_and_training_rows_survive_storage(simulation, tmp_path):
    _, _, [made] = simulation(STRONG)
    store.write_predictions(tmp_path / "fit", replace(made, training=made.take(np.s_[:7])), 0)
    read, _ = store.read_predictions(tmp_path / "fit", int)
    assert read.stability == made.stability
    assert np.array_equal(read.scores, made.scores)
    assert np.array_equal(read.training.scores, made.scores[:7])


def test_the_training_sample_holds_a_rare_class_whole_and_is_scaled_back():
    target = (np.arange(5000) % 100 == 0).astype(int)
    split = make_folds(target, Resampling(folds=10), 0)[3]
    sample = training_sample(target, split, 0)
    assert np.isin(sample, split.train).all()
    assert (len(sample) <= SAMPLED_ROWS, target[sample].sum()) == (True, 45)
    never = confusion_matrix(target[sample], 0 * sample, 2)
    assert scaled_to(never, target[split.train]) == pytest.approx(np.array([[4455, 0], [45, 0]]))
