"""Formulas that Python evaluates, and that are written out for a browser, a sheet and a reader."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

Language = Literal["script", "sheet", "text"]
SUM, PRODUCT, ATOM = 1, 2, 3


@dataclass(frozen=True)
class Name:
    """The value of a field or a step, or a list of numbers."""

    kind: Literal["field", "step", "list"]
    place: int


@dataclass(frozen=True)
class Call:
    operation: str
    arguments: tuple["Formula", ...]


Formula = Call | Name | float


class Operation(NamedTuple):
    """In each language, {0} is the first argument and {all} are all of them."""

    compute: Callable[..., float]
    script: str
    sheet: str
    text: str
    binds: int = ATOM
    """How tightly it holds together. Its arguments get brackets unless they bind more tightly."""


def _rank(value: float, points: Sequence[float]) -> float:
    below, reached = bisect_left(points, value), bisect_right(points, value)
    if below < reached or below in (0, len(points)):
        return min(max((below + reached - 1) / 2, 0), len(points) - 1) / (len(points) - 1)
    part = (value - points[below - 1]) / (points[below] - points[below - 1])
    return (below - 1 + part) / (len(points) - 1)


def _exp(value: float) -> float:
    return math.exp(min(value, 700))


# COUNTIF would compare the numbers as text.
BELOW, REACHED = "SUMPRODUCT(--({1}<{0}))", "SUMPRODUCT(--({1}<={0}))"
FROM, TO = f"INDEX({{1}},{BELOW})", f"INDEX({{1}},{BELOW}+1)"
RANK = (
    f"(IF(OR({BELOW}<{REACHED},{BELOW}=0,{BELOW}=ROWS({{1}})),"
    f"MEDIAN(0,({BELOW}+{REACHED}-1)/2,ROWS({{1}})-1),"
    f"{BELOW}-1+({{0}}-{FROM})/({TO}-{FROM}))/(ROWS({{1}})-1))"
)
OPERATIONS = {
    "+": Operation(lambda *terms: sum(terms), "+", "+", " + ", SUM),
    "*": Operation(lambda *factors: math.prod(factors), "*", "*", " × ", PRODUCT),
    "/": Operation(lambda above, below: above / below, "/", "/", " / ", PRODUCT),
    "square": Operation(lambda x: x * x, "({0})**2", "({0})^2", "({0})²"),
    "root": Operation(math.sqrt, "Math.sqrt({0})", "SQRT({0})", "√({0})"),
    "exp": Operation(_exp, "Math.exp(Math.min({0},700))", "EXP(MIN({0},700))", "exp({0})"),
    "ln": Operation(math.log, "Math.log({0})", "LN({0})", "ln({0})"),
    "sin": Operation(math.sin, "Math.sin({0})", "SIN({0})", "sin({0})"),
    "cos": Operation(math.cos, "Math.cos({0})", "COS({0})", "cos({0})"),
    "max": Operation(max, "Math.max({all})", "MAX({all})", "max({all})"),
    "floor": Operation(math.floor, "Math.floor({0})", "INT({0})", "floor({0})"),
    "round": Operation(
        lambda x, places: round(x, int(places)), "round({all})", "ROUND({all})", "round({all})"
    ),
    "mod": Operation(lambda x, n: x % n, "mod({all})", "MOD({all})", "mod({all})"),
    "pick": Operation(lambda at, own: own[int(at)], "{1}[{0}]", "INDEX({1},{0}+1)", "{1}({0})"),
    "rank": Operation(_rank, "rank({all})", RANK, "{1}({0})"),
    # The first argument unless a field after the second is missing, and else the second.
    "known": Operation(
        lambda *_: math.nan,
        "([{rest}].some(isNaN)?{1}:{0})",
        "IF(COUNT({rest})<{count},{1},{0})",
        "({0}, or {1} if missing)",
    ),
}


def call(operation: str, *arguments: Formula) -> Formula:
    """What is known already is computed, and what changes nothing is left out."""
    if all(isinstance(each, int | float) for each in arguments):
        return float(OPERATIONS[operation].compute(*arguments))
    if operation in ("+", "*"):
        arguments = tuple(each for each in arguments if each != (operation == "*"))
    return arguments[0] if operation in "+*" and len(arguments) == 1 else Call(operation, arguments)


def add(*terms: Formula) -> Formula:
    return call("+", *terms)


def times(*factors: Formula) -> Formula:
    return call("*", *factors)


def minus(first: Formula, second: Formula) -> Formula:
    return add(first, times(-1, second))


def names_in(formula: Formula) -> Iterator[Name]:
    if isinstance(formula, Name):
        yield formula
    elif isinstance(formula, Call):
        for argument in formula.arguments:
            yield from names_in(argument)


def value_of(formula: Formula, named: Callable[[Name], Any]) -> Any:
    if not isinstance(formula, Call):
        return named(formula) if isinstance(formula, Name) else formula
    if formula.operation == "known":
        is_missing = any(math.isnan(value_of(field, named)) for field in formula.arguments[2:])
        return value_of(formula.arguments[is_missing], named)
    values = (value_of(argument, named) for argument in formula.arguments)
    return OPERATIONS[formula.operation].compute(*values)


def written(formula: Formula, language: Language, named: Callable[[Name], str]) -> str:
    """No text of the user's gets into it, but through `named`."""
    if isinstance(formula, Name):
        return named(formula)
    if not isinstance(formula, Call):
        return f"{formula:z.10g}".replace("-", "−") if language == "text" else repr(float(formula))
    operation = OPERATIONS[formula.operation]
    form: str = getattr(operation, language)
    parts = [written(argument, language, named) for argument in formula.arguments]
    if operation.binds == ATOM:
        comma = ", " if language == "text" else ","
        rest = {"rest": comma.join(parts[2:]), "count": len(parts) - 2}
        return form.format(*parts, all=comma.join(parts), **rest)
    for place, argument in enumerate(formula.arguments):
        binds = OPERATIONS[argument.operation].binds if isinstance(argument, Call) else ATOM
        if binds < operation.binds + (formula.operation == "/" and place > 0):
            parts[place] = f"({parts[place]})"
    if formula.operation == "+":
        signed = (f"{form}{part}" for part in parts[1:])
        return parts[0] + "".join(f" − {x[4:]}" if x.startswith(" + −") else x for x in signed)
    return form.join(parts).replace("−1 × ", "−", parts[0] == "−1")
