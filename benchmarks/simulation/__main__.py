"""Run the experiments and print their tables. The exit status is 1 if a target is missed."""

import argparse
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

from . import coverage, noise, real, winners
from .summary import Summary
from .trials import CASES, Case, Record, Trial


@dataclass(frozen=True)
class Part:
    cases: Sequence[Case]
    measure: Callable[[Trial], Iterable[Record]]
    summarise: Callable[[pd.DataFrame], Summary]


PARTS = {
    "real": Part(real.CONFIRMATION, real.measure, real.summarise),
    "real-development": Part(real.DEVELOPMENT, real.measure, real.summarise),
    "coverage": Part(CASES, coverage.measure, coverage.summarise),
    "winners": Part(CASES, winners.measure, winners.summarise),
    "noise": Part(noise.CASES, noise.measure, noise.summarise),
    "tuned-noise": Part(noise.TUNED_CASES, noise.measure_tuned, noise.summarise),
}


def run_case(part: Part, draws: int, seed: int, case: Case) -> pd.DataFrame:
    trials = (Trial.of(case, draw, seed) for draw in range(draws))
    with threadpool_limits(1):
        return pd.DataFrame([record for trial in trials for record in part.measure(trial)])


def parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.simulation", description=__doc__)
    parser.add_argument("--part", choices=PARTS, action="append", help="default: all")
    parser.add_argument("--draws", type=int, default=200, help="tables per setting (default: 200)")
    parser.add_argument("--cores", type=int, default=1, help="does not change the results")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--records", type=Path, help="a folder to save every draw's results in")
    options = parser.parse_args(arguments)
    if options.draws < 2 or options.cores < 1 or options.seed < 0:
        parser.error("--draws must be at least 2, --cores at least 1, and --seed at least 0")
    return options


def main(arguments: Sequence[str] | None = None) -> int:
    options = parse(arguments)
    misses = 0
    with ProcessPoolExecutor(options.cores) as pool:
        for name in options.part or PARTS:
            part = PARTS[name]
            run = partial(run_case, part, options.draws, options.seed)
            records = pd.concat(pool.map(run, part.cases), ignore_index=True)
            if options.records:
                options.records.mkdir(parents=True, exist_ok=True)
                records.to_parquet(options.records / f"{name}.parquet")
            summary = part.summarise(records)
            misses += len(summary.misses)
            print(summary, end="\n\n", flush=True)
    print(f"Targets missed: {misses} ({options.draws} draws per setting, seed {options.seed}).")
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(main())
