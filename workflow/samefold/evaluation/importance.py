"""Permutation importance: how much worse a model scores on test rows with a column shuffled."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, product, starmap

import numpy as np
import pandas as pd

from samefold.arrays import Ints
from samefold.datasets.splits import NEVER_TESTED, Split
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.inference.design import Design
from samefold.evaluation.inference.differences import Difference
from samefold.evaluation.inference.independent import Score
from samefold.evaluation.metrics import influences, overall_value
from samefold.evaluation.predictions import Predictions

MOST_SHUFFLES = 5
# A column is shuffled until about this many test rows have met a new value.
ENOUGH_ROWS = 1500
# One call classifies many shuffled copies of a fold, as long as they fit into this many cells.
MOST_CELLS = 2_000_000


@dataclass(frozen=True)
class Importance:
    """The final model's."""

    losses: dict[str, Score] = field(default_factory=dict)
    """By column, the largest first."""
    metric: str = "auc"
    rows: int = 0
    folds: int = 0
    columns: int = 0
    """How many the model may take. Of very many, not all were shuffled."""
    training_rows: int | None = None
    """If a sample of a fold's training rows stood in for them."""
    failure: str | None = None


def shuffles_for(tested_rows: int) -> int:
    return int(np.clip(ENOUGH_ROWS // tested_rows, 1, MOST_SHUFFLES))


def donors_of(assignment: Ints, seed: int, number: int) -> Ints:
    """For each repeat and row, the tested row whose value it gets. All models meet the same.

    Values move between the folds: inside one that holds a single subject or class, shuffling
    would change next to nothing, and every column would look unimportant.
    """
    random = np.random.default_rng([seed, number])
    donors = np.zeros_like(assignment, dtype=np.int64)
    for repeat, tested_in in enumerate(assignment):
        rows = np.flatnonzero(tested_in != NEVER_TESTED)
        donors[repeat, rows] = random.permutation(rows)
    return donors


def intact_and_shuffled(
    predict: Callable[[Split, pd.DataFrame], Predictions],
    features: pd.DataFrame,
    split: Split,
    names: Sequence[str],
    donors: Sequence[Ints],
) -> Iterator[Predictions]:
    """The fold's test rows as they are, and then once for each column and shuffle."""
    intact, size = features.iloc[split.test], len(split.test)

    def shuffled(name: str, donor: Ints) -> pd.DataFrame:
        mixed = intact.copy(deep=False)
        mixed[name] = features[name].array[donor[split.repeat, split.test]]
        return mixed

    copies = chain([intact], starmap(shuffled, product(names, donors)))
    # Many in one call, as an ensemble's cost per call exceeds that of a fold's rows.
    while batch := list(islice(copies, max(1, MOST_CELLS // intact.size))):
        rows, altered = np.tile(split.test, len(batch)), pd.concat(batch, ignore_index=True)
        whole = predict(replace(split, test=rows), altered)
        yield from (whole.take(slice(start, start + size)) for start in range(0, len(rows), size))


def advantage(
    tested: Predictions, others: Sequence[Predictions], design: Design, metric: str
) -> Difference:
    """Over the mean of the others, paired on the test rows. Positive is always better."""
    effects = [next(influences(item, [metric])) for item in others]
    influence = replace(effects[0], effect=np.mean([item.effect for item in effects], axis=0))
    value = float(np.mean([overall_value(item, metric) for item in others]))
    own = design.estimate_of(tested, metric, overall_value(tested, metric))
    mean = design.estimate(value, influence)
    pair = (own, mean) if METRICS[metric].higher_is_better else (mean, own)
    return Difference.between(*pair, design)
