"""What templates/blocks.html draws itself: a `Chart` in pixels, and a sweep's steps."""

from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from math import ceil, floor, isfinite, log10

from samefold.drawing.blocks import Chart, Figure, Line
from samefold.drawing.numbers import number, score
from samefold.drawing.rasters import boxes_in

WIDTH, HEIGHT = 340, 260
DASH_ARRAYS = {"-": "none", "--": "7 4", "-.": "9 3 2 3", ":": "2 3"}
MOST_TICKS = 6


def ticks(limits: tuple[float, float], length: int) -> list[tuple[int, str]]:
    """Each round number's distance from the origin, and its text."""
    low, high = limits
    power = 10 ** floor(log10((high - low) / MOST_TICKS))
    step = next(power * n for n in (1, 2, 5, 10) if (high - low) / (power * n) < MOST_TICKS)
    multiples = range(ceil(round(low / step, 6)), floor(round(high / step, 6)) + 1)
    return [(_pixels(n * step, limits, length), number(n * step)) for n in multiples]


def curve(chart: Chart, line: Line) -> str:
    return _path(chart, line.x, line.y)


def band(chart: Chart, line: Line) -> str:
    return _path(chart, [*line.x, *reversed(line.x)], [*line.low, *reversed(line.high)])


def diagonal(chart: Chart) -> str:
    return _path(chart, chart.x_range, chart.x_range)


def steps(figure: Figure) -> list[dict[str, object]]:
    """For templates/stepper.js."""
    return [
        {"label": step.label, "box": box, "shown": {side: score(at) for side, at in own.items()}}
        | {side: round(at, 4) if isfinite(at) else None for side, at in own.items()}
        for step, box in zip(figure.steps, boxes_in(figure.svg), strict=True)
        for own in [{"train": step.train, "test": step.test}]
    ]


def _pixels(value: float, limits: tuple[float, float], length: int) -> int:
    return round(length * (value - limits[0]) / (limits[1] - limits[0]))


def _path(chart: Chart, xs: Iterable[float], ys: Sequence[float]) -> str:
    """In whole pixels, with repeated steps joined, so that more rows make it no longer."""
    points = [
        (_pixels(x, chart.x_range, WIDTH), HEIGHT - _pixels(y, chart.y_range, HEIGHT))
        for x, y in zip(xs, ys, strict=True)
        if isfinite(x) and isfinite(y)
    ]
    steps = ((x - u, y - v) for (u, v), (x, y) in pairwise(points) if (u, v) != (x, y))
    runs = ((step, len(list(same))) for step, same in groupby(steps))
    start = "".join(f"M{x} {y}" for x, y in points[:1])
    return start + "".join(f"l{x * count} {y * count}" for (x, y), count in runs)
