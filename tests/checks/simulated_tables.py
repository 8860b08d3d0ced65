"""Seeded tables with and without traps. Run it for the rates in docs/evidence.md."""

from functools import partial

import numpy as np
import pandas as pd

from samefold.checks import check_data
from samefold.checks.precautions import with_precautions
from samefold.config import Resampling
from samefold.config.datasets import FrameSpec
from samefold.datasets.dataset import Column, Dataset
from samefold.datasets.reading.frames import read_frame
from samefold.datasets.splits import make_folds
from samefold.messages import UserError


def dataset_of(features, target, unused=None, outcome="outcome", **more):
    frame = pd.DataFrame(features)
    frame = frame.astype(dict.fromkeys(frame.select_dtypes(["number", "bool"]), float))
    unused = pd.DataFrame(unused or {}, dtype="str")
    classes, codes = np.unique(target, return_inverse=True)
    columns = (
        *(
            Column(name, "numeric" if frame[name].dtype == float else "categorical")
            for name in frame
        ),
        *(Column(name, "dropped") for name in unused),
        Column(outcome, "target"),
        *([Column("patient", "group")] if "groups" in more else []),
    )
    rows = np.arange(len(codes))
    return Dataset(frame, codes, tuple(map(str, classes)), rows, columns, unused=unused, **more)


def screened(frame, resampling=None, **settings):
    spec, resampling = FrameSpec(**{"target": "y", **settings}), Resampling(**resampling or {})
    return with_precautions(lambda given: read_frame(frame, given, resampling), spec, resampling)


def checks_of(dataset, metric="balanced_accuracy", **resampling):
    folds = make_folds(
        dataset.target, Resampling(**{"folds": 10} | resampling), 0, dataset.groups, dataset.blocks
    )
    return check_data(dataset, folds, metric)


def warnings_of(dataset, check, **settings):
    found = checks_of(dataset, **settings)
    return [row for row in found if row.check == check and row.status == "warning"]


def highest(scores, share):
    return np.argsort(np.argsort(-scores)) < round(share * len(scores))


def visits(seed, subjects=30, name="code", positives=0.5, flips=0.0, most=8, order="random"):
    """Two to `most` visits each. With no `name`, only baseline values reveal the subjects."""
    random = np.random.default_rng(seed)
    traits = random.normal(size=(subjects, 5))
    is_ill = highest(traits[:, 0] + random.normal(size=subjects), positives)
    ids = random.permutation(subjects) if order == "random" else np.argsort(np.argsort(is_ill))
    subject = np.repeat(np.arange(subjects), random.integers(2, most + 1, subjects))
    subject = random.permutation(subject)
    measured = traits[subject] + random.normal(scale=0.5, size=(len(subject), 5))
    features = {f"lab_{number}": values for number, values in enumerate(measured.T)}
    if name:
        features[name] = 1000 + ids[subject]
    else:
        features["height"] = random.normal(170, 10, subjects).round(1)[subject]
        features["age"] = random.integers(20, 80, subjects)[subject]
    return dataset_of(features, is_ill[subject] ^ (random.random(len(subject)) < flips))


