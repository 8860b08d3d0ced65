"""The classes that a saved model cannot rule out for a row."""

from numbers import Real

import numpy as np

from samefold.arrays import Bools, Floats
from samefold.evaluation.prediction_sets import cutoffs_at, scores_or_votes, sets_of
from samefold.export.predictor import Predictor
from samefold.messages import UserError, listing, quoted
from samefold.models.prediction import Response


def cutoffs_for(predictor: Predictor, coverage: object) -> tuple[Floats, str | None]:
    """Also a warning, if a class can never be ruled out."""
    if not (isinstance(coverage, Real) and 0 < float(coverage) < 1):
        raise UserError(f"The coverage lies between 0 and 1, such as 0.9, and it is {coverage!r}.")
    if (stored := predictor.stored("cutoffs", "the cutoffs that a coverage needs")) is None:
        raise UserError("This model was not cross-validated, so it has no cutoffs for a coverage.")
    cutoffs, classes = cutoffs_at(stored, float(coverage)), predictor.contents["classes"]
    kept = [quoted(classes[code]) for code in np.flatnonzero(np.isinf(cutoffs))]
    warning = (
        f"The training table had too few independent rows of {listing(kept)} for a coverage of "
        f"{100 * float(coverage):g}%, so {'these are' if kept[1:] else 'it is'} never ruled out."
    )
    return cutoffs, warning if kept else None


def possible(cutoffs: Floats, response: Response) -> Bools:
    """By row and class."""
    scores = scores_or_votes(response.scores, response.predicted, len(cutoffs))
    return sets_of(cutoffs, scores, response.predicted)
