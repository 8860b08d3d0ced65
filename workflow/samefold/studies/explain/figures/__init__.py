"""The explanations of one data set."""

from samefold.drawing.blocks import Block, Gallery, Heading, Paragraph
from samefold.studies.explain import odds_table, plan
from samefold.studies.explain.figures import feature_pairs, importance, information, tree
from samefold.studies.view import StudyView

PARTS = {
    plan.INFORMATION: "Mutual information",
    plan.IMPORTANCE: "Permutation importance",
    plan.TREE: "The fitted tree",
    plan.PAIRS: "The best and the worst pair",
    plan.ODDS: "Odds ratios",
}


def draw(view: StudyView) -> list[Block]:
    (view,) = view.by_dataset()

    def part(function: str) -> StudyView:
        return view.where(lambda task, _: task.function == function)

    figures = [
        *(information.figure(view, found) for _, found in part(plan.INFORMATION).finished()),
        *importance.figures(view, part(plan.IMPORTANCE).final_first()),
        *(tree.figure(view, *item) for item in part(plan.TREE).finished()),
    ]
    blocks: list[Block] = [Heading(str(view.dataset)), *([Gallery(figures)] if figures else [])]
    # With under three numeric columns, there is no pair to choose.
    blocks += [feature_pairs.block(view, *at) for at in part(plan.PAIRS).finished() if at[1].tables]
    for task, found in part(plan.ODDS).finished():
        blocks += odds_table.blocks(
            task, found, view.title(task.model), view.verdicts.get(view.dataset)
        )
    for function, title in PARTS.items():
        notes = part(function).failure_notes()
        blocks += [Paragraph(f"{title}: {note.text}", "muted") for note in notes]
    return blocks
