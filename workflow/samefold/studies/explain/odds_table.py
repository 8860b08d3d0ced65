"""A logistic regression's odds ratios, as the table of a paper."""

from math import exp, floor, isnan, log, log10
from typing import Any

import pandas as pd

from samefold.drawing.blocks import Leaf, Paragraph, Table
from samefold.drawing.numbers import NONE, number, p_value, score, sentences
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.inference.verdict import Verdict
from samefold.messages import counted, listing, quoted
from samefold.studies.captions import on_whole_fit
from samefold.studies.context import Findings
from samefold.studies.explain.odds import ENCODED, OWN, UNPENALISED
from samefold.studies.task import Task

MOST_ROWS = 30
MOST_DECIMALS = 15
# Below this standard deviation, a whole unit more would leave the range of the data.
SMALL_SPREAD = 0.25
# The usual rules of thumb.
ROWS_PER_TERM, ENOUGH_GROUPS = 10, 30


def blocks(
    task: Task, found: Findings, title: str, verdict: Verdict | None, most: int | None = MOST_ROWS
) -> list[Leaf]:
    """A sentence and a table of plain text, or why there is none. With no `most`, it is whole."""
    if reason := verdict and _below_baseline(verdict, str(task.model)):
        return [Paragraph(f"The odds ratios of {title} are not shown: {reason}", "muted")]
    own = found.tables[OWN]
    table = found.tables[UNPENALISED].assign(own=own["log_odds"])
    table = table[table["note"] != ENCODED]
    is_term = table["standard_deviation"].notna()
    if table["own"][is_term].isna().all():
        reasons = " ".join(own["note"][table.index[is_term]].unique()) or _unlisted(found.facts)
        reasons = reasons or "No column varies."
        return [Paragraph(f"{title} has no odds ratios. {reasons}", "muted")]
    table["strength"] = (table["log_odds"] * table["standard_deviation"]).abs()
    # The intercepts, and then what matters most to the model.
    weight = (
        (table["own"] * table["standard_deviation"]).abs().fillna(-1).where(is_term, float("inf"))
    )
    listed = table.loc[
        weight.sort_values(ascending=False, kind="stable").index[:most].sort_values()
    ]
    if listed["log_odds"][is_term].isna().all():
        return _own_alone(listed, found.facts, title, len(table))
    columns = _columns(listed, found.facts, title)
    caption = sentences(
        _which_fit(found.facts, title),
        _reading(listed),
        found.facts["has_dates"] and "A date counts from 1970.",
        _unlisted(found.facts),
        _intervals(found.facts) if listed["standard_error"].notna().any() else "",
        _few_rows(found.facts),
        task.settings["may_calibrate"]
        and "Any calibration of the model is not part of this table.",
        _shortened(listed, len(table)),
        *(
            f"Why there is a dash: {note[0].lower()}{note[1:]}"
            for note in listed["note"].dropna().unique()
        ),
    )
    lead = f"Odds ratios from an unpenalised regression on the features of {title}."
    return [Paragraph(sentences(lead, _example(listed))), _table(columns, caption)]


def _own_alone(table: pd.DataFrame, facts: dict[str, Any], title: str, rows: int) -> list[Leaf]:
    """Where the unpenalised fit has no ratio at all, its columns would hold only dashes."""
    columns = _columns(table.assign(log_odds=table["own"]), facts | {"is_ordinary": True}, title)
    lead = sentences(
        f"The odds ratios of {title}.",
        facts["C"] and f"Its penalty (C = {number(facts['C'])}) draws them towards 1.",
        "They have no intervals, as those need an unpenalised fit.",
        *table["note"].dropna().unique(),
    )
    caption = sentences(
        on_whole_fit(facts),
        not facts["converged"] and "The fit did not converge, so the ratios are unreliable.",
        _reading(table),
        _unlisted(facts),
        _shortened(table, rows),
    )
    kept = {
        name: cells for name, cells in columns.items() if name not in ("95% interval", "p-value")
    }
    return [Paragraph(lead), _table(kept, caption)]


def _table(columns: dict[str, list[str]], caption: str) -> Table:
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    return Table(list(columns), rows, caption, 2 if "Class" in columns else 1)


def _shortened(listed: pd.DataFrame, rows: int) -> str:
    text = f"These are {len(listed)} of {rows:,} rows, those that weigh most in the model."
    return text * (len(listed) < rows)


def ratio_text(log_odds: float) -> str:
    """Three digits, and near 1 three of the distance from it: a unit may be a single dollar."""
    if isnan(log_odds):
        return NONE
    if abs(log_odds) > log(1e4):
        power = floor(log_odds / log(10))
        digits, _, carry = f"{exp(log_odds - power * log(10)):.2e}".partition("e")
        return f"{digits}e{power + int(carry)}".replace("-", "−")
    ratio = exp(log_odds)
    if ratio == 1 or abs(ratio - 1) >= 0.1:
        return number(ratio)
    return f"{ratio:.{min(MOST_DECIMALS, 2 - floor(log10(abs(ratio - 1))))}f}"


def _below_baseline(verdict: Verdict, model: str) -> str | None:
    values = {item.name: item.value for item in verdict.standings}
    baseline = next((item.value for item in verdict.standings if item.is_baseline), None)
    if baseline is None or model not in values:
        return None
    metric, lead = METRICS[verdict.metric], round(values[model] - baseline, 12)
    if lead >= 0 if metric.higher_is_better else lead <= 0:
        return None
    return (
        f"its {metric.title} of {score(values[model])} is worse than the baseline's "
        f"{score(baseline)}."
    )


