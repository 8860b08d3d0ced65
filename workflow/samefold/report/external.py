"""The part on external cohorts, and their sentences for the terminal and the methods."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from samefold.checks.external import overlap_checks
from samefold.drawing.blocks import Block, Cell, Heading, Leaf, Overview, Paragraph, Rows, Table
from samefold.drawing.numbers import p_value, score, sentences, span
from samefold.drawing.palette import ModelStyle, model_cell, titles_in
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.external.description import Size
from samefold.evaluation.external.shift import LEAST_GAP
from samefold.evaluation.inference.verdict import both_ways
from samefold.evaluation.results import CohortResult, DatasetResult, ModelResult
from samefold.messages import counted, listing, percent, quoted
from samefold.report import advice
from samefold.report.calibration import calibration_blocks
from samefold.report.cohort_blocks import (
    check_blocks,
    cohort_sentence,
    defined,
    estimate_cell,
    shift_blocks,
    size_blocks,
    size_in_words,
    title_of,
)
from samefold.report.follow_up import risk_blocks
from samefold.report.net_benefit import decision_blocks
from samefold.report.section_view import SectionView
from samefold.report.subgroups import subgroup_blocks

AT_A_GLANCE = ("auc", "observed_to_expected", "calibration_slope")
OF_EVERY_MODEL = ("auc", "tpr", "tnr", "observed_to_expected", "calibration_slope")


def blocks(view: SectionView) -> list[Block]:
    if not view.result.external:
        return []
    of_cohorts = (block for cohort in view.result.external for block in _of_cohort(view, cohort))
    return [*_overview(view), *of_cohorts]


def cohort_sentences(
    result: DatasetResult, named: str | None, titles: Mapping[str, str]
) -> list[str]:
    """About the final model, given `final_model`."""
    return [
        cohort_sentence(cohort.about, model, titles[model.name], result.verdict.metric)
        for cohort, model in _tested(result, result.final_model(named))
    ]


def methods_sentences(result: DatasetResult) -> str:
    if not result.external:
        return ""
    abouts = [cohort.about for cohort in result.external]
    cohorts = listing(f"{quoted(item.name)} ({size_in_words(item, item.size)})" for item in abouts)
    grouped = [quoted(about.name) for about in abouts if about.size.groups]
    return sentences(
        "For external validation, each model was fitted once more on the whole development table "
        f"and applied, without any updating, to {counted(len(abouts), 'cohort')}: {cohorts}.",
        any(about.size.censored for about in abouts)
        and "Each cohort's censoring was estimated from its own rows.",
        any(model.subgroups for cohort in result.external for model in cohort.models)
        and "Numeric subgroups kept the cuts of the development table.",
        "No external row was used in fitting, tuning, calibration, setting a threshold or choosing "
        "the final model.",
        "The external intervals treat the fitted model as fixed, and allow for the sampling of "
        + ("groups" if len(grouped) == len(abouts) else "rows")
        + (f" (of groups in {listing(grouped)})." if 0 < len(grouped) < len(abouts) else "."),
        "A feature was taken to have changed where the share of its missing values, of a "
        "category, or of the values above a rounded development percentile (10th, 25th, 50th, "
        f"75th or 90th) differed by at least {100 * LEAST_GAP:.0f} percentage points and "
        "significantly (test of two proportions with continuity and Bonferroni corrections, at "
        "5%).",
        bool(result.summary.names("text")) and "A text was compared by its length.",
        any(shift.is_expected for about in abouts for shift in about.shifts or ())
        and "Another period, or other values of an identifying code, did not count as a change.",
    )


def _tested(result: DatasetResult, name: str | None) -> Iterator[tuple[CohortResult, ModelResult]]:
    for cohort in result.external:
        yield from ((cohort, model) for model in cohort.models if model.name == name)


def _overview(view: SectionView) -> list[Overview]:
    result, summary, name = view.result, view.result.summary, view.final.model
    if name is None:
        return []
    [internal] = [model for model in result.models if model.name == name]
    weighing = summary.weighing and replace(summary.weighing, censored=summary.tested_censored)
    lines = [
        ("Development, resampled", Size(list(summary.tested_counts), None, weighing), internal)
    ]
    lines += [
        (cohort.about.name, cohort.about.size, model) for cohort, model in _tested(result, name)
    ]
    metrics = defined([result.verdict.metric, *AT_A_GLANCE], [model for *_, model in lines])
    positive = [] if summary.positive is None else [summary.positive]
    rows: Rows = [
        [
            table,
            f"{size.rows:,}",
            *(Cell(f"{size.counts[at]:,}", percent(size.share(at))) for at in positive),
            *(estimate_cell(model, metric) for metric in metrics),
        ]
        for table, size, model in lines
    ]
    events = (quoted(summary.classes[at]) for at in positive)
    header = ["Tested on", "Rows", *events, *map(title_of, metrics)]
    caption = f"{view.styles[name].title}, with 95% intervals."
    named = view.config.final_model_of(view.spec)
    text = sentences(*cohort_sentences(result, named, titles_in(view.styles)))
    return [Overview([Paragraph(text), Table(header, rows, caption)])]


def _of_cohort(view: SectionView, cohort: CohortResult) -> list[Block]:
    about, by_name = cohort.about, {model.name: model for model in cohort.models}

    def of_model(internal: ModelResult, style: ModelStyle) -> list[Leaf]:
        if not (model := by_name[internal.name]).is_complete:
            return []
        given = view.result.verdict.margin, about.classes, about.positive
        return [
            *calibration_blocks(model, style, about.classes),
            *risk_blocks(model, style.title, about.size.weighing),
            *(decision_blocks(model, style) if model.decision_curve else ()),
            *subgroup_blocks(model, style.title, *given),
        ]

    return [
        Heading(f"Cohort {quoted(about.name)}"),
        *size_blocks(about),
        *check_blocks(overlap_checks(about)),
        _scores_table(view, by_name),
        *_differences(view, cohort),
        *view.switch(of_model),
        Heading(f"Columns of {quoted(about.name)}"),
        *shift_blocks(about),
    ]


def _scores_table(view: SectionView, by_name: Mapping[str, ModelResult]) -> Table:
    result, ranking = view.result, view.result.verdict.metric
    metrics = defined([ranking, *OF_EVERY_MODEL], list(by_name.values()))
    rows: Rows = [
        [
            model_cell(internal.name, view.styles),
            estimate_cell(internal, ranking),
            *(estimate_cell(by_name[internal.name], metric) for metric in metrics),
        ]
        for internal, _ in result.ranked()
    ]
    caption = sentences(
        "Each model as fitted to the whole development table, in the order of its rank there, with "
        "95% intervals. Choosing a model by this table would make the cohort part of development.",
        result.summary.positive is None and "Rates and AUC are means over the classes.",
        f"{advice.table('external', view.in_python)} has every metric.",
    )
    header = ["Model", f"{title_of(ranking)} in development", *map(title_of, metrics)]
    return Table(header, rows, caption)


def _differences(view: SectionView, cohort: CohortResult) -> list[Table]:
    final, styles = view.final.model, view.styles
    rows: Rows = [
        [
            model_cell(pair.other, styles),
            score(pair.difference),
            span(pair.ci_low, pair.ci_high),
            p_value(pair.p_value),
        ]
        for pair in both_ways(cohort.pairs)
        if pair.model == final and not styles[pair.other].is_baseline
    ]
    if final is None or not rows:
        return []
    caption = (
        f"The {METRICS[view.result.verdict.metric].title} of {styles[final].title} minus that of "
        "each other model, paired on the cohort's rows. Intervals and p-values are not adjusted "
        "for the number of comparisons."
    )
    return [Table(["Against", "Difference", "95% interval", "p-value"], rows, caption)]
