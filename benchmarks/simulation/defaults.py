"""The first screen's score to expect, against the saved model's score on a table's other rows.

python -m benchmarks.simulation.defaults [--draws N] [--cores N] [--seed N] [--records FILE]

Each draw is one `samefold.compare` with no setting but the target and the group.
"""

import argparse
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import samefold

from .populations import TRUTH_ROWS, Population, Sample, as_published
from .summary import Summary, missed, percent
from .trials import Record

LEAST_COVERAGE, MOST_COVERAGE = 0.93, 0.975
# The method was chosen on sixteen other tables. Choose nothing on these.
SAMPLES = [
    Sample(Population("modeldata", "credit_data", "Status"), 300),
    Sample(Population("ISLR", "Default", "default"), 1000),
    Sample(Population("carData", "Chile", "vote"), 200),
    Sample(Population("carData", "SLID", "sex"), 400),
    Sample(Population("Ecdat", "Workinghours", "owned", ("mortgage",)), 120),
    Sample(Population("openintro", "email", "spam", ("time",)), 600),
    Sample(Population("AER", "PSID7682", "occupation", (), "id"), 420),
    Sample(Population("mlmRev", "star", "ses", ("tch", "sch"), "id"), 500),
]
# Its models race. A draw takes much longer, so it has a quarter as many, and a sharper truth.
LARGE, LARGE_TRUTH_ROWS = Sample(Population("AER", "CPSSW8", "gender"), 5000), 20_000


def drawn(
    sample: Sample, draw: int, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame, dict[str, Any]]:
    """The user's table, the new rows with each group's together, and the settings."""
    whole, group = as_published(sample.population), sample.population.group
    random = np.random.default_rng([seed, crc32(str(sample).encode()), draw])
    units = pd.factorize(whole[group])[0] if group else np.arange(len(whole))
    turn = random.permutation(units.max() + 1)[units]
    taken = np.bincount(turn).cumsum()[turn] - sample.rows
    is_new = (taken > 0) & (taken <= (LARGE_TRUTH_ROWS if sample == LARGE else TRUTH_ROWS))
    new = whole[is_new].iloc[np.argsort(turn[is_new], kind="stable")]
    settings: dict[str, Any] = {"target": sample.population.target, "cores": 1, "progress": False}
    return whole[taken <= 0], new, settings | ({"group": group} if group else {})


def measure(sample: Sample, draw: int, seed: int) -> Record:
    (table, new, settings), target = drawn(sample, draw, seed), sample.population.target
    results = samefold.compare(table, **settings)
    with warnings.catch_warnings(action="ignore"):  # The other rows have further categories.
        scores = results.model.predict_proba(new.drop(columns=target))
    areas = [
        roc_auc_score(new[target] == label, column)
        for label, column in zip(results.model.classes_, scores.T, strict=True)
    ]
    record: Record = {"table": str(sample), "draw": draw, "truth": float(np.mean(areas))}
    if "to expect" not in results.summary:
        return record
    [chosen] = results.tables["verdict"].query("recommended").to_dict("records")
    expected = {key: chosen[f"expected_{key}"] for key in ("value", "low", "high")}
    return record | expected | {"model": chosen["model"]}


def summarise(records: pd.DataFrame) -> Summary:
    """A run in which no model is shown to beat the baseline promises no score."""
    shown = records.dropna(subset="value").assign(
        covered=lambda at: at["truth"].between(at["low"], at["high"]),
        bias=lambda at: at["value"] - at["truth"],
        overstated=lambda at: at["truth"] < at["low"],
    )
    both = pd.concat([shown, shown.assign(table="all")]).groupby("table", sort=False)
    runs = pd.concat([records, records.assign(table="all")])["table"].value_counts()
    table = pd.DataFrame(
        {
            "Runs": runs[both.size().index],
            "With a score": both.size(),
            "Coverage": percent(both["covered"].mean()),
            "Wholly too high": percent(both["overstated"].mean()),
            "Bias": both["bias"].mean().map("{:+.3f}".format),
        }
    )
    overall = both["covered"].mean().tail(1)
    misses = missed(overall[~overall.between(LEAST_COVERAGE, MOST_COVERAGE)], "Coverage")
    return Summary({"The AUC to expect, under the defaults": table}, misses)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=20, help="of each table (default: 20)")
    parser.add_argument("--cores", type=int, default=1, help="does not change the results")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--records", type=Path, help="a CSV with a row for each draw")
    options, records = parser.parse_args(), []
    draws = [
        (sample, draw, options.seed)
        for draw in range(options.draws)
        for sample in [*SAMPLES, *[LARGE] * (draw % 4 == 0)]
    ]
    with ProcessPoolExecutor(options.cores) as pool:
        for record in pool.map(measure, *zip(*draws, strict=True)):
            records.append(record)
            if options.records:
                pd.DataFrame(records).to_csv(options.records, index=False)
    print(summary := summarise(pd.DataFrame(records)))
    return int(bool(summary.misses))


if __name__ == "__main__":
    sys.exit(main())
