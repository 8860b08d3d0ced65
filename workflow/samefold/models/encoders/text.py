"""Free text: the score of a linear model on its terms, which never leave their sparse matrix."""

from typing import Any

from sklearn.pipeline import Pipeline

from samefold.datasets.rare import LEAST_ROWS
from samefold.models.encoders.codes import are_categories_too, with_own_classes
from samefold.models.encoders.entry import Encoder, Part, Request, Step
from samefold.models.encoders.numeric import as_categories, scaling_steps
from samefold.models.sentences import SentenceScore
from samefold.models.training import Training
from samefold.models.words import TextScore, takes_characters


def _parts(names: list[Any], request: Request) -> list[Part]:
    scores = {"text": TextScore()}
    if encoder := request.inputs.sentence_encoder:
        scores["sentences"] = SentenceScore(encoder)
    parts = [
        Part(f"{label}_{at}", Pipeline([("score", score), *scaling_steps(request)]), [name], 1)
        for at, name in enumerate(names)
        for label, score in scores.items()
    ]
    return parts + as_categories("whole_texts", _coded(names, request.rows), request)


def _coded(names: list[Any], rows: Training) -> list[Any]:
    """A film's title says more than its words do."""
    return with_own_classes(rows.X, names, rows.y, rows.groups)


def _made_of(names: list[Any], rows: Training) -> dict[Any, str]:
    coded = _coded(names, rows)
    return {
        name: "replaced by a score that is learnt from its words"
        + " and characters" * takes_characters(rows.X[name])
        + ", and used as a category too" * (name in coded)
        for name in names
    }


ENCODER = Encoder(
    _parts,
    [
        Step(
            "score of terms",
            "each text was replaced by the score of a logistic regression on the TF-IDF weights of "
            "its words, pairs of words and (if short) runs of 2 to 4 characters that occurred in "
            f"{LEAST_ROWS} rows or more, each training row scored from {{others}}, for {{models}}",
        ),
        Step(
            "score of a sentence encoder",
            "a second such score came from the vectors of a pretrained sentence encoder for "
            "{models}",
            lambda inputs: bool(inputs.sentence_encoder),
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
