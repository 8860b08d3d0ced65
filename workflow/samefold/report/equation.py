"""The final model's exact equation, as tables of the manuscript."""

from collections.abc import Iterator

from samefold.drawing.blocks import Table
from samefold.drawing.numbers import sentences
from samefold.export.equation.text import CATEGORIES, STEPS
from samefold.messages import listing
from samefold.report.section_view import SectionView

HOW = (
    "Compute the rows from top to bottom. They give the saved model's probabilities, with its "
    "penalty and calibration. A name in quotes is a column of the table, in its own unit."
)
PERCENTILES = (
    "F(x) is the percentile at which x stands, divided by 100. Between two rows, interpolate "
    "linearly. If several rows equal x, take the mean of their percentiles. Below the first row it "
    "is 0, and above the last 1. Values that few rows have are means of five neighbouring rows."
)
OF_CATEGORIES = (
    "Each is relative to the column's commonest category. '(other)' is a category that the model "
    "has not met. Categories of fewer than five rows are not listed, and have values of their own."
)


def tables(view: SectionView) -> Iterator[tuple[str, Table]]:
    """Each with its title."""
    summary = view.result.summary
    for header, *rows in view.final.equation:
        if tuple(header) == STEPS:
            title = f"The equation of the final model, {view.styles[str(view.final.model)].title}"
            caption = sentences(
                HOW,
                bool(summary.names("date"))
                and "A date is the number of days since 1 January 1970.",
                view.final.threshold is not None
                and f"The threshold is {view.final.threshold:.10g}.",
            )
            yield title, Table(header, rows, caption, len(header))
        elif tuple(header) == CATEGORIES:
            yield "The equation's values for categories", Table(header, rows, OF_CATEGORIES, 3)
        else:
            symbols = listing(text.partition(":")[0] for text in header[1:])
            yield f"The equation's percentiles {symbols}", Table(header, rows, PERCENTILES)
