"""Score each model, and compare a data set's models."""

from collections.abc import Sequence
from dataclasses import replace

from samefold.checks import Check, check_result
from samefold.datasets.dataset import Dataset
from samefold.datasets.reading.advice import for_config, reworded
from samefold.datasets.splits import Folds
from samefold.evaluation.criteria import Criteria
from samefold.evaluation.dataset_result import dataset_result
from samefold.evaluation.results import DatasetResult, ScoredModel
from samefold.evaluation.scoring import score_model
from samefold.steps.train import Fitted


def score(
    data: Dataset, folds: Folds, fits: Sequence[Fitted], name: str, positive: str | None, seed: int
) -> ScoredModel:
    parts, records = zip(*fits, strict=True)
    every = [record for of_job in records for record in of_job]
    return score_model(name, every, parts, data, folds, positive, seed)


def judge(
    data: Dataset,
    folds: Folds,
    scores: Sequence[ScoredModel],
    checks: Sequence[Check],
    criteria: Criteria,
    content: str | None = None,
) -> DatasetResult:
    """`checks` are those of the data, and `content` is the digest of its file."""
    result = dataset_result(criteria, data, folds, list(scores), content)
    every = (*checks, *check_result(result, criteria))
    return replace(result, checks=reworded(every, for_config(criteria.reading)))
