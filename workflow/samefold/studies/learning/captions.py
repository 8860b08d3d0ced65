"""What the learning curves of one data set say, in words. `curves` is keyed by models' titles."""

from collections.abc import Mapping

import pandas as pd

from samefold.drawing.numbers import number, score, span
from samefold.evaluation.catalogue import METRICS
from samefold.messages import listing
from samefold.studies.context import Findings
from samefold.studies.learning.compute import FALLING, LEVEL, RISING, UNCLEAR, UNKNOWN

Curves = Mapping[str, Findings]


def answer(curves: Curves, margin: float, final: str | None = None) -> str:
    """Speaks of the final model, or if that has no curve of the leading one."""
    half, whole = _points(curves, -2), _points(curves, -1)
    # Chosen by its last score alone, the leader would tend to be one with a lucky gain.
    both = whole.assign(test=whole["test"] + half["test"].fillna(whole["test"]))
    leader = final or _best(both)[0]
    gain, facts = curves[leader].tables["learning_gain"].iloc[0], curves[leader].facts
    rows, title = f"{gain['to_rows']:,.0f}", METRICS[str(gain["metric"])].title
    bounds = span(*gain[["gain_low", "gain_high"]])
    is_sampled = facts["rows"] < facts["all_rows"]
    subject = f"At {rows} training rows, more" if is_sampled else "More"
    verdict = {
        RISING: f"{subject} rows would probably help.",
        LEVEL: f"{subject} rows are unlikely to help: the last doubling gained at most "
        f"{number(margin)}.",
        UNCLEAR: f"{subject} rows may or may not help: the gain from the last doubling is too "
        "uncertain.",
        FALLING: f"{subject} rows of the same kind are unlikely to help: the score got worse.",
        UNKNOWN: f"{subject} rows may or may not help: there is no score on half of the rows.",
    }[str(gain["trend"])]
    why = (
        ", the final model"
        if final
        else ", which leads over the last two sizes" * (len(curves) > 1)
    )
    text = f"{verdict} That is for {leader}{why}."
    if gain["trend"] != UNKNOWN:
        size = score(abs(gain["gain"]))
        change = f"{'improved' if gain['gain'] > 0 else 'got worse'} by {size}"
        text += (
            f" From {gain['from_rows']:,.0f} to {rows} training rows, its {title} "
            f"{'stayed the same' if size == score(0) else change} "
            f"(the gain's 95% interval is {bounds})."
        )
    if is_sampled:
        text += (
            f" The table has {facts['all_rows']:,} rows, so this does not tell whether to collect "
            f"more. For that, set `learning: {{rows: {facts['all_rows']}}}`."
        )
    return text


def of_curves(curves: Curves) -> str:
    first, last = _points(curves, 0), _points(curves, -1)
    sentences = []
    if len(curves) > 1:
        sentences += [
            f"With {points['rows'].iloc[0]:,.0f} rows the best test score is "
            f"{score(points['test'][best[0]])} ({listing(best, 3)})."
            for points in (first, last)
            if (best := _best(points))
        ]
    gaps = (_sign(last) * (last["train"] - last["test"])).dropna()
    if len(gaps) and gaps.max() > 0:
        widest = listing(gaps.index[gaps.map(score) == score(gaps.max())], 3)
        whose, widest = ("up to ", f" ({widest})") if len(gaps) > 1 else ("", "")
        sentences.append(
            "At the right end, the training score is ahead of the test score by "
            f"{whose}{score(gaps.max())}{widest}."
        )
    else:
        sentences.append("At the right end, no training score is ahead of its test score.")
    for title, found in curves.items():
        noted = found.tables["learning"].dropna(subset="note")
        notes = noted["note"].where(noted["test"].notna(), "")
        for note, points in noted.groupby(notes, sort=False):
            sizes = listing(f"{rows:,.0f}" for rows in points["rows"])
            said = note or f"no score ({points['note'].iloc[-1].rstrip('.')})"
            sentences.append(f"{title} with {sizes} rows: {said}.")
    return " ".join(sentences)


def of_gains(curves: Curves, margin: float) -> str:
    gains = _points(curves, 0, "learning_gain")
    small = number(margin)
    phrases = {
        RISING: "The interval lies above 0, so more rows helped",
        LEVEL: f"The interval ends below {small}, so more rows gained little or nothing",
        FALLING: "The interval lies below 0, so more rows did harm",
        UNCLEAR: f"The interval holds both 0 and {small}, so more rows may or may not have helped",
        UNKNOWN: "Not measured",
    }
    sentences = [
        "Each dot is what a model gained from twice as many training rows. The grey strip marks "
        "gains too small to matter. A further doubling usually gains less than the last."
    ]
    if len(gains) > 1 and gains["trend"].isin([RISING, FALLING]).sum() == 1:
        sentences.append("Among several models, one interval can exclude 0 by chance.")
    for trend, phrase in phrases.items():
        if titles := list(gains.index[gains["trend"] == trend]):
            is_all = len(titles) == len(gains) > 1
            sentences.append(f"{phrase}: {'every model' if is_all else listing(titles)}.")
    return " ".join(sentences)


def _points(curves: Curves, place: int, table: str = "learning") -> pd.DataFrame:
    points = [found.tables[table].iloc[place] for found in curves.values()]
    return pd.DataFrame(points, index=list(curves))


def _sign(points: pd.DataFrame) -> int:
    return METRICS[points["metric"].iloc[0]].direction


def _best(points: pd.DataFrame) -> list[str]:
    """The best first, then those that show the same digits."""
    ranked = (_sign(points) * points["test"]).dropna().sort_values(ascending=False, kind="stable")
    return [str(title) for title, value in ranked.items() if score(value) == score(ranked.iloc[0])]
