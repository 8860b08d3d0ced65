"""How often a sole winner is declared: among equally good models, and when one is better."""

from collections.abc import Iterator, Sequence
from math import isnan, nan

import numpy as np
import pandas as pd

from samefold.datasets.splits import Folds
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.inference.bounds import ALPHA
from samefold.evaluation.inference.design import Design, Variance
from samefold.evaluation.inference.differences import Difference
from samefold.evaluation.inference.multiplicity import against_the_best
from samefold.evaluation.metrics import overall_values
from samefold.evaluation.predictions import Predictions

from .learners import Learner, linear, neighbour
from .summary import CASE, Summary, missed, percent
from .tables import NOISE, SIGNAL
from .trials import DEFAULT_METHOD, Record, Trial

MOST_FALSE_WINNERS = 0.07
RANKED_BY = ["balanced_accuracy", "f1", "auc", "log_loss"]
# One learner on columns that are interchangeable is equally good by symmetry.
EQUALS = {
    # They differ only in the noise that they fit, where overlapping training sets matter most.
    "2 linear": [Learner(linear, [*SIGNAL[:3], *NOISE[at::4]]) for at in range(2)],
    "2 neighbours": [Learner(neighbour, SIGNAL[at::6]) for at in range(2)],
}
CROWD = "6 linear"
CROWDS = {CROWD: [Learner(linear, SIGNAL[at::6]) for at in range(6)]}
# With unlimited rows, their AUCs are 0.917 and 0.788.
UNEQUALS = "first is better"
FIELDS = EQUALS | {UNEQUALS: [Learner(linear, SIGNAL[:6]), Learner(linear, SIGNAL[:2])]}


def measure(trial: Trial) -> Iterator[Record]:
    fields = FIELDS | CROWDS if trial.case.method == DEFAULT_METHOD else FIELDS
    for field, learners in fields.items():
        models = [learner.out_of_fold(trial.table, trial.folds) for learner in learners]
        for record in judge(models, trial.folds):
            yield trial.record(field=field, **record)


def judge(models: Sequence[Predictions], folds: Folds) -> Iterator[Record]:
    """The tests behind `tied_with_best`, without the rest of a verdict."""
    design = Design.of(models[0], folds)
    values = [overall_values(model, RANKED_BY) for model in models]
    metrics = [name for name in RANKED_BY if not any(isnan(own[name]) for own in values)]
    estimates = [
        {metric: design.estimate_of(model, metric, own[metric]) for metric in metrics}
        for model, own in zip(models, values, strict=True)
    ]
    for metric in metrics:
        scores = np.array([own[metric] for own in values])
        scores *= 1 if METRICS[metric].higher_is_better else -1
        ranked = [estimates[place][metric] for place in np.argsort(-scores, kind="stable")]
        behind = [not outcome.is_tied for outcome in against_the_best(ranked, design)]
        is_compared = metric == RANKED_BY[0] and len(models) == 2
        yield {
            "metric": metric,
            "lead": float(scores[0] - scores[1]),
            "sole_winner": all(behind),
            "share_behind": sum(behind) / len(models),
            "plain_winner": _plain_test(models, design, folds) if is_compared else nan,
        }


def _plain_test(models: Sequence[Predictions], design: Design, folds: Folds) -> float:
    """Nadeau and Bengio's t-test on each split's balanced accuracy: 1, 0, or NaN if it has none."""
    first, second = models
    cell = 2 * design.split + first.actual
    gain = (first.predicted == first.actual) * 1.0 - (second.predicted == second.actual)
    gains, rows = (np.bincount(cell, by, 2 * design.splits).reshape(-1, 2) for by in (gain, None))
    has_both = rows.all(axis=1)
    if has_both.sum() < 2:
        return nan
    leads = (gains[has_both] / rows[has_both]).mean(axis=1)
    test, train = np.sum([(len(split.test), len(split.train)) for split in folds], axis=0)
    variance = Variance((1 / len(leads) + test / train) * leads.var(ddof=1), len(leads) - 1)
    return float(Difference(float(leads.mean()), variance).p_value < ALPHA)


def summarise(records: pd.DataFrame) -> Summary:
    equals = records[records["field"] != UNEQUALS]
    false = equals.groupby([*CASE, "field", "metric"], sort=False)[["sole_winner", "plain_winner"]]
    rates = false.mean()
    by_case = rates.groupby(CASE, sort=False)
    real = records[(records["field"] == UNEQUALS) & (records["metric"] == RANKED_BY[0])]
    leads = real.groupby(CASE, sort=False)["lead"]
    is_right = real["lead"] > 0
    found = real.assign(
        own=real["sole_winner"] & is_right,
        plain=real["plain_winner"] * is_right,
        # An oracle knows how much the lead varies from table to table.
        oracle=real["lead"] > 1.96 * leads.transform("std"),
    )
    power = found.groupby(CASE, sort=False)[["own", "plain", "oracle"]].mean()
    table = pd.DataFrame(
        {
            "False winner, mean": percent(by_case["sole_winner"].mean()),
            "Highest": percent(by_case["sole_winner"].max()),
            "Plain test's highest": percent(by_case["plain_winner"].max()),
            "Real lead": leads.mean().map("{:.3f}".format),
            "Power": percent(power["own"]),
            "Plain test's power": percent(power["plain"]),
            "Oracle's power": percent(power["oracle"]),
        }
    )
    tables = {"Sole winners": table, "Six equally good models": _crowd(records)}
    rate = rates["sole_winner"]
    return Summary(tables, missed(rate[rate > MOST_FALSE_WINNERS], "The rate of false winners"))


def _crowd(records: pd.DataFrame) -> pd.DataFrame:
    crowd = records[records["field"] == CROWD]
    rates = crowd.assign(any_behind=crowd["share_behind"] > 0).groupby("metric", sort=False)
    titles = {
        "sole_winner": "Sole winner",
        "share_behind": "A given model is put behind",
        "any_behind": "Any model is put behind",
    }
    return pd.DataFrame({title: percent(rates[name].mean()) for name, title in titles.items()})
