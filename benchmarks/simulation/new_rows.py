"""What a saved model says of single rows, on samples of real tables against their other rows.

python -m benchmarks.simulation.new_rows [--draws N] [--cores N] [--seed N] [--ensemble]

It measures the coverage of `predict_set`, the false alarms of the drift warnings, and
`label_issues` on the published labels and on planted flips. Each draw is a comparison with
`effort: quick`, or with `--ensemble` one of the default ensemble alone.
"""

import argparse
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import samefold
from samefold.config.efforts import MEMBERS

from .defaults import drawn
from .populations import Population, Sample
from .summary import Summary, missed, percent
from .trials import Record

COVERAGE, LEAST_COVERAGE, MOST_ALARMS = 0.9, 0.88, 0.01
BATCHES, MOST_BATCHES, SHIFTED_ROWS = (1, 30, 1000), 30, 200
FLIPPED = 0.05
# No rule was chosen on these.
SAMPLES = [
    Sample(Population("modeldata", "credit_data", "Status"), 1000),
    Sample(Population("ISLR", "Default", "default"), 2000),
    Sample(Population("modeldata", "mlc_churn", "churn"), 600),
    Sample(Population("modeldata", "hpc_data", "class"), 1000),
    Sample(Population("Ecdat", "Computers", "cd"), 200),
    Sample(Population("MASS", "biopsy", "class", ("ID",)), 400),
    Sample(Population("Ecdat", "Males", "union", (), "nr"), 1200),
    Sample(Population("mlmRev", "egsingle", "black", ("schoolid",), "childid"), 1000),
]
ENSEMBLE = {"models": [{"kind": "ensemble", "members": MEMBERS}]}


def measure(models: dict[str, Any], sample: Sample, draw: int, seed: int) -> Record:
    (table, new, settings), target = drawn(sample, draw, seed), sample.population.target
    results = samefold.compare(table, **settings, **models)
    model, rows = results.model, new.drop(columns=target)
    with warnings.catch_warnings(action="ignore"):
        sets, far = model.predict_set(rows, COVERAGE), model.outside_range(rows)
    kept = [sets[label][new[target] == label].mean() for label in new[target].value_counts().index]
    record: Record = {"table": str(sample), "commonest": kept[0], "rarest": kept[-1]}
    record |= {"single": (sets.sum(axis=1) == 1).mean(), "marked": far.any(axis=1).mean()}
    for size in BATCHES:
        starts = range(0, len(rows) - size + 1, size)[:MOST_BATCHES]
        alarms = [_is_warned(model, rows[at : at + size]) for at in starts]
        record[f"of {size:,}"] = float(np.mean(alarms)) if alarms else np.nan
    # One standard deviation, in a column that is picked at random.
    numbers = rows[far.columns].loc[:, lambda own: own.nunique() > 8]
    name = numbers.columns[draw % numbers.shape[1]]
    shifted = rows[:SHIFTED_ROWS].assign(**{name: rows[name] + rows[name].std()})
    record["shift"] = _is_warned(model, shifted, UserWarning)
    record["listed"] = len(results.tables["label_issues"]) / len(table)
    return record | _with_flips(table, settings | models, draw)


def _is_warned(model: Any, rows: pd.DataFrame, kind: type = samefold.DriftWarning) -> bool:
    with warnings.catch_warnings(record=True, action="always") as caught:
        model.predict(rows)
    return any(issubclass(each.category, kind) for each in caught or ())


def _with_flips(table: pd.DataFrame, settings: dict[str, Any], draw: int) -> Record:
    random, target = np.random.default_rng(draw), settings["target"]
    codes, labels = pd.factorize(table[target])
    is_flipped = random.random(len(table)) < FLIPPED
    codes = (codes + is_flipped * random.integers(1, len(labels), len(table))) % len(labels)
    flipped = table.assign(**{target: labels[codes]})
    listed = samefold.compare(flipped, **settings).tables["label_issues"]["row"].to_numpy(int)
    return {"flips": is_flipped.sum(), "found": is_flipped[listed].sum(), "named": len(listed)}


def summarise(records: pd.DataFrame) -> Summary:
    by_table = pd.concat([records, records.assign(table="all")]).groupby("table", sort=False)
    means, sums = by_table.mean(), by_table.sum()

    def shown(columns: dict[str, str]) -> pd.DataFrame:
        return pd.DataFrame({title: percent(means[key]) for key, title in columns.items()})

    alarms = {f"of {size:,}": f"Batches of {size:,}" for size in BATCHES}
    labels = shown({"listed": "Listed, as published"})
    labels["Flips found"] = percent(sums["found"] / sums["flips"])
    labels["Listed rows that are flips"] = percent(sums["found"] / sums["named"])
    sets = {"commonest": "Commonest class", "rarest": "Rarest class", "single": "Single answer"}
    tables = {
        f"Coverage at {COVERAGE:.0%}": shown(sets),
        "Drift": shown(alarms | {"marked": "Rows marked", "shift": "A shift is warned of"}),
        "Label issues": labels,
    }
    least, most = means[["commonest", "rarest"]].min(axis=1), means[list(alarms)].max(axis=1)
    misses = missed(least[least < LEAST_COVERAGE], "A class's coverage")
    return Summary(tables, misses + missed(most[most > MOST_ALARMS], "The rate of false alarms"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=12, help="of each table (default: 12)")
    parser.add_argument("--cores", type=int, default=1, help="does not change the results")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--ensemble", action="store_true")
    options = parser.parse_args()
    draws = [(sample, draw, options.seed) for draw in range(options.draws) for sample in SAMPLES]
    own = partial(measure, ENSEMBLE if options.ensemble else {"effort": "quick"})
    with ProcessPoolExecutor(options.cores) as pool:
        records = list(pool.map(own, *zip(*draws, strict=True)))
    print(summary := summarise(pd.DataFrame(records)))
    return int(bool(summary.misses))


if __name__ == "__main__":
    raise SystemExit(main())
