"""What the rows stand for: sampling weights and censoring, in words."""

from samefold.datasets.splits import GIVEN_FOLDS
from samefold.datasets.summary import Summary, Weighing
from samefold.drawing.numbers import sentences
from samefold.messages import counted, listing, quoted

WEIGHTED_COUNTS = "Counts are weighted, and scaled to add up to about the number of rows."


def share_in_words(share: float) -> str:
    return f"{share:.1%}" if share >= 0.01 else f"{share:.2%}"


def weighing_lines(summary: Summary) -> list[tuple[str, str]]:
    """For the first screen, each after its heading."""
    given = summary.weighing, summary.classes, summary.counts, summary.positive
    lines = {
        "Outcome": outcome_sentence(summary.weighing, summary.names("target")[0], summary.rows),
        "Weights": weights_sentence(*given),
    }
    return [(heading, text) for heading, text in lines.items() if text]


def outcome_sentence(weighing: Weighing | None, target: str, rows: int) -> str:
    if weighing is None or (outcome := weighing.outcome) is None:
        return ""
    risk = share_in_words(weighing.shares[outcome.positive])
    return sentences(
        f"The event is {outcome.in_words(target)}, and its overall risk is {risk}.",
        bool(weighing.censored)
        and f"Of the {counted(rows, 'row')}, {weighing.censored:,} left follow-up before then "
        "without the event (censored). The others are weighted to make up for them, which "
        "assumes that censoring is unrelated to the risk.",
        bool(outcome.competing)
        and f"A competing event ({listing(map(quoted, outcome.competing))}) came first in "
        f"{counted(weighing.competing, 'row')}, which count as having no event.",
        len(outcome.censored) > 1 and f"{listing(map(quoted, outcome.censored))} mean censored.",
    )


def weights_sentence(
    weighing: Weighing | None,
    classes: tuple[str, ...],
    counts: tuple[int, ...],
    positive: int | None,
) -> str:
    if weighing is None or weighing.column is None:
        return ""
    shares = (
        positive is not None
        and weighing.outcome is None
        and f"{quoted(classes[positive])} is {share_in_words(counts[positive] / sum(counts))} of "
        f"the rows, and {share_in_words(weighing.shares[positive])} with the weights."
    )
    return sentences(
        f"Each row counts by its weight in {quoted(weighing.column)}, so the scores and "
        "probabilities are those of the population that the rows were drawn from.",
        shares,
    )


def methods_sentences(summary: Summary) -> str:
    if (weighing := summary.weighing) is None:
        return ""
    outcome = weighing.outcome
    is_apart = summary.resampling.method in GIVEN_FOLDS and not summary.centres
    scored = "each test fold" if is_apart else "the whole table"
    return sentences(
        weighing.column
        and f"The column {quoted(weighing.column)} held sampling weights. Strata and "
        "finite-population corrections were not used.",
        outcome
        and f"The event was {outcome.in_words(summary.names('target')[0])}. Rows that were "
        f"censored earlier ({weighing.censored:,}) had a weight of 0, and the others the inverse "
        "of their Kaplan-Meier probability of remaining uncensored, which assumes that censoring "
        "is independent of the features and the outcome. Each fit estimated those probabilities "
        f"from its own training rows, and the scores used those of {scored}, or of the "
        "subgroup or centre.",
        outcome
        and bool(outcome.competing)
        and f"Rows with an earlier competing event ({listing(map(quoted, outcome.competing))}; "
        f"{weighing.competing:,}) counted as having no event.",
        "The weights were scaled to a mean of 1 in each fit, and entered the fits, the tuning, "
        "the calibration, the thresholds and all scores. The intervals took them as known. "
        f"Kish's effective sample size was {weighing.effective_rows:,.0f}.",
    )