def _columns(table: pd.DataFrame, facts: dict[str, Any], title: str) -> dict[str, list[str]]:
    rows = table.to_dict("records")
    columns = {"Term": [_term(row) for row in rows]}
    if table["class"].nunique() > 1:
        columns["Class"] = list(table["class"])
    columns["Odds ratio"] = [ratio_text(row["log_odds"]) for row in rows]
    columns["95% interval"] = [_interval(row["ci_low"], row["ci_high"]) for row in rows]
    columns["p-value"] = [p_value(row["p_value"]) for row in rows]
    per_deviation = (table["log_odds"] * table["standard_deviation"]).map(ratio_text)
    if (is_number := table["level"].isna() & table["standard_deviation"].notna()).any():
        columns["Per SD"] = list(per_deviation.where(is_number, ""))
    if not facts["is_ordinary"]:
        columns[f"In {title}"] = [ratio_text(row["own"]) for row in rows]
    return columns


def _term(row: Any) -> str:
    if isnan(row["standard_deviation"]):
        return "Intercept"
    if pd.isna(row["level"]):
        return f"{row['feature']}, per unit (SD {number(row['standard_deviation'])})"
    return f"{row['feature']}: {row['level']} in place of {row['reference']}"


def _interval(low: float, high: float) -> str:
    ends = [NONE if isnan(end) else ratio_text(log(end)) for end in (low, high)]
    return NONE if ends == [NONE, NONE] else " to ".join(ends)


def _which_fit(facts: dict[str, Any], title: str) -> str:
    fitted = on_whole_fit(facts | {"is_weighted": False})
    if facts["is_ordinary"]:
        return f"These are the model's own, by maximum likelihood. {fitted}"
    reasons = [
        "" if facts["C"] is None else f"a penalty (C = {number(facts['C'])})",
        "class weights" if facts["is_weighted"] else "",
    ]
    has = " and ".join(filter(None, reasons))
    has = has or ("terms of its own" if facts["has_intercept"] else "no intercept")
    return sentences(
        f"{title} has {has}, so its own ratios, in the last column, have no ordinary interval.",
        not facts["converged"] and "That fit did not converge, so they are unreliable.",
        "The other columns belong to a fit of the same features without any penalty or class "
        "weights, which",
        f"was not the model that was ranked. {fitted}",
    )


def _unlisted(facts: dict[str, Any]) -> str:
    learnt, waves, with_rare = (
        listing(map(quoted, facts[key]), 3) for key in ("learnt", "waves", "with_rare")
    )
    return sentences(
        learnt
        and f"The many words or values of {learnt} have no ratios. The model's own fit allows for "
        "them, and the unpenalised fit does not.",
        waves
        and f"Both fits allow for the cycles of {waves}, such as the season or the weekday, which "
        "have no single ratio.",
        with_rare and f"The rare categories of {with_rare} are in the fit, but are not listed.",
    )


def _reading(table: pd.DataFrame) -> str:
    classes = table["class"].unique()
    subject = quoted(classes[0]) if len(classes) == 1 else "the class"
    return (
        f"A ratio multiplies the odds of {subject} against {quoted(table['against'].iloc[0])}, "
        "with the other features held fixed. A ratio of 1 is no effect, and no ratio proves a "
        "cause. The intercept is the odds when every number is 0 and every category is the most "
        "frequent one."
    )


def _intervals(facts: dict[str, Any]) -> str:
    return sentences(
        "Intervals and p-values are Wald's, and not adjusted for the number of terms.",
        facts["has_row_weights"] and "They allow for the weights (sandwich variance).",
        facts["groups"] and f"They allow for the {facts['groups']:,} groups (cluster-robust).",
        facts["groups"]
        and facts["least_groups"] < ENOUGH_GROUPS
        and f"Some rest on only about {facts['least_groups']:.0f} groups, and may be too narrow.",
    )


def _few_rows(facts: dict[str, Any]) -> str:
    if facts["rarest"] >= ROWS_PER_TERM * (terms := facts["terms"]):
        return ""
    return (
        f"The rarest class has {counted(facts['rarest'], 'row')} for {counted(terms, 'term')}, so "
        "unpenalised ratios tend to be too far from 1."
    )


def _example(table: pd.DataFrame) -> str | None:
    if table["strength"].isna().all():
        return None
    if not (is_clear := table["strength"].notna() & (table["p_value"] < 0.05)).any():
        return "No ratio is shown to differ from 1."
    item = table.iloc[int(table["strength"].where(is_clear, -1).argmax())]
    step = 1.0
    if pd.isna(item["level"]) and item["standard_deviation"] < SMALL_SPREAD:
        step = 10 ** floor(log10(item["standard_deviation"]))
    change = f"a rise of {number(step)} in {quoted(item['feature'])}"
    if not pd.isna(item["level"]):
        level, usual, feature = map(quoted, item[["level", "reference", "feature"]])
        change = f"{level} in place of {usual} as {feature}"
    return (
        f"The strongest clear effect is that {change} multiplies the odds of "
        f"{quoted(item['class'])} against {quoted(item['against'])} by "
        f"{ratio_text(step * item['log_odds'])}."
    )
