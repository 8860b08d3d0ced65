"""Cross-validate on a sample of a data set's own folds: the one way that the studies score."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from samefold.arrays import Ints
from samefold.datasets.dataset import Dataset
from samefold.datasets.splits import NEVER_TESTED, Folds, Split
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.cross_validation import fit_classifier, predictions_of
from samefold.evaluation.importance import advantage
from samefold.evaluation.inference.design import Design
from samefold.evaluation.inference.differences import Difference
from samefold.evaluation.joining import join_predictions
from samefold.evaluation.metrics import overall, overall_value
from samefold.evaluation.predictions import Predictions
from samefold.evaluation.ranking_only import by_odds, for_ranking
from samefold.messages import UserError
from samefold.models.base import Classifier
from samefold.models.calibrated import calibrates
from samefold.models.estimators import reproducibly
from samefold.studies.context import TaskContext
from samefold.studies.sampling import fewer_folds, fewer_rows, with_features, with_rows

# A larger sample is forgotten before the next model meets it.
MOST_CELLS_SHARED = 200_000


@dataclass(frozen=True)
class Outcome:
    """What the fits of one setting made of their own training rows, and of their test rows."""

    train: Predictions
    test: Predictions
    last_fit: Classifier
    note: str | None

    def scores(self, metric: str) -> tuple[float, float]:
        return overall_value(self.train, metric), overall_value(self.test, metric)


@dataclass(frozen=True)
class Sample:
    context: TaskContext
    metric: str
    dataset: Dataset
    folds: Folds
    positive: int | None
    """Chosen on the whole data set, as in the comparison."""
    all_rows: int
    all_splits: int
    by_odds: bool = False

    @property
    def splits(self) -> list[Split]:
        return [split for split in self.folds if len(split.train) and len(split.test)]

    @property
    def facts(self) -> dict[str, Any]:
        tested = np.unique(np.concatenate([split.test for split in self.splits]))
        known = tested[self.dataset.is_known[tested]]
        counts = np.unique(self.dataset.target[known], return_counts=True)[1]
        return {
            "rows": len(self.dataset.target),
            "all_rows": self.all_rows,
            "tested_rows": len(tested),
            "splits": len(self.splits),
            "all_splits": self.all_splits,
            "method": self.folds.method,
            "is_grouped": self.dataset.groups is not None,
            "untested_classes": len(self.dataset.classes) - len(counts),
            "rarest": int(counts.min()),
        }

    def on_pair(self, pair: Sequence[str]) -> Self:
        """With just these columns, in place of any that the model has or selects."""
        task = replace(self.context.task, recipe=self.context.recipe.on_any_columns())
        context = replace(self.context, task=task)
        return replace(self, context=context, dataset=with_features(self.dataset, pair))

    def only_for_scores(self) -> Self:
        """Without the inner folds that cannot change the score."""
        recipe = self.context.recipe
        if (bare := for_ranking(recipe, self.metric, self.positive)) is recipe:
            return self
        context = replace(self.context, task=replace(self.context.task, recipe=bare))
        return replace(self, context=context, by_odds=calibrates(recipe))

    def fit(self, rows: Ints, params: dict[str, Any] | None = None) -> Classifier:
        """The task's model, with these parameters changed."""
        # The rarer class is positive by default, and in a sample that could be the other.
        label = None if self.positive is None else self.dataset.classes[self.positive]
        recipe = self.context.recipe.model_copy(update={"positive": label})
        recipe = recipe.with_params(params) if params else recipe
        is_shared = params or self.dataset.features.size <= MOST_CELLS_SHARED
        with self.context.timed():
            memory = self.context.memory if is_shared else None
            return fit_classifier(recipe, self.dataset, rows, memory)

    def predict(
        self, classifier: Classifier, split: Split, altered: pd.DataFrame | None = None
    ) -> Predictions:
        """For the split's test rows. `altered` stands in for their features."""
        features = self.dataset.features.iloc[split.test] if altered is None else altered
        with self.context.timed(), reproducibly(self.context.recipe.seed):
            response = classifier.respond(features, METRICS[self.metric].needs != "counts")
        predictions = predictions_of(response, self.dataset, split, self.positive)
        return by_odds(predictions) if self.by_odds else predictions

    def cross_validate(
        self, splits: Sequence[Split], params: dict[str, Any] | None = None
    ) -> Outcome:
        train, test, note = [], [], None
        for split in splits:
            classifier = self.fit(split.train, params)
            both = self.predict(classifier, replace(split, test=np.r_[split.train, split.test]))
            train.append(both.take(slice(len(split.train))))
            test.append(both.take(slice(len(split.train), None)))
            note = note if classifier.has_converged_ else "did not converge"
        return Outcome(self.joined(train), self.joined(test), classifier, note)

    def joined(self, parts: Iterable[Predictions]) -> Predictions:
        return join_predictions(list(parts), len(self.dataset.classes), self.positive).known()

    def standard_error(self, tested: Predictions) -> float:
        """By the comparison's statistics, which respect the groups and the folds' overlap."""
        design, value = Design.of(tested, self.folds), overall_value(tested, self.metric)
        return Difference.of(design.estimate_of(tested, self.metric, value), design).error

    def advantage(self, tested: Predictions, others: Sequence[Predictions]) -> Difference:
        return advantage(tested, others, Design.of(tested, self.folds), self.metric)

    def why_no_score(self, tested: Predictions) -> str | None:
        score = overall(tested, self.metric)
        reason = f"There is no {METRICS[self.metric].title} ({score.note})."
        return reason if np.isnan(score.value) else None


def load_sample(context: TaskContext) -> Sample:
    """The task's settings give the most `rows` and `folds`. Every model meets the same sample."""
    dataset, folds = context.load()
    settings, seed = context.task.settings, context.recipe.seed
    assignment = fewer_folds(dataset, folds, settings["folds"], seed)
    rows = fewer_rows(dataset.target, assignment[0] != NEVER_TESTED, settings["rows"], seed)
    part = with_rows(dataset, rows)
    method = "kfold" if folds.method == "leave_one_out" else folds.method
    positive = dataset.positive(settings.get("positive"))
    fewer = Folds(assignment[:, rows], method, part.groups)
    sizes = len(dataset.target), len(folds)
    sample = Sample(context, settings["metric"], part, fewer, positive, *sizes)
    if not sample.splits:
        raise UserError("The sample leaves no fold with training and test rows. Raise `rows`.")
    return sample
