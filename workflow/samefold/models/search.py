"""Choose among an estimator's settings by their predictions for the inner folds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.base import clone

from samefold.arrays import Ints
from samefold.models.base import Classifier, Wrapper
from samefold.models.inner_folds import Folds, HeldOut, Need, splits_for
from samefold.models.learner import out_of_fold
from samefold.models.prediction import Response
from samefold.models.preprocessing import Memory
from samefold.models.training import Training

NOT_TUNED = "A training fold was too small to search in, so the model was not tuned there."
SOME_FAILED = "Some of the settings to search could not be fitted, and were left out."
FELL_BACK = "Tuning optimised {}, as {} does not exist for this model or these rows."


@dataclass(frozen=True)
class Scorer:
    title: str
    needs_scores: bool
    score: Callable[[Training, Response, Ints], float]
    """Of the held-out rows, the response to them and each one's fold.
    Higher is better, and NaN is undefined."""


def _log_likelihood(rows: Training, response: Response, folds: Ints) -> float:
    scores = np.asarray(response.scores)[np.arange(len(rows.y)), rows.y]
    return float(np.log(scores.clip(1e-15)).mean())


LOG_LOSS = Scorer("log loss", True, _log_likelihood)


class Search(Wrapper):
    """Keeps the best of `candidates`, by the first of `scoring` that is defined.

    A candidate is a setting and its `Learner`, wrapped as it would be used, so that it is judged
    calibrated and at its own threshold. `estimator` stands in where there are no inner folds.
    """

    def __init__(
        self,
        estimator: Classifier,
        candidates: Sequence[tuple[dict[str, Any], Classifier]],
        scoring: Sequence[Scorer] = (LOG_LOSS,),
        all_folds: bool = True,
        memory: Memory | None = None,
    ) -> None:
        self.estimator = estimator
        self.candidates = candidates
        self.scoring = scoring
        self.all_folds = all_folds
        self.memory = memory

    def needs(self, rows: Training) -> Need:
        need = self.candidates[0][1].needs(rows)
        if len(self.candidates) == 1:
            return need
        if not self.scoring:
            raise ValueError("Tuning needs `scoring`.")
        folds = Folds.ALL if self.all_folds else Folds.ENOUGH
        return need | Need(folds, self.scoring[0].needs_scores)

    def cross_fit(self, rows: Training, need: Need) -> HeldOut | None:
        self._notes = ()
        if len(self.candidates) == 1:
            [(self._chosen, only)] = self.candidates
            self.estimator_ = clone(only)
            held = self.estimator_.cross_fit(rows, need)
        elif splits := splits_for(need, self.recipe, rows):
            recipes = [candidate.recipe for _, candidate in self.candidates]
            held = self._choose(rows, out_of_fold(recipes, rows, splits, need, self.memory))
        else:
            self._chosen, self._notes = {}, (NOT_TUNED,)
            return super().cross_fit(rows, Need())
        self._take_over()
        return held

    def refit(self, rows: Training) -> Self:
        super().refit(rows)
        self.chosen_ = self._chosen
        return self

    def _choose(self, rows: Training, outcomes: list[HeldOut | BaseException]) -> HeldOut:
        candidates, held_out = [], list[Any]()
        for (params, candidate), outcome in zip(self.candidates, outcomes, strict=True):
            if isinstance(outcome, HeldOut):
                candidates.append((params, fitted := clone(candidate)))
                held_out.append(fitted.cross_fit(rows, Need(given=outcome)))
        if not candidates:
            raise ValueError(f"No setting could be fitted on the inner folds: {outcomes[0]}")
        best, notes = self._best(rows.take(held_out[0].rows), held_out)
        self._chosen, self.estimator_ = candidates[best]
        self._notes = notes + (SOME_FAILED,) * (len(candidates) < len(outcomes))
        held: HeldOut = held_out[best]
        seconds = sum(each.response.seconds for each in held_out)
        return replace(held, response=replace(held.response, seconds=seconds))

    def _best(self, tested: Training, held_out: list[HeldOut]) -> tuple[int, tuple[str, ...]]:
        for scorer in self.scoring if len(held_out) > 1 else ():
            values = np.array(
                [scorer.score(tested, each.response, each.folds) for each in held_out]
            )
            if not np.isnan(values).all():
                first = self.scoring[0]
                notes = (FELL_BACK.format(scorer.title, first.title),) * (scorer != first)
                # Rounding keeps the order of a sum from breaking a tie.
                return int(np.nanargmax(values.round(12))), notes
        return 0, ()
