"""Seeded tables with dates, notes and accounts. Run it for the rates in docs/evidence.md."""

import re
from functools import partial

import numpy as np
import pandas as pd
from simulated_tables import screened, warnings_of
from sklearn.metrics import roc_auc_score

import samefold

START = pd.Timestamp("2018-01-01")
CHEAPLY = {
    "target": "y",
    "models": [{"kind": "logistic_regression", "calibrate": False}],
    "studies": [],
    "cores": 1,
    "progress": False,
}
TWO_SCORES = re.compile(r" is (\d\.\d+) [a-z ]+, and (\d\.\d+) ")


def dates(days):
    return START + pd.to_timedelta(np.floor(days), unit="D")


def drifting(seed, rows=1000, turn=1.6, jump=False, period=(0, 1), noise=2, share=0.0, people=0):
    """The class follows `a` at first, and `b` more and more. `period` (1, 1.25) is the next one."""
    random = np.random.default_rng([seed, round(100 * period[0])])
    time = np.sort(random.uniform(*period, rows))
    x = random.normal(size=(rows, 2 + noise))
    person = random.integers(0, people or 1, rows)
    angle = turn * ((time > 0.7) if jump else time)
    odds = 2.5 * (np.cos(angle) * x[:, 0] + np.sin(angle) * x[:, 1]) + share
    table = pd.DataFrame(x).add_prefix("x").assign(date=dates(1500 * time))
    if people:
        table["patient_id"] = person
    return table.assign(y=(odds + random.logistic(size=rows) > 0).astype(int))


def ratings(seed, rows=1200, users=40, taste=1.5):
    """Each user has a habit of their own, which no other column shows."""
    random = np.random.default_rng(seed)
    user, (quality, length) = random.integers(0, users, rows), random.normal(size=(2, rows))
    odds = quality + taste * random.normal(size=users)[user]
    table = pd.DataFrame(
        {"user_id": [f"U{at}" for at in user], "quality": quality, "length": length}
    )
    return table.assign(y=(odds + random.logistic(size=rows) > 0).astype(int))


def trial(seed, rows=300, end="last_contact", target="died", staggered=False):
    """`end` is the day of the event, or else the last on which the patient was seen."""
    random = np.random.default_rng(seed)
    risk, entry = random.normal(size=rows), random.uniform(0, 1400, rows)
    event = random.exponential(1000 * np.exp(-0.7 * risk))
    seen = 1500 - entry if staggered else random.uniform(300, 1500, rows)
    table = {
        "risk": risk,
        "born": dates(-random.uniform(15_000, 30_000, rows)),
        "enrolled": dates(entry),
        end: dates(entry + np.minimum(event, seen)),
        target: (event < seen).astype(int),
    }
    return pd.DataFrame(table)


def notes(seed, rows=300, phrases=((), ()), told=1.0, tilt=0.0, joiner=" "):
    """Twenty words each. `phrases` are by class, and `tilt` makes every word a little telling."""
    random = np.random.default_rng(seed)
    letters = "abcdefghijklmnopqrstuvwxyz" if joiner else "的一是不了人我在有他这为之大来以个中上们"
    words = np.array(["".join(random.choice(list(letters), 4)) for _ in range(400)])
    target, leaning = random.integers(0, len(phrases), rows), random.normal(size=len(words))

    def note(code):
        weights = np.exp(tilt * code * leaning) / np.arange(5, len(words) + 5)
        said = list(random.choice(words, 20, p=weights / weights.sum()))
        if phrases[code] and random.random() < told:
            said.insert(random.integers(20), random.choice(phrases[code]))
        return joiner.join(said)

    return pd.DataFrame({"x": random.normal(size=rows), "note": [*map(note, target)], "y": target})


def retried(table, check="later_rows", **settings):
    """The results, and the check's row."""
    results = samefold.compare(table, **CHEAPLY | settings)
    [row] = results.tables["checks"].query("check == @check").itertuples()
    return results, row


def scores_in(row):
    return tuple(map(float, TWO_SCORES.search(row.message).groups()))


def true_auc(results, rows):
    return roc_auc_score(rows["y"], results.model.predict_proba(rows.drop(columns="y"))[:, 1])


IN_TIME = {
    "1,000 rows, no drift": partial(drifting, turn=0),
    "150 rows, no drift": partial(drifting, turn=0, rows=150),
    "1,000 rows, 10% positives, no drift": partial(drifting, turn=0, share=-3.5),
    "60 patients throughout, 60 features, no drift": partial(
        drifting, turn=0, rows=400, noise=58, people=60
    ),
    "1,000 rows, a slow drift": partial(drifting, turn=0.8),
    "1,000 rows, a fast drift": drifting,
    "1,000 rows, a sudden change": partial(drifting, jump=True, turn=1.2),
}
HOME = ("discharged home", "transferred to rehab"), ()
WITH_NOTES = {
    "60 notes of noise": partial(notes, rows=60),
    "300 notes of noise": notes,
    "every word a little telling": partial(notes, tilt=0.6),
    "every word very telling": partial(notes, tilt=1.2),
    "a phrase in all notes of a class": partial(notes, phrases=HOME),
    "a phrase in 60% of them": partial(notes, phrases=HOME, told=0.6),
    "a phrase in 40% of them": partial(notes, phrases=HOME, told=0.4),
}


def _measured(simulate, seed):
    results, row = retried(simulate(seed))
    truth = true_auc(results, simulate(seed, rows=4000, period=(1, 1.25)))
    scores = scores_in(row) if row.status != "skipped" else (np.nan, np.nan)
    return row.status == "warning", *scores, truth


if __name__ == "__main__":
    seeds = range(1000, 1050)  # The tests use others.
    print("| Table | Warns | Same period | Later rows | Truth in the next period |")
    for title, simulate in IN_TIME.items():
        warns, *scores = np.nanmean([_measured(simulate, seed) for seed in seeds], axis=0)
        print(f"| {title} | {warns:.0%}", *(f"| {each:.3f}" for each in scores), "|", flush=True)
    for taste in (0, 1.5):
        rows = [retried(ratings(seed, taste=taste), "new_accounts")[1] for seed in seeds]
        warns = np.mean([row.status == "warning" for row in rows])
        print(f"Users' habits {taste}: {warns:.0%}", np.mean([*map(scores_in, rows)], axis=0))
    for title, simulate in WITH_NOTES.items():
        warns = np.mean([bool(warnings_of(screened(simulate(at)), "target_leak")) for at in seeds])
        print(f"{title}: `target_leak` warns on {warns:.0%}")
