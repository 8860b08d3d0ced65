"""The parts of a data set's section, in the page's order. Snakemake imports this: it stays light.

A part's name ends its anchor, as in `#data-1-calibration`. A part without blocks is left out.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Part:
    """Its blocks are those that `write` gives, and then those of the panels of its name."""

    title: str
    about: str
    """What the reader finds there, in a few words."""
    write: str = ""
    """Turns a `SectionView` into blocks as the page is assembled. It draws no figure."""
    draw: str = ""
    """Turns a `DatasetView`, which has the predictions, into blocks in a job of its own."""


PARTS = {
    "ranking": Part(
        "Ranking",
        "Every model's scores, overfitting and time",
        draw="samefold.report.panels.ranking:draw",
    ),
    "curves": Part(
        "Curves",
        "All models over all thresholds",
        draw="samefold.report.panels.curves:draw",
    ),
    "confusion": Part(
        "Confusion matrices",
        "Which classes are taken for which",
        draw="samefold.report.panels.confusion:draw",
    ),
    "external": Part(
        "External validation",
        "Scores on cohorts that no fit has seen",
    ),
    "calibration": Part(
        "Calibration",
        "Whether probabilities can be taken at face value",
    ),
    "net-benefit": Part(
        "Net benefit",
        "Whether acting on a model beats treating all or none",
    ),
    "subgroups": Part(
        "Subgroups",
        "Scores within each level of the chosen columns",
    ),
    "selection": Part(
        "Selected features",
        "How often each feature was chosen",
        write="samefold.report.selected_features:blocks",
    ),
    "flow": Part(
        "Flow of rows",
        "Rows read, left out and used",
    ),
    "characteristics": Part(
        "Characteristics by class",
        "Table 1 of a paper",
    ),
}
DRAWN_PARTS = tuple(name for name, part in PARTS.items() if part.draw)
