"""What a page is made of. All text is plain: the templates escape it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

Tone = Literal["", "good", "bad", "muted", "marked", "warning"]


@dataclass(frozen=True)
class Heading:
    text: str
    kind: Literal["heading"] = "heading"


@dataclass(frozen=True)
class Paragraph:
    text: str
    tone: Tone = ""
    kind: Literal["paragraph"] = "paragraph"


@dataclass(frozen=True)
class Code:
    text: str
    kind: Literal["code"] = "code"


@dataclass(frozen=True)
class Step:
    """One panel of a sweep, which the page's slider shows alone."""

    label: str
    metric: str
    train: float
    test: float


@dataclass(frozen=True)
class Figure:
    name: str
    """Its file in reports/figures/, without the suffix."""
    svg: str
    alt: str
    title: str = ""
    caption: str = ""
    dataset: str | None = None
    model: str | None = None
    files: dict[str, str] = field(default_factory=dict)
    """The other formats, in base64."""
    key: Sequence[tuple[str, str, str]] = ()
    """Each class's name, colour and sign, for where the figure is shown without its legend."""
    steps: Sequence[Step] = ()
    """One for each picture in it."""
    kind: Literal["figure"] = "figure"


@dataclass(frozen=True)
class Gallery:
    """Figures side by side, wrapping on a narrow screen."""

    figures: Sequence[Figure]
    size: Literal["small", "tile", "half"] = "half"
    caption: str = ""
    kind: Literal["gallery"] = "gallery"


@dataclass(frozen=True)
class Cell:
    text: str
    below: str = ""
    """A second line in small print."""
    tone: Tone = ""
    colour: str = ""
    """A model's colour, shown as a dot."""
    hint: str = ""
    link: str = ""
    """The anchor that the text leads to, without its #."""
    bar: tuple[float, float, float] | None = None
    """An interval's low end, its estimate and its high end, as shares of the cell's width."""
    is_prose: bool = False
    """The text is samefold's own sentences, in which a `setting` is shown as code."""


Rows = Sequence[Sequence[Cell | str]]


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Rows
    caption: str = ""
    text_columns: int = 1
    """The first columns hold words. The rest are aligned as numbers."""
    kind: Literal["table"] = "table"


@dataclass(frozen=True)
class Slider:
    """The threshold explorer. `data` is what templates/slider.js reads."""

    data: dict[str, Any]
    caption: str
    source: str
    """Where a reader without JavaScript finds the numbers."""
    kind: Literal["slider"] = "slider"


@dataclass(frozen=True)
class Line:
    label: str
    colour: str
    x: Sequence[float]
    y: Sequence[float]
    dashes: str = "-"
    """As matplotlib writes them."""
    low: Sequence[float] = ()
    """With `high`, a band around the line."""
    high: Sequence[float] = ()


@dataclass(frozen=True)
class Chart:
    """Curves that the page draws itself, at next to no cost. They end at its frame."""

    title: str
    x_label: str
    y_label: str
    lines: Sequence[Line]
    caption: str = ""
    x_range: tuple[float, float] = (0, 1)
    y_range: tuple[float, float] = (0, 1)
    has_diagonal: bool = True
    kind: Literal["chart"] = "chart"


@dataclass(frozen=True)
class Fact:
    label: str
    value: str
    below: str = ""


@dataclass(frozen=True)
class Facts:
    """A few numbers in large print."""

    facts: Sequence[Fact]
    kind: Literal["facts"] = "facts"


Leaf = Heading | Paragraph | Code | Figure | Gallery | Table | Slider | Chart | Facts


@dataclass(frozen=True)
class Details:
    """Folded until the reader opens it."""

    summary: str
    blocks: Sequence[Leaf]
    kind: Literal["details"] = "details"


@dataclass(frozen=True)
class Overview:
    """What the page lifts out of a section into its short overview."""

    blocks: Sequence[Leaf]
    kind: Literal["overview"] = "overview"


@dataclass(frozen=True)
class Option:
    model: str
    title: str
    colour: str
    blocks: Sequence[Leaf]


@dataclass(frozen=True)
class Switch:
    """One model's blocks at a time. A data set's switches move together."""

    options: Sequence[Option]
    chosen: str
    kind: Literal["switch"] = "switch"


Block = Leaf | Details | Overview | Switch


@dataclass(frozen=True)
class Panel:
    """The blocks that one job draws."""

    part: str
    dataset: str | None
    blocks: Sequence[Block]


def leaves_in(
    blocks: Iterable[Block], model: str | None = None
) -> Iterator[tuple[Leaf, str | None]]:
    """Each with the model of the switch that it is in. A gallery's figures follow the gallery."""
    for block in blocks:
        if isinstance(block, Details | Overview):
            yield from leaves_in(block.blocks, model)
        elif isinstance(block, Switch):
            for option in block.options:
                yield from leaves_in(option.blocks, option.model)
        else:
            yield block, model
            yield from leaves_in(block.figures if isinstance(block, Gallery) else (), model)


def figures_in(panel: Panel) -> Iterator[Figure]:
    return (leaf for leaf, _ in leaves_in(panel.blocks) if isinstance(leaf, Figure))
