"""What an encoder is given, and what it gives: its transformers, and its steps in words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from samefold.datasets.dataset import Column
from samefold.models.catalogue import Inputs
from samefold.models.columnwise import Columns, Form
from samefold.models.training import Training


class Request(NamedTuple):
    rows: Training
    """With the columns of all roles."""
    inputs: Inputs
    seed: int
    columns: Columns
    """Of those rows."""


class Part(NamedTuple):
    """An entry of `Columnwise`.

    If the transformer's `fit` takes `splits` or `groups`, it is given the inner folds or those.
    """

    name: str
    transformer: Any
    columns: list[Any]
    width: int = 0
    """About how many columns it makes, where they count against the principal components' limit."""
    form: Form = "frame"


@dataclass(frozen=True)
class Step:
    name: str
    """For MLflow's parameters."""
    words: str
    """For the supplement to the methods, which fills in `{models}`, `{missing}` and `{others}`."""
    applies: Callable[[Inputs], bool] = lambda inputs: True
    occurs: Callable[[Inputs, Sequence[Column], int], bool] = lambda inputs, columns, rows: True
    """Whether it may change anything in these columns, in a table of so many rows."""


@dataclass(frozen=True)
class Encoder:
    parts: Callable[[list[Any], Request], list[Part]]
    """Of the columns that have its role, which may be none."""
    steps: Sequence[Step]
    made_of: Callable[[list[Any], Training], dict[Any, str]]
    """For the report's table of columns."""
