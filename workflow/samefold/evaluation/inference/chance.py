"""Whether a model's predictions have anything to do with the classes.

Beating the baseline does not show that. Under leave-one-out the baseline can be wrong on every
row, its F1 is often 0, and its MCC does not exist.
"""

from dataclasses import replace
from math import isnan

import numpy as np

from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.counts import mean_of_defined
from samefold.evaluation.inference.design import Design, Estimate
from samefold.evaluation.inference.differences import Difference
from samefold.evaluation.metrics import overall_value
from samefold.evaluation.predictions import Predictions


def p_of_guessing(predictions: Predictions, metric: str, own: Estimate, design: Design) -> float:
    """Test the kind of output that `metric` uses, by a score whose chance level is known."""
    proxy, chance = "auc", 0.5
    if METRICS[metric].needs == "counts":
        tested = np.array([len(np.unique(part.actual)) for part in predictions.by_repeat()])
        proxy = "balanced_accuracy"
        chance = float(mean_of_defined(np.where(tested > 1, 1 / tested, np.nan)))
    if proxy != metric:
        if isnan(value := overall_value(predictions, proxy)):
            return 1.0
        own = design.estimate_of(predictions, proxy, value)
    lead = Difference.of(replace(own, value=own.value - chance), design)
    return lead.p_value if lead.value > 0 else 1.0
