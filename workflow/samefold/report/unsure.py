"""The part on single rows: how many get one answer, and whose labels are in doubt."""

from collections import Counter

from samefold.drawing.blocks import Block, Code, Heading, Paragraph, Rows, Table
from samefold.drawing.numbers import NONE
from samefold.drawing.palette import titles_in
from samefold.evaluation.label_issues import LEAST_ODDS, LabelIssues
from samefold.evaluation.prediction_sets import Answers, PredictionSets
from samefold.messages import counted, listing, percent, quoted
from samefold.report import advice
from samefold.report.section_view import SectionView

IN_WORDS = 0.9
MOST_PAIRS = 4


def blocks(view: SectionView) -> list[Block]:
    result, final = view.result, view.final
    found: list[Block] = []
    if result.sets and final.model and not (final.failure or view.styles[final.model].is_baseline):
        found += _sets(view, result.sets, view.styles[final.model].title)
    return found + (_labels(view, result.label_issues) if result.label_issues else [])


def _sets(view: SectionView, sets: PredictionSets, title: str) -> list[Block]:
    classes = view.result.summary.classes
    [usual] = [each for each in sets.answers if each.coverage == IN_WORDS]
    text = (
        f"For a new row, {title} can list the classes that it cannot rule out. The coverage is "
        "the least share of each class's rows whose list should include the true class. At a "
        f"coverage of {percent(IN_WORDS)}, {percent(usual.single)} of the rows get a single "
        "answer."
    )

    def cells(each: Answers) -> list[str]:
        shares = each.coverage, each.single, 1 - each.single
        return [*map(percent, shares), percent(each.right) if each.single else NONE]

    rows: Rows = list(map(cells, sets.answers))
    caption = (
        "The method is conformal prediction. It uses the test rows, and holds for new rows like "
        "them."
    )
    if scarce := next((each for each in sets.answers if each.never_ruled_out), None):
        kept = listing((quoted(classes[code]) for code in scarce.never_ruled_out), MOST_PAIRS)
        caption += (
            f" From {percent(scarce.coverage)} on, there are too few independent rows to ever "
            f"rule out {kept}."
        )
    header = ["Coverage", "Single answer", "Several classes", "Single answers that are right"]
    command = advice.predict_set(view.result.summary.name, view.in_python)
    return [
        Heading("How sure, for one row"),
        Paragraph(text),
        Table(header, rows, caption),
        Code(command),
    ]


def _labels(view: SectionView, issues: LabelIssues) -> list[Block]:
    summary, titles = view.result.summary, titles_in(view.styles)
    pairs = Counter(zip(issues.actual, issues.suggested, strict=True)).most_common()
    kinds = (
        f"{count:,} labelled {quoted(summary.classes[actual])} that "
        f"{'looks' if count == 1 else 'look'} like {quoted(summary.classes[suggested])}"
        for (actual, suggested), count in pairs
    )
    tested = counted(sum(summary.tested_counts), "tested row")
    text = f"Among the {tested}, no label is confidently contradicted by the models."
    if pairs:
        text = (
            f"The models confidently contradict the label of {len(issues.actual):,} of the "
            f"{tested}: {listing(kinds, MOST_PAIRS)}. "
            f"{advice.table('label_issues', view.in_python)} lists them, the most doubtful first. "
            "Check them against their source. An unusual case looks just like a wrong label, so "
            "removing them unchecked would make the scores too good."
        )
    how = (
        f"A row is listed if another class is at least {LEAST_ODDS} times as likely as its own, "
        "also after allowing for the sizes of the classes. The probabilities come from fits that "
        f"never saw the row, averaged over {listing(titles[name] for name in issues.models)}."
    )
    return [Heading("Labels to check"), Paragraph(text), Paragraph(how, "muted")]
