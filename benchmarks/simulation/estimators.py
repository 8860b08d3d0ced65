"""Library estimators for the real tables, small enough to fit thousands of times."""

from collections.abc import Callable
from functools import partial
from typing import Any

import lightgbm
import numpy as np
from scipy.special import expit, softmax
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from samefold.arrays import Floats, Ints

from .learners import Learner, Predictor

BOOSTED_TREES = 40


def _fit(estimator: Any, features: Floats, target: Ints) -> Predictor:
    model = clone(estimator).fit(features, target)
    answer: Callable[[Floats], Floats] = getattr(model, "predict_proba", partial(_squashed, model))
    return lambda new: answer(new) @ np.eye(target.max() + 1)[model.classes_]


def _squashed(model: Any, new: Floats) -> Floats:
    margins = model.decision_function(new)
    scores: Floats = expit(np.outer(margins, [-2, 2])) if margins.ndim == 1 else softmax(margins, 1)
    return scores


def _boosting(features: Floats, target: Ints) -> Predictor:
    classes = int(target.max()) + 1
    goal = {"objective": "multiclass", "num_class": classes} if classes > 2 else {}
    settings = {"objective": "binary", "verbose": -1, "num_threads": 1, "force_col_wise": True}
    model = lightgbm.train(settings | goal, lightgbm.Dataset(features, target), BOOSTED_TREES)
    return lambda new: np.asarray(model.predict(new, num_threads=1))


ESTIMATORS = {
    "logistic": LogisticRegression(solver="newton-cholesky", tol=1e-3),
    "naive Bayes": GaussianNB(var_smoothing=0.01),
    "5 neighbours": KNeighborsClassifier(algorithm="brute"),
    "SVM": SVC(),
    "shallow tree": DecisionTreeClassifier(max_depth=3, min_samples_leaf=5, random_state=0),
    "full tree": DecisionTreeClassifier(random_state=0),
    "forest": RandomForestClassifier(20, random_state=0),
}
LEARNERS = {name: Learner(partial(_fit, item)) for name, item in ESTIMATORS.items()}
LEARNERS["boosting"] = Learner(_boosting)
