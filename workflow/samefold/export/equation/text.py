"""An equation as the tables of a paper."""

from collections import Counter

from samefold.export.equation.equation import Equation, Field, Numbers
from samefold.export.equation.formulas import Name, written
from samefold.messages import quoted

STEPS = ("Symbol", "Formula", "Meaning")
CATEGORIES = ("Table", "Column", "Category", "Value")
PERCENTILE = "Percentile"
SIDE_BY_SIDE = 5
RESULT = "The result: the probability of {}"


def in_tables(equation: Equation) -> list[list[list[str]]]:
    """The steps in order, and then the numbers that they look up. Each has its header first."""

    def named(name: Name) -> str:
        if name.kind == "field":
            return quoted(equation.fields[name.place].name)
        return (equation.steps if name.kind == "step" else equation.lists)[name.place].symbol

    results = dict(zip((name.place for name in equation.results), equation.classes, strict=True))
    steps = [
        [
            step.symbol,
            written(step.formula, "text", named),
            RESULT.format(quoted(results[at]))
            if at in results
            else step.meaning[0].upper() + step.meaning[1:],
        ]
        for at, step in enumerate(equation.steps)
    ]
    categories = [
        [own.symbol, own.of.name, choice, written(value, "text", named)]
        for own in equation.lists
        if isinstance(own.of, Field)
        for choice, value in zip(own.of.choices, own.values, strict=True)
    ]
    ranked = [own for own in equation.lists if isinstance(own.of, str)]
    tables = [[list(STEPS), *steps], *[[list(CATEGORIES), *categories]] * bool(categories)]
    for start in range(0, len(ranked), SIDE_BY_SIDE):
        columns = [_percentiles(own) for own in ranked[start : start + SIDE_BY_SIDE]]
        first = [PERCENTILE, *map(str, range(len(columns[0]) - 1))]
        tables.append([list(row) for row in zip(first, *columns, strict=True)])
    return tables


def _percentiles(own: Numbers) -> list[str]:
    """A value that several share is given in full, as the rank jumps there."""
    counts = Counter(own.values)
    texts = (repr(x).removesuffix(".0") if counts[x] > 1 else f"{x:z.10g}" for x in own.values)
    return [f"{own.symbol}: {own.of}", *(text.replace("-", "−") for text in texts)]
