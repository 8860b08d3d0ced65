import re
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path

from samefold.config import Figures
from samefold.drawing.axes import legend_below, new_axes
from samefold.drawing.canvas import Canvas, themed
from samefold.drawing.labels import labels
from samefold.drawing.speed import fastest_and_slowest


def test_a_label_keeps_the_word_in_which_names_differ():
    sides = ("left", "right")
    names = [f"Mean thickness of the {side} ventricle at the first visit" for side in sides]
    short = labels([*names, "age", "age"])
    assert all(side in text for side, text in zip(sides, short, strict=False))
    assert short[2:] == ["age", "age"]


@pytest.mark.parametrize("longest", [12, 18, 28])
def test_different_names_never_share_a_label(longest):
    random = np.random.default_rng(0)
    words = ["x" * 30, "x" * 31, "a", "a\n", "a\t", "b ", "…", ""]
    every = sorted({"".join(parts) for parts in product(words, repeat=3)})
    for _ in range(200):
        names = [every[place] for place in random.choice(len(every), 8, replace=False)]
        short = labels(names, longest)
        assert len(set(short)) == len(names)
        assert max(map(len, short)) <= longest


@pytest.mark.parametrize(("letters", "columns"), [(5, 3), (14, 2), (28, 1), (80, 1)])
def test_a_legend_lies_inside_its_figure(letters, columns):
    names = [f"{number:W>{letters}}" for number in range(15)]
    with themed():
        axes = new_axes(2)
        legend_below(axes.figure, [Line2D([], []) for _ in names], names, 3)
        svg = ElementTree.fromstring(Canvas({}, Figures(), None).finish(axes, "x", "x").svg)
    width, height = map(float, svg.get("viewBox").split()[2:])
    texts = [text for text in svg.findall(".//{*}text") if text.text in names]
    assert len(texts) == len(names)
    assert len({text.get("x") for text in texts}) == columns
    for text in texts:
        font = FontProperties(size=float(re.search(r"([\d.]+)px", text.get("style"))[1]))
        length = text_to_path.get_text_width_height_descent(text.text, font, False)[0]
        assert 0 <= float(text.get("x")) <= width - length
        assert 0 < float(text.get("y")) < height


@pytest.mark.parametrize(
    ("times", "text"),
    [
        ({"A": 2}, "A takes 2 s to fit."),
        ({"A": 2, "B": 0.5}, "The fastest to fit is B (500 ms). The slowest is A (2 s)."),
        ({"A": 2, "B": 2.1}, "All models take about as long to fit (2 s to 2.1 s)."),
        (
            {"A": 9, "B": 2.1, "C": 2},
            "The fastest to fit are C and B (2 s to 2.1 s). The slowest is A",
        ),
        (
            {"A": 9, "B": 8, "C": 2},
            "The fastest to fit is C (2 s). The slowest are B and A (8 s to 9 s)",
        ),
        ({"A": 0.0004, "B": 0.0011, "C": 1}, "The fastest to fit are A and B (0.4 ms to 1.1 ms)."),
    ],
)
def test_models_that_the_timings_cannot_order_are_named_together(times, text):
    assert fastest_and_slowest(times, "to fit").startswith(text)