def independent(seed, rows=300, positives=0.5, noise=0.5, shape="rising"):
    """One row per subject. A score of 10 to 60 whole values drives the class and other features."""
    random = np.random.default_rng(seed)
    score = random.integers(0, random.integers(10, 60), rows)
    standard = (score - score.mean()) / score.std()
    effect = {"rising": standard, "U": 1.5 * standard**2, "waves": 1.4 * np.sin(3 * standard)}[
        shape
    ]
    features = {
        "score": score,
        "band": pd.Series(score * 12 // (score.max() + 1)).map("band {}".format),
        "related": (standard + random.normal(size=rows)).round(1),
        "age": (50 + 8 * standard + random.normal(0, 8, rows)).round(),
        "count": random.poisson(5, rows),
        "region": random.choice(list("abcdefghijklmnopqrstuvwxy"), rows),
        "noise": random.normal(size=rows),
    }
    return dataset_of(features, highest(effect + random.normal(0, noise, rows), positives))


def leaking(seed, rows=300, positives=0.5, errors=0.0):
    random = np.random.default_rng(seed)
    target = highest(random.random(rows), positives)
    recorded = target ^ (random.random(rows) < errors)
    features = {"noise": random.normal(size=rows), "dose": recorded * 2 + random.random(rows)}
    return dataset_of(features, target)


def finer(seed, rows=600, errors=0.05, form=None, values=10):
    """Each value belongs to one class, and says no more than that about the other features."""
    random = np.random.default_rng(seed)
    a, b = random.normal(size=(2, rows))
    target = a + b + random.logistic(size=rows) > 0
    code = 2 * random.integers(0, values // 2, rows) + (target ^ (random.random(rows) < errors))
    return dataset_of({"a": a, "b": b, "code": [*map(form.format, code)] if form else code}, target)


def followed(seed, rows=300, name="time", target="status"):
    """A trial with staggered entry: the time ends with the event, or else with the study."""
    random = np.random.default_rng(seed)
    risk = random.normal(size=rows)
    event, end = random.exponential(1000 * np.exp(-0.7 * risk)), random.uniform(300, 1500, rows)
    features = {"risk": risk, name: np.ceil(np.minimum(event, end))}
    return dataset_of(features, (event < end).astype(int), outcome=target)


def honest(seed, name, target, rows=300, slope=1):
    random = np.random.default_rng(seed)
    cause = random.normal(size=rows)
    features = {"noise": random.normal(size=rows), name: (30 * np.exp(cause / 3)).round()}
    happened = slope * cause + random.logistic(size=rows) > 0
    return dataset_of(features, happened.astype(int), outcome=target)


def numbered(seed, rows=300, kept=1.0):
    """Row numbers under a name that says nothing, after some rows were deleted."""
    random = np.random.default_rng(seed)
    numbers = np.sort(random.choice(round(rows / kept), rows, replace=False))
    return dataset_of({"n": numbers, "x": random.normal(size=rows)}, random.random(rows) < 0.5)


def answers(seed, rows=500, items=12, levels=2, noise=0.5, copied=0.0):
    """A questionnaire whose items all reflect one trait, so people answer alike by nature."""
    random = np.random.default_rng(seed)
    trait = random.normal(size=rows)
    felt = trait[:, None] + random.normal(0, noise, (rows, items))
    given = np.digitize(felt, np.linspace(-1.5, 1.5, levels + 1)[1:-1])
    features = {f"item_{number}": values for number, values in enumerate(given.T)}
    return _with_copies(dataset_of(features, trait + random.normal(size=rows) > 0), copied)


def copies(seed, rows=300, copied=0.05):
    return _with_copies(independent(seed, rows), copied)


def _with_copies(dataset, share):
    rows = len(dataset.target)
    taken = np.r_[np.arange(rows), np.arange(round(share * rows))]
    return dataset_of(dataset.features.iloc[taken].reset_index(drop=True), dataset.target[taken])


WITH_SUBJECTS = {
    "30 subjects, `patient_id`": partial(visits, name="patient_id"),
    "30 subjects, `record_id`, 20% of the labels flipped": partial(
        visits, name="record_id", flips=0.2
    ),
    "30 subjects, a number called `code`": visits,
    "the same, numbered class by class": partial(visits, order="class"),
    "the same, two visits each": partial(visits, most=2),
    "the same, 10% positives": partial(visits, positives=0.1),
    "the same, 5% of the labels flipped": partial(visits, flips=0.05),
    "200 subjects, `code`, 10% of the labels flipped": partial(visits, subjects=200, flips=0.1),
    "200 subjects, `code`": partial(visits, subjects=200),
    "200 subjects, `code`, 10% positives": partial(visits, subjects=200, positives=0.1),
    "60 subjects, no id, constant height and age": partial(visits, subjects=60, name=None),
}
WITHOUT_SUBJECTS = {
    "60 rows": partial(independent, rows=60),
    "300 rows": independent,
    "3,000 rows": partial(independent, rows=3000),
    "300 rows, 10% positives": partial(independent, positives=0.1),
    "1,000 rows, 2% positives": partial(independent, rows=1000, positives=0.02),
    "300 rows, a U-shaped effect": partial(independent, shape="U"),
    "300 rows, a wavy effect": partial(independent, shape="waves"),
    "300 rows, the score nearly decides": partial(independent, noise=0.2),
    "500 people, 12 related yes/no answers": answers,
    "500 people, 20 loosely related yes/no answers": partial(answers, items=20, noise=1),
    "500 people, 10 related answers from 1 to 5": partial(answers, items=10, levels=5),
}
WITH_A_LEAK = {
    "40 rows": partial(leaking, rows=40),
    "300 rows, 1% errors": partial(leaking, errors=0.01),
    "300 rows, 5% positives": partial(leaking, positives=0.05),
}
WITH_ROW_NUMBERS = {
    "300 rows, numbered": numbered,
    "the same, a fifth of the rows deleted": partial(numbered, kept=0.8),
}
WITH_COPIES = {
    "300 rows, 5% copied": copies,
    "3,000 rows, 1% copied": partial(copies, rows=3000, copied=0.01),
    "500 people, 30 yes/no answers, 10% copied": partial(answers, items=30, noise=2, copied=0.1),
}
# Measured for the manual, to show where the checks end.
HARD_TO_NOTICE = {
    "30 subjects, `code`, 20% of the labels flipped": partial(visits, flips=0.2),
    "12 subjects, `code`": partial(visits, subjects=12),
    "a leak in 300 rows, 5% errors": partial(leaking, errors=0.05),
    "300 rows, numbered, half of the rows deleted": partial(numbered, kept=0.5),
    "500 people, 12 related yes/no answers, 10% copied": partial(answers, copied=0.1),
}


FINER_TARGETS = {
    "ten codes, 5% errors": finer,
    "ten words, 10% errors": partial(finer, errors=0.1, form="code {}"),
}
FOLLOW_UP_TIMES = {
    "`time` beside `status`": followed,
    "`days` beside `died`": partial(followed, name="days", target="died"),
    "`followup_months` beside `y`": partial(followed, name="followup_months", target="y"),
}
HONEST_TIMES = {
    "`duration` of an illness beside `died`": partial(honest, name="duration", target="died"),
    "`age` beside `status`": partial(honest, name="age", target="status"),
    "`time` to repay beside `default`": partial(honest, name="time", target="default"),
    "`months` as a customer beside `churn`": partial(
        honest, name="months", target="churn", slope=-1
    ),
}
FINDINGS = ("identifier", "ungrouped", "asked", "target_leak", "duplicates", "follow_up")


def findings_in(dataset):
    """The checks that act or warn when the table goes the way of a user's, or else `asked`."""
    [target] = dataset.names("target")
    frame = dataset.features.assign(**{target: dataset.target})
    try:
        found = checks_of(screened(frame, target=target))
    except UserError:
        return {"asked"}
    return {row.check for row in found if row.status in ("handled", "warning")}


def rates(simulate, draws, first_seed=0):
    found = [findings_in(simulate(seed)) for seed in range(first_seed, first_seed + draws)]
    return {name: sum(name in each for each in found) / draws for name in FINDINGS}


if __name__ == "__main__":
    print("| Table |", " | ".join(FINDINGS), "|")
    with_traps = (WITH_ROW_NUMBERS, WITH_SUBJECTS, WITH_A_LEAK, FINER_TARGETS, WITH_COPIES)
    for tables in (WITHOUT_SUBJECTS, HONEST_TIMES, *with_traps, FOLLOW_UP_TIMES, HARD_TO_NOTICE):
        for title, simulate in tables.items():
            found = rates(simulate, 100, first_seed=1000)  # The tests use other seeds.
            print("|", title, *(f"| {rate:.0%}" for rate in found.values()), "|", flush=True)
