"""The advice of a warning about the results fits the models that it names."""

import numpy as np
import pandas as pd
import pytest

from samefold.config import Config
from samefold.datasets.dataset import Column, Dataset
from samefold.datasets.splits import make_folds
from samefold.evaluation.criteria import Criteria
from samefold.evaluation.predictions import Predictions
from samefold.evaluation.results import Fit
from samefold.evaluation.scoring import score_model
from samefold.steps.score import judge

TARGET = np.arange(100) % 2
COLUMNS = Column("x", "numeric"), Column("y", "target")
DATA = Dataset(pd.DataFrame({"x": np.zeros(100)}), TARGET, ("a", "b"), np.arange(100), COLUMNS)


def overfit_warning(model):
    """Every model is flawless on its training rows, and always says 'a' on the test rows."""
    settings = {"models": [model], "resampling": {"method": "holdout"}}
    config = Config.model_validate({"datasets": [{"path": "a.csv", "target": "y"}], **settings})
    folds = make_folds(TARGET, config.resampling, 0)
    rows = folds[0].test
    part = Predictions(0 * rows, 0 * rows, rows, TARGET[rows], 0 * rows, None, False, 2, None)
    fits = [Fit(0, 0, measures={"train_balanced_accuracy": 1})]
    scored = [score_model(one.name, fits, [part], DATA, folds, None, 0) for one in config.models]
    result = judge(DATA, folds, scored, [], Criteria.of(config, config.datasets[0]))
    return next(check.message for check in result.checks if check.check == "overfit")


@pytest.mark.parametrize("tune", [False, True])
def test_only_an_untuned_model_is_advised_to_be_tuned(tune):
    message = overfit_warning({"kind": "decision_tree", "tune": tune})
    assert "stricter `params`" in message
    assert ("`tune: true` on Decision tree" in message) != tune
