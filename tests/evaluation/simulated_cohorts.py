"""How often the checks of calibration and subgroups warn, and their intervals hold the truth.

    PYTHONPATH=workflow python tests/evaluation/simulated_cohorts.py

A logistic regression is cross-validated on simulated patients. Only the named fault is real.
"""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from made_predictions import folds_for
from scipy.special import expit

from samefold.checks.calibration import calibration_finding
from samefold.checks.subgroups import subgroup_findings
from samefold.evaluation.inference.design import Design
from samefold.evaluation.inference.stability import with_stability
from samefold.evaluation.joining import join_predictions
from samefold.evaluation.levels import levels_of
from samefold.evaluation.predictions import Predictions
from samefold.evaluation.recalibration import Outcomes, regress
from samefold.evaluation.results import ModelResult
from samefold.evaluation.scoring import with_calibration
from samefold.evaluation.subgroups import subgroups_of
from samefold.evaluation.training_sample import training_sample

SETTINGS = {
    "150 rows": {"patients": 150, "intercept": 0},
    "600 rows": {"patients": 600},
    "2,000 rows, 5% positive": {"patients": 2000, "intercept": -3.7},
    "200 patients, 5 visits each": {"patients": 200, "visits": 5},
    "600 rows, no signal in men": {"patients": 600, "signal_in_men": 0},
    "600 rows, odds doubled": {"patients": 600, "shift": np.log(2)},
}


def cohort(random, patients, visits=1, intercept=-1.2, signal_in_men=1):
    patient = np.arange(patients * visits) // visits
    own = random.normal(size=(3, patients))
    is_man = random.random(patients) < 0.4
    risk = expit(intercept + 1.4 * own[0] * np.where(is_man, signal_in_men, 1))
    terms = own[:, patient] + random.normal(0, 0.3, (3, len(patient)))
    columns = {
        "sex": pd.Series(np.where(is_man, "m", "f")[patient], dtype="str"),
        "day": random.random(len(patient)),  # A patient's visits fall in several levels.
    }
    actual = (random.random(patients) < risk).astype(int)[patient]
    return np.vstack([np.ones(len(patient)), terms]), actual, pd.DataFrame(columns), patient


def fitted(terms, actual):
    return regress(terms, Outcomes(terms[0], actual)).coefficients


def predictions_at(rows, split, actual, risk):
    scores = np.c_[1 - risk[rows], risk[rows]]
    entries = 0 * rows, 0 * rows + split.fold, rows, actual[rows], scores.argmax(axis=1)
    return Predictions(*entries, scores, True, 2, 1)


def trial(seed, shift=0, **setting):
    """Whether each check warns, and whether each interval holds the value on new patients."""
    random = np.random.default_rng(seed)
    terms, actual, columns, patient = cohort(random, **setting)
    folds = folds_for(actual, "kfold", patient)
    parts = []
    for split in folds:
        risk = expit(fitted(terms[:, split.train], actual[split.train]) @ terms + shift)
        tested, trained = (
            predictions_at(rows, split, actual, risk)
            for rows in (split.test, training_sample(actual, split, seed))
        )
        parts.append(replace(tested, training=trained))
    predictions = with_stability(join_predictions(parts, 2, 1), folds)
    design_of = partial(Design.of, folds=folds)
    subgroups = subgroups_of(predictions, design_of, levels_of(columns), "auc")
    result = ModelResult("model", (), (), subgroups=subgroups)
    result = with_calibration(result, predictions, design_of(predictions))

    new, outcomes, *_ = cohort(random, **setting | {"patients": 20_000, "visits": 1})
    truth = Outcomes(fitted(terms, actual) @ new + shift, outcomes)
    slope = fitted(np.stack([new[0], truth.log_odds]), outcomes)[1]
    intercept = regress(new[:1], truth, truth.log_odds).coefficients[0]
    benefit = np.mean((expit(truth.log_odds) >= 0.2) * np.where(outcomes, 1, -0.25))
    [found], curve = result.calibration, result.decision_curve
    at = curve.thresholds.index(0.2)
    return {
        "calibration": calibration_finding(result, "", "ab")[0] == "warning",
        "subgroups": any(item[0] == "warning" for item in subgroup_findings(result, "", 0.01)),
        "slope": found.slope.low < slope < found.slope.high,
        "intercept": found.intercept.low < intercept < found.intercept.high,
        "net benefit": curve.model.low[at] < benefit < curve.model.high[at],
    }


def shares(trials, first=0, **setting):
    return pd.DataFrame(trial(first + seed, **setting) for seed in range(trials)).mean()


if __name__ == "__main__":
    table = pd.DataFrame({name: shares(300, 1000, **item) for name, item in SETTINGS.items()})
    print(table.T.to_string(float_format="{:.1%}".format))
