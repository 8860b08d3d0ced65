"""How well the ratings of the `strengths` study hold from one seed to another.

OMP_NUM_THREADS=1 PYTHONPATH=workflow python benchmarks/strengths_seeds.py --seeds 5 6 7 8
"""

import argparse
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from pkgutil import resolve_name
from time import process_time
from typing import NoReturn

import pandas as pd

from samefold.config import Config, ModelSpec
from samefold.config.efforts import DEMONSTRATION
from samefold.studies.catalogue import planned_tasks
from samefold.studies.context import TaskContext

MODELS = tuple(map(ModelSpec.model_validate, DEMONSTRATION))


def _no_dataset() -> NoReturn:
    raise AssertionError("the experiments generate their own tables")


def cells_of(seed: int) -> Iterator[pd.DataFrame]:
    """The demonstration's cells."""
    for task in planned_tasks(Config(seed=seed, models=MODELS, studies=("strengths",))):
        function = resolve_name(task.function)
        found = function(TaskContext(task, _no_dataset))
        yield found.tables["strengths"].assign(model=task.model, seed=seed)


def summary(cells: pd.DataFrame) -> str:
    ratings, marked = (
        cells.pivot(index=["model", "property"], columns="seed", values=column)
        for column in ("rating", "borderline")
    )
    ratings, marked = ratings.fillna("?"), marked.astype(bool)
    pairs = list(combinations(ratings.columns, 2))
    same = pd.concat([ratings[one] == ratings[other] for one, other in pairs])
    # A reader sees one run, and trusts the cells that it does not mark.
    trusted = pd.concat(
        (ratings[one] == ratings[other])[~marked[one]]
        for pair in pairs
        for one, other in (pair, pair[::-1])
    )
    changing = ratings[ratings.nunique(axis=1) > 1]
    opposite = (changing == "+").any(axis=1) & (changing == "-").any(axis=1)
    return "\n".join(
        [
            f"{len(ratings) - len(changing)} of {len(ratings)} cells keep one rating on all "
            f"{ratings.shape[1]} seeds; {opposite.sum()} get both + and -.",
            f"Two seeds agree on {same.mean():.1%} of the cells.",
            f"{marked.to_numpy().mean():.1%} are marked as borderline. Another seed repeats "
            f"{trusted.mean():.1%} of the other ratings.",
            (changing + marked.loc[changing.index].map(lambda mark: "*" * mark)).to_string(),
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[5, 6, 7, 8])
    parser.add_argument("--cells", type=Path, help="a CSV file for every seed's cells")
    arguments = parser.parse_args()
    cells: list[pd.DataFrame] = []
    for done, seed in enumerate(dict.fromkeys(arguments.seeds)):
        start = process_time()
        cells += cells_of(seed)
        print(f"Seed {seed}: {process_time() - start:.0f} CPU-seconds", flush=True)
        if arguments.cells:
            pd.concat(cells).to_csv(arguments.cells, index=False)
        if done:
            print(summary(pd.concat(cells)), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
