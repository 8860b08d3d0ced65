"""What an equation is made of, and its value for one case."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from samefold.export.equation.formulas import Formula, Name, names_in, value_of


@dataclass(frozen=True)
class Field:
    """A column as one number: itself, a date's days since 1970, or a category's place."""

    name: str
    kind: Literal["number", "category", "date", "datetime", "time"]
    typical: float
    choices: Sequence[str] = ()
    """A missing value is the last but one, and a category that training did not name the last."""
    unit: str = ""
    limits: tuple[float, float] | None = None
    """A number beyond them is far outside the training range."""
    gaps: Sequence[tuple[float, float]] = ()
    """The ranges of numbers that stand for a missing value."""

    @property
    def has_reason(self) -> bool:
        """A typical date beside the case's other dates could be an impossible case."""
        return self.kind in ("number", "category")


@dataclass(frozen=True)
class Step:
    symbol: str
    formula: Formula
    meaning: str = ""


@dataclass(frozen=True)
class Numbers:
    """A number for each of a field's choices, or the percentiles of a variable."""

    symbol: str
    values: Sequence[float]
    of: Field | str


@dataclass
class Equation:
    name: str
    target: str
    classes: Sequence[str]
    positive: int | None
    fields: list[Field]
    steps: list[Step] = field(default_factory=list)
    lists: list[Numbers] = field(default_factory=list)
    results: Sequence[Name] = ()
    """Each class's probability."""
    divisors: Sequence[float] = ()
    """A case gets the class whose probability is the most times this. Empty for another rule."""
    _counts: Counter[str] = field(default_factory=Counter)

    def step(self, letter: str, formula: Formula, meaning: str = "") -> Name:
        self.steps.append(Step(self._symbol(letter), formula, meaning))
        return Name("step", len(self.steps) - 1)

    def numbers(self, letter: str, values: Sequence[float], of: Field | str) -> Name:
        self.lists.append(Numbers(self._symbol(letter), values, of))
        return Name("list", len(self.lists) - 1)

    def values(self, case: Sequence[float]) -> list[float]:
        """Of every step."""
        found: list[float] = []
        known: dict[str, Any] = {
            "field": case,
            "step": found,
            "list": [x.values for x in self.lists],
        }
        for step in self.steps:
            found.append(value_of(step.formula, lambda name: known[name.kind][name.place]))
        return found

    def probabilities(self, case: Sequence[float]) -> list[float]:
        values = self.values(case)
        return [values[name.place] for name in self.results]

    def changed_by(self, place: int) -> set[Name]:
        """The field, and the steps that depend on it."""
        names = {Name("field", place)}
        for at, step in enumerate(self.steps):
            if not names.isdisjoint(names_in(step.formula)):
                names.add(Name("step", at))
        return names

    def _symbol(self, letter: str) -> str:
        self._counts[letter] += 1
        return f"{letter}{self._counts[letter]}"
