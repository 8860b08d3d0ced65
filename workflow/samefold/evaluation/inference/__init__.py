"""How sure one can be: intervals, comparisons and the verdict. See docs/statistics.md."""

from samefold.evaluation.inference.bounds import (
    Interval,
    class_intervals,
    intervals,
)
from samefold.evaluation.inference.comparison import compare
from samefold.evaluation.inference.headline import headline, tie_sentence
from samefold.evaluation.inference.ranks import Ranks, across_datasets
from samefold.evaluation.inference.verdict import Corrected, Entry, Pair, Standing, Verdict
from samefold.evaluation.inference.wording import sentence

__all__ = [
    "Corrected",
    "Entry",
    "Interval",
    "Pair",
    "Ranks",
    "Standing",
    "Verdict",
    "across_datasets",
    "class_intervals",
    "compare",
    "headline",
    "intervals",
    "sentence",
    "tie_sentence",
]
