"""Free text: its terms as a sparse matrix, or one score from them."""

from typing import Any

from sklearn.pipeline import Pipeline

from samefold.datasets.rare import LEAST_ROWS
from samefold.models.encoders.codes import are_categories_too, with_own_classes
from samefold.models.encoders.entry import Encoder, Part, Request, Step
from samefold.models.encoders.numeric import as_categories, scaling_steps
from samefold.models.training import Training
from samefold.models.words import TextScore, Words, takes_characters


def _parts(names: list[Any], request: Request) -> list[Part]:
    def transformer() -> Any:
        if request.inputs.takes_sparse:
            return Words()
        return Pipeline([("score", TextScore()), *scaling_steps(request)])

    parts = [Part(f"text_{at}", transformer(), [name], 1) for at, name in enumerate(names)]
    return parts + as_categories("whole_texts", _coded(names, request.rows), request)


def _coded(names: list[Any], rows: Training) -> list[Any]:
    """A film's title says more than its words do."""
    return with_own_classes(rows.X, names, rows.y, rows.groups)


def _made_of(names: list[Any], rows: Training) -> dict[Any, str]:
    coded = _coded(names, rows)
    return {
        name: "read by its words"
        + " and characters" * takes_characters(rows.X[name])
        + ", and used as a category too" * (name in coded)
        for name in names
    }


ENCODER = Encoder(
    _parts,
    [
        Step(
            "hashed terms",
            "texts were split into words and pairs of words, and short ones also into runs of 2 to "
            f"4 characters, keeping the terms of at least {LEAST_ROWS} rows, for {{models}}",
        ),
        Step(
            "score of terms",
            "their TF-IDF weights were reduced to the score of a logistic regression, each "
            "training row scored from {others}, for {models}",
            lambda inputs: not inputs.takes_sparse,
        ),
        Step(
            "terms",
            "the presence of each term was a feature for {models}",
            lambda inputs: inputs.takes_sparse,
        ),
        Step(
            "texts as categories",
            "whole texts that recurred with their own classes were also target encoded for "
            "{models}",
            occurs=lambda inputs, columns, rows: are_categories_too(columns),
        ),
    ],
    _made_of,
)
