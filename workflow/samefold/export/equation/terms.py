"""What each column adds to a linear model's scores, in the column's own unit."""

from collections.abc import Iterator
from math import pi
from typing import Any, NamedTuple

import numpy as np

from samefold.arrays import Floats
from samefold.export.equation.equation import Equation
from samefold.export.equation.formulas import Formula, Name, add, call, minus, times
from samefold.messages import quoted
from samefold.models.dates import CYCLES, DECIMALS, SATURDAY, DateParts
from samefold.models.splines import BASIS, KNOTS, PIECES, QuantileSplines

INNER_KNOTS = np.linspace(0, 1, KNOTS)[1:-1].tolist()


class Variable(NamedTuple):
    """A number that is made of one field, or of two dates."""

    words: str
    formula: Formula
    fields: tuple[Name, ...]

    def or_else(self, value: float, formula: Formula | None = None) -> Formula:
        return call("known", self.formula if formula is None else formula, value, *self.fields)


def number_terms(
    equation: Equation, steps: Any, columns: list[str], weights: Floats
) -> Iterator[tuple[str, list[Formula]]]:
    """Each term's meaning, and its formula in each score, short of a constant.

    `steps` is the encoder of these columns, and `weights` has a row for each of its results.
    """
    places = {field.name: Name("field", at) for at, field in enumerate(equation.fields)}
    variables = [Variable(quoted(name), places[name], (places[name],)) for name in columns]
    if dates := steps.named_steps.get("parts"):
        variables = [
            each._replace(formula=call("round", each.formula, DECIMALS))
            for each in _of_dates(dates, places)
        ]
    imputer, splines = steps["impute"], steps.named_steps.get("splines")
    scaler = splines.scaler_ if splines else steps.named_steps.get("scale")
    for at, variable in enumerate(variables):
        filled = variable.or_else(imputer.medians_[at].item())
        if splines:
            yield variable.words, _curved(equation, variable.words, filled, splines, at, weights)
        else:
            slopes = weights[at] / (scaler.scale_[at] if scaler else 1)
            yield variable.words, [times(slope, filled) for slope in slopes.tolist()]
    for at, flagged in enumerate(imputer.flagged_, len(variables)):
        ends = (np.arange(2) - scaler.mean_[at]) / scaler.scale_[at] if scaler else np.arange(2)
        ends = ends / np.hypot(1, ends / 3) / 2 if splines else ends
        variable, jumps = variables[flagged], (weights[at] * (ends[1] - ends[0])).tolist()
        yield f"a missing {variable.words}", [variable.or_else(jump, 0.0) for jump in jumps]


def _curved(
    equation: Equation,
    words: str,
    filled: Formula,
    splines: QuantileSplines,
    at: int,
    weights: Floats,
) -> list[Formula]:
    scaler, value = splines.scaler_, equation.step("x", filled, words)
    standard = call("/", minus(value, scaler.mean_[at].item()), scaler.scale_[at].item())
    z = equation.step("z", standard, f"{words}, standardised")
    drawn_in = call("/", z, call("root", add(1, call("/", call("square", z), 9))))
    shapes, factors = [drawn_in], weights[[at]] / 2
    for place in np.flatnonzero(splines.curved_ == at).tolist():
        points = equation.numbers("F", splines.quantiles_[place].tolist(), words)
        u = equation.step(
            "u", call("rank", value, points), f"the percentile of {words}, from 0 to 1"
        )
        beyond = (call("max", minus(u, knot), 0) for knot in INNER_KNOTS)
        shapes += [u, *(call("square", each) for each in (u, *beyond))]
        start = len(scaler.mean_) + PIECES * place
        factors = np.vstack([factors, _as_powers(weights[start : start + PIECES])])
    return [add(*map(times, own, shapes)) for own in factors.T.tolist()]


def _as_powers(weights: Floats) -> Floats:
    """The same spline by truncated powers, which a reader can compute."""
    u = np.linspace(0, 1, 4 * PIECES)
    powers = np.column_stack([u**0, u, u**2, *((u - knot).clip(0) ** 2 for knot in INNER_KNOTS)])
    return np.asarray(np.linalg.lstsq(powers, BASIS(u) @ weights)[0][1:])


def _of_dates(dates: DateParts, places: dict[str, Name]) -> Iterator[Variable]:
    for name, part, *earlier in dates.parts:
        day, words = places[name], quoted(name)
        if part == "trend":
            yield Variable(words, day, (day,))
        elif part == "since":
            start = places[earlier[0]]
            yield Variable(
                f"days from {quoted(earlier[0])} to {words}", minus(day, start), (day, start)
            )
        else:
            length, first = CYCLES[part]
            within = call(
                "mod", day if part == "hour" else minus(call("floor", day), first), length
            )
            made = {"": times(24 if part == "hour" else 1, within)}
            if dates.on_circles:
                made = {wave: call(wave, times(2 * pi / length, within)) for wave in ("sin", "cos")}
            yield from (Variable(f"the {part} of {words}", each, (day,)) for each in made.values())
            if dates.on_circles and part == "weekday":
                weekend = call("floor", call("/", within, SATURDAY))
                yield Variable(f"{words} on a weekend", weekend, (day,))
