"""Numbers: fill in the missing ones, and scale them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from samefold.datasets.dataset import Column
from samefold.models.bins import Bins
from samefold.models.catalogue import Inputs
from samefold.models.columnwise import Columns
from samefold.models.encoders.codes import TEST, are_categories_too, coded_columns
from samefold.models.encoders.entry import Encoder, Part, Request, Step
from samefold.models.scaling import Medians, Standardised
from samefold.models.splines import Quantiles, QuantileSplines
from samefold.models.target_encoding import TargetEncoding
from samefold.models.training import Training

BINS = 8
SCALINGS = {
    "standard": "standardised",
    "bins": f"cut into up to {BINS} bins",
    "quantiles": "replaced by their quantiles",
    "splines": "standardised with outliers shrunk, beside quadratic splines of their quantiles,",
    "arcsinh": "standardised with outliers shrunk",
}


def _parts(names: list[Any], request: Request) -> list[Part]:
    if not names:
        return []
    numbers = Part("numeric", Pipeline(number_steps(request, names)), names, len(names), "numbers")
    coded = _coded(names, request.rows, request.columns)
    return [numbers, *as_categories("codes", coded, request)]


def _coded(names: list[Any], rows: Training, columns: Columns) -> list[Any]:
    return coded_columns(names, columns.take(names, "numbers"), rows)


def _made_of(names: list[Any], rows: Training) -> dict[Any, str]:
    return dict.fromkeys(_coded(names, rows, Columns(rows.X)), "used as a number and as a category")


def as_categories(label: str, names: list[Any], request: Request) -> list[Part]:
    """For columns of any role with too many values for a column each."""
    steps = [("encode", TargetEncoding(adds_rows=True)), *scaling_steps(request)]
    return [Part(label, Pipeline(steps), names)] if names else []


def number_steps(request: Request, names: list[Any]) -> list[tuple[str, Any]]:
    """For numbers that are missing where those columns are."""
    X, inputs = request.rows.X, request.inputs
    imputer = Medians(inputs.flags_missing)
    as_given = inputs.takes_missing and (inputs.takes_empty_columns or X[names].notna().any().all())
    return [("impute", "passthrough" if as_given else imputer), *scaling_steps(request)]


def scaling_steps(request: Request) -> list[tuple[str, Any]]:
    """For numeric columns, and for the numbers that other encoders make."""
    match request.inputs.scaling:
        case "standard":
            return [("scale", Standardised())]
        case "arcsinh":  # A few outliers would decide the principal components.
            arcsinh = FunctionTransformer(np.arcsinh, feature_names_out="one-to-one")
            return [("scale", Standardised()), ("arcsinh", arcsinh)]
        case "bins":  # Quantiles would put a column of mostly zeros into a single bin.
            return [("bin", Bins(max(2, min(BINS, len(request.rows.X))), request.seed))]
        case "quantiles":
            return [("rank", Quantiles())]
        case "splines":
            return [("splines", QuantileSplines())]
        case "none":
            return []


def _has_missing(inputs: Inputs, columns: Sequence[Column], rows: int) -> bool:
    return any(column.missing for column in columns)


def _scaled(name: str) -> Step:
    words = f"numeric features were {SCALINGS[name]} for {{models}}"
    return Step(name, words, lambda inputs: inputs.scaling == name)


ENCODER = Encoder(
    _parts,
    [
        Step(
            "median",
            "missing numbers were replaced by the median for {models}",
            lambda inputs: not inputs.takes_missing,
            _has_missing,
        ),
        Step(
            "missing flagged",
            "missing numbers were also flagged for {models}",
            lambda inputs: inputs.flags_missing,
            _has_missing,
        ),
        Step(
            "missing kept",
            "missing numbers were left missing for {models}",
            lambda inputs: inputs.takes_missing,
            _has_missing,
        ),
        *map(_scaled, SCALINGS),
        Step(
            "codes as categories",
            f"whole numbers were also target encoded {TEST} for {{models}}",
            occurs=lambda inputs, columns, rows: are_categories_too(columns),
        ),
    ],
    _made_of,
)
