"""The part on whether the table was large enough."""

from samefold.drawing.blocks import Block, Cell, Paragraph, Rows, Table
from samefold.drawing.numbers import score, sentences
from samefold.evaluation.results import DatasetResult
from samefold.evaluation.sample_size import MARGIN, OPTIMISM, SHRINKAGE, USUAL_FIT
from samefold.messages import counted, quoted
from samefold.report.section_view import SectionView

CRITERIA = {
    "shrinkage": f"Overfitting inflates the effects by at most {1 - SHRINKAGE:.0%}",
    "optimism": f"The variation explained (R²) is overstated by at most {OPTIMISM:g}",
    "prevalence": f"The overall risk is known to within {100 * MARGIN:g} percentage points",
    "rows": "All three",
}


def blocks(view: SectionView) -> list[Block]:
    if (size := view.result.sample_size) is None:
        return []
    summary = view.result.summary
    cases = {f"Rows needed if R² is {USUAL_FIT:g}": size.usual}
    if size.auc and size.at_auc:
        cases[f"Rows needed if the AUC is {score(size.auc)}"] = size.at_auc
    rows: Rows = [
        *(
            [words, *(f"{getattr(x, key):,}" for x in cases.values())]
            for key, words in CRITERIA.items()
        ),
        [Cell("This table", tone="marked"), *[f"{size.rows:,}"] * len(cases)],
    ]
    caption = sentences(
        "The criteria of Riley et al. (BMJ 2020;368:m441). They advise assuming a Nagelkerke's R² "
        f"of {USUAL_FIT:g} where no earlier model is known.",
        size.at_auc
        and "The last column assumes the final model's AUC instead. That was measured on this "
        "table, so it cannot justify the table's size beforehand.",
        "The criteria are for a plain regression, with one parameter for each numeric feature, "
        "and one for each category except the reference. Splines, trees and networks need more "
        "rows.",
        bool(summary.names("date") or summary.names("text"))
        and "A date or a text counts as one parameter, which is too few.",
        summary.weighing and "Only rows with a known class are counted, and without their weights.",
        summary.groups
        and not summary.groups_are_copies
        and f"The rows come from {counted(summary.groups, 'group')}, and so tell less than as "
        "many independent ones.",
    )
    return [Paragraph(size_sentence(view.result)), Table(["Criterion", *cases], rows, caption)]


def size_sentence(result: DatasetResult) -> str:
    size, summary = result.sample_size, result.summary
    if size is None or summary.positive is None:
        return ""
    known = " with a known class" * bool(summary.censored)
    rows, without = size.rows, ""
    if summary.groups_are_copies and summary.groups and summary.groups < rows:
        rows, without = summary.groups, f", and {summary.groups:,} without copies"
    verdict = "enough" if rows >= size.usual.rows else "too few"
    return (
        f"By the criteria of Riley et al. (2020), a regression with "
        f"{counted(size.parameters, 'parameter')} needs at least {size.usual.rows:,} rows, if its "
        f"Nagelkerke's R² is {USUAL_FIT:g}. The table has {size.rows:,}{known}, {size.events:,} of "
        f"them {quoted(summary.classes[summary.positive])}{without}, which is {verdict} by that "
        "standard."
    )
