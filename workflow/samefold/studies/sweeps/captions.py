"""What a sweep's figures show, in words."""

from collections.abc import Iterator
from math import sqrt

import pandas as pd

from samefold.drawing.numbers import score, sentences, span
from samefold.evaluation.catalogue import METRICS
from samefold.messages import counted, listing, quoted
from samefold.studies.context import Findings
from samefold.studies.surfaces.compute import surfaces_in
from samefold.studies.surfaces.planes import SHADING, rows_drawn
from samefold.studies.sweeps.compute import CROSS_VALIDATED, DRAWN, scores_of

# A training score that leads by less is not worth a sentence.
NOTABLE_GAP = 0.05
MOST_NAMED = 4


def guide(found: Findings, shows_points: bool) -> str:
    text = SHADING
    if shows_points:
        text += " Points are training rows."
    if scores_of(found, DRAWN)["support_vectors"].notna().any():
        text += " Thin lines are the edges of the margin"
        text += ", and rings mark the support vectors." if shows_points else "."
        return f"{text} Look at how the margin narrows as C grows."
    return (
        f"{text} Where the boundary bends around single rows and the test score falls, the model "
        "overfits."
    )


def of_generated(found: Findings) -> str:
    table, facts = scores_of(found, DRAWN), found.facts
    scored = table.dropna(subset="test")
    high, low = scored["test"].max(), scored["test"].min()
    course = (
        f"is highest with {_with_score(scored, high)} and lowest with {_with_score(scored, low)}"
    )
    if score(high) == score(low):
        course = f"is {score(high)} throughout"
    elif high - low <= 2 * sqrt(low * (1 - low) / facts["test_rows"]):
        course = f"hardly changes: {span(low, high)}"
    return sentences(
        f"Fitted on {facts['training_rows']:,} rows and tested on {facts['test_rows']:,} more.",
        len(scored) and f"The test accuracy {course}.",
        *_gap(table),
        *_support(table),
        *_notes(table),
    )


def of_folds(found: Findings) -> str:
    table = scores_of(found, CROSS_VALIDATED)
    metric, scored = METRICS[table["metric"][0]], table.dropna(subset="test")
    if scored.empty:
        return " ".join(_notes(table))
    best = scored.sort_values("test", ascending=not metric.higher_is_better, kind="stable").iloc[0]
    others = scored[scored["test"].map(score) != score(best["test"])]
    close = others[others["test"].between(best["ci_low"], best["ci_high"])]
    names = "every other setting" if len(close) == len(others) else _named(close)
    wanted = METRICS[found.facts["metric"]]
    return sentences(
        wanted != metric and f"There is no {wanted.title} for this model on these rows.",
        f"On all the model's features, the test {metric.title} is best with",
        f"{_with_score(scored, best['test'])}, and its 95% interval is",
        f"{span(best['ci_low'], best['ci_high'])}.",
        f"That interval also holds the score of {names}."
        if len(close)
        else len(others) and "Every other setting scores outside it.",
        len(others)
        and "The best score is slightly optimistic, because it is the best of several tries.",
        *_gap(table),
        *_notes(table),
    )


def of_plane(found: Findings, shows_points: bool) -> str:
    table, facts = scores_of(found, DRAWN), found.facts
    if not (surface := next(iter(surfaces_in(found).values()), None)):
        return sentences("No surface could be drawn.", *_notes(table))
    first, second = map(quoted, surface.features)
    tested, classes = facts["tested_classes"], len(surface.classes)
    return sentences(
        f"{first} runs across and {second} up.",
        facts["columns"] > 2
        and f"These models were refitted on those two of the {facts['columns']:,} features alone.",
        f"Each is one fit on {counted(facts['training_rows'], 'row')}, and its",
        f"{METRICS[table['metric'][0]].title} on {counted(facts['test_rows'], 'test row')} is",
        "only a rough guide.",
        tested < classes and f"Those rows hold just {tested} of the {classes} classes.",
        rows_drawn(surface, shows_points),
        *_support(table),
        *_notes(table),
    )


def _named(rows: pd.DataFrame) -> str:
    return listing(map(quoted, rows["setting"]), MOST_NAMED)


def _with_score(table: pd.DataFrame, value: float) -> str:
    """Names every setting that shows the same digits."""
    return f"{_named(table[table['test'].map(score) == score(value)])} ({score(value)})"


def _gap(table: pd.DataFrame) -> Iterator[str]:
    sign = METRICS[table["metric"][0]].direction
    gaps = (sign * (table["train"] - table["test"])).dropna()
    if len(gaps) and gaps.max() >= NOTABLE_GAP:
        widest = _named(table.loc[gaps.index[gaps.map(score) == score(gaps.max())]])
        yield (
            f"The training score is furthest ahead of the test score with {widest}, by "
            f"{score(gaps.max())}."
        )


def _support(table: pd.DataFrame) -> Iterator[str]:
    if len(rows := table.dropna(subset="support_vectors")) > 1:
        first, last = rows.iloc[0], rows.iloc[-1]
        yield (
            f"There are {first['support_vectors']:,} support vectors with "
            f"{quoted(first['setting'])} and {last['support_vectors']:,} with "
            f"{quoted(last['setting'])}."
        )


def _notes(table: pd.DataFrame) -> Iterator[str]:
    for note, rows in table.groupby("note", sort=False):
        yield f"With {_named(rows)}: {str(note).rstrip('.')}."
