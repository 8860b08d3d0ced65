"""The parts of a data set's section, in the page's order. Snakemake imports this: it stays light.

A part's name ends its anchor, as in `#data-1-calibration`. A part without blocks is left out.
"""

from dataclasses import dataclass

from samefold.config import DatasetSpec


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
    needs: str = ""
    """The data set's key without which it has nothing to draw."""


PARTS = {
    "ranking": Part(
        "Ranking",
        "All scores side by side, and which models overfit",
        write="samefold.report.dataset_section:ranking",
        draw="samefold.report.panels.ranking:draw",
    ),
    # Its job needs the final model, so the plan adds it.
    "effects": Part("Which columns matter", "What the final model relies on, and how"),
    "unsure": Part(
        "Unsure rows and doubtful labels",
        "How many rows get a single answer, and which labels to check",
        write="samefold.report.unsure:blocks",
    ),
    "race": Part(
        "Models stopped early",
        "Which models fell behind on samples of the table",
        write="samefold.report.race:blocks",
    ),
    "centres": Part(
        "Centres",
        "Scores in each centre, and what to expect in a new one",
        write="samefold.report.centres:blocks",
        draw="samefold.report.panels.forest:draw",
        needs="centre",
    ),
    "follow-up": Part(
        "Follow-up",
        "The event over time, by predicted risk",
        write="samefold.report.follow_up:blocks",
    ),
    "groups": Part(
        "Groups",
        "Why rows of one group stay together",
        write="samefold.report.dataset_section:beside_ranking",
    ),
    "models": Part(
        "Each model in turn",
        "Its mistakes, its ROC curve and its threshold",
        draw="samefold.report.panels.models:draw",
    ),
    "curves": Part(
        "Curves",
        "All models over all thresholds",
        draw="samefold.report.panels.curves:draw",
    ),
    "operating-point": Part(
        "Operating point",
        "Sensitivity and specificity at the thresholds in use",
        write="samefold.report.model_tables:operating_point",
    ),
    "differences": Part(
        "Differences",
        "Each model against the best",
        write="samefold.report.model_tables:differences",
    ),
    "added-value": Part(
        "Added value",
        "What more columns add to a model",
        write="samefold.report.added_value:blocks",
    ),
    "metrics": Part(
        "All metrics",
        "Every rate and loss, with its interval",
        write="samefold.report.model_tables:metrics",
    ),
    "external": Part(
        "External validation",
        "Scores on tables from another place or time",
        write="samefold.report.external:blocks",
    ),
    "calibration": Part(
        "Calibration",
        "Whether probabilities can be taken at face value",
        write="samefold.report.calibration:blocks",
    ),
    "net-benefit": Part(
        "Net benefit",
        "Whether acting on a model beats treating all or none",
        write="samefold.report.net_benefit:blocks",
    ),
    "gains": Part(
        "Gains and lift",
        "What you find if you can act on only some rows",
        write="samefold.report.gains:blocks",
    ),
    "subgroups": Part(
        "Subgroups",
        "Scores in each subgroup of the chosen columns",
        write="samefold.report.subgroups:blocks",
    ),
    "selection": Part(
        "Selected features",
        "How often each feature was chosen",
        write="samefold.report.selected_features:blocks",
    ),
    "flow": Part(
        "Flow of rows",
        "Rows read, left out and used",
        write="samefold.report.flow:blocks",
    ),
    "characteristics": Part(
        "Characteristics by class",
        "Table 1 of a paper",
        write="samefold.report.characteristics:blocks",
    ),
    "sample-size": Part(
        "Sample size",
        "Whether the table was large enough",
        write="samefold.report.sample_size:blocks",
    ),
    "times": Part(
        "Times",
        "How long the fits took",
        write="samefold.report.times:blocks",
    ),
    "tuning": Part(
        "Tuning",
        "Values chosen in each fold",
        write="samefold.report.model_tables:tuning",
    ),
    "final-model": Part(
        "Final model",
        "The model to take away, and how to use it",
        write="samefold.report.dataset_section:final_model",
    ),
    "columns": Part(
        "Columns",
        "How each column was understood",
        write="samefold.report.dataset_section:columns",
    ),
    "checks": Part(
        "Checks",
        "Leaks, duplicates and other traps",
        write="samefold.report.dataset_section:checks",
    ),
    "methods": Part(
        "Methods",
        "A paragraph that is ready for a paper",
        write="samefold.report.dataset_section:methods",
    ),
    "supplement": Part(
        "Supplement to the methods",
        "Every setting, to repeat the analysis",
        write="samefold.report.dataset_section:full_methods",
    ),
    # It links to the others, so it comes last.
    "checklist": Part(
        "TRIPOD+AI checklist",
        "What a journal asks for, and where it is",
        write="samefold.report.checklist:blocks",
    ),
}


def drawn_parts(spec: DatasetSpec) -> list[str]:
    drawn = {name: part.needs for name, part in PARTS.items() if part.draw}
    return [name for name, key in drawn.items() if not key or getattr(spec, key)]
