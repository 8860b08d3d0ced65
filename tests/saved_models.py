"""A table of loans with a known risk, and the quickest comparison that saves a named model."""

import numpy as np
import pandas as pd

import samefold


def loans(rows=400, seed=0):
    """`income`, `interest` and `home` decide the class, and `noise` does not."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "income": random.lognormal(11, 0.4, rows).round(-2),
            "interest": random.uniform(5, 25, rows).round(1),
            "home": random.choice(["rent", "own", "parents"], rows, p=[0.5, 0.35, 0.15]),
            "noise": random.normal(size=rows),
        }
    )
    odds = (
        (table["interest"] - 20) / 3 - 2 * (np.log(table["income"]) - 11) - (table["home"] == "own")
    )
    return table.assign(late=np.where(odds + random.logistic(size=rows) > 0, "yes", "no"))


def compared(table, model="logistic_regression", target="late", **settings):
    entry = (
        model
        if isinstance(model, dict)
        else {"kind" if isinstance(model, str) else "estimator": model}
    )
    usual = {"resampling": {"folds": 3}, "tuning": {"folds": 2}, "cores": 1, "progress": False}
    usual |= {"models": [entry | {"name": "chosen"}], "final_model": "chosen"}
    given = {key: value for key, value in (usual | settings).items() if value is not None}
    return samefold.compare(table, target=target, **given)
