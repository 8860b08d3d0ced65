"""The part on follow-up: the event over time, by predicted risk."""

from math import ceil, isnan

import numpy as np

from samefold.datasets.summary import Weighing
from samefold.drawing.blocks import Block, Cell, Chart, Leaf, Line, Paragraph, Rows, Table
from samefold.drawing.numbers import NONE, number, sentences, span
from samefold.drawing.palette import DASHES
from samefold.evaluation.results import ModelResult
from samefold.evaluation.risk_groups import STEPS, RiskGroup
from samefold.messages import quoted
from samefold.report.section_view import SectionView
from samefold.report.weighing import outcome_sentence, share_in_words

NAMES = {
    1: ("All rows",),
    2: ("Lower risk", "Higher risk"),
    3: ("Low risk", "Middle risk", "High risk"),
    4: ("Lowest risk", "Low risk", "High risk", "Highest risk"),
}
COLOURS = ("#0072B2", "#009E73", "#E69F00", "#CC3311")
# The places among the steps at which the rows at risk are counted.
COUNTED = (25, 50, 75, 100)


def blocks(view: SectionView) -> list[Block]:
    summary = view.result.summary
    if not (summary.weighing and summary.weighing.outcome):
        return []
    lead = outcome_sentence(summary.weighing, summary.names("target")[0], summary.rows)
    curves = view.switch(lambda model, style: risk_blocks(model, style.title, summary.weighing))
    return [Paragraph(lead), *curves]


def risk_blocks(model: ModelResult, title: str, weighing: Weighing | None) -> list[Leaf]:
    if not ((found := model.risk_groups) and weighing and (outcome := weighing.outcome)):
        return []
    names, times = NAMES[len(found.groups)], STEPS * found.horizon
    colours = [COLOURS[round(at)] for at in np.linspace(0, len(COLOURS) - 1, len(names))]
    lines = [
        Line(name, colour, np.repeat(times, 2)[1:].tolist(), _steps(group), dashes)
        for name, colour, group, dashes in zip(names, colours, found.groups, DASHES, strict=False)
    ]
    method = "Aalen-Johansen" if outcome.competing else "Kaplan-Meier"
    caption = (
        f"{method} estimates of the share of rows that have had the event. The rows are divided "
        "by their predicted risk into groups of about equal size. The further apart the curves "
        "are, the better the model separates them."
    )
    highest = np.nanmax([group.curve for group in found.groups])
    top = min(1, ceil(20 * highest + 0.5) / 20) if highest > 0.05 else 1.1 * highest or 1
    labels = f"{method} curves: {title}", outcome.column, "Share with the event"
    chart = Chart(*labels, lines, caption, (0, found.horizon), (0, top), has_diagonal=False)
    rows: Rows = [
        [
            Cell(name, colour=colour),
            f"{group.rows:,}",
            share_in_words(group.predicted),
            _observed(group),
            *(f"{group.at_risk[at]:,}" for at in COUNTED),
        ]
        for name, colour, group in zip(names, colours, found.groups, strict=True)
    ]
    header = ["Risk group", "Rows", "Predicted", "Observed"]
    header += [f"At risk at time {number(times[at])}" for at in COUNTED]
    about = sentences(
        f"The mean predicted risk and the observed one at time {found.horizon:,.10g} of "
        f"{quoted(outcome.column)}, with its 95% interval. At risk are the rows that are still "
        "followed and have had no event.",
        any(isnan(group.observed) for group in found.groups)
        and "A dash means that no row of the group was followed that long.",
    )
    return [chart, Table(header, rows, about)]


def _steps(group: RiskGroup) -> list[float]:
    return list(np.repeat(group.curve, 2)[:-1].round(5).tolist())


def _observed(group: RiskGroup) -> Cell:
    if isnan(group.observed):
        return Cell(NONE)
    return Cell(share_in_words(group.observed), span(group.ci_low, group.ci_high, share_in_words))
