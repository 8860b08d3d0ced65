"""A short way through the demonstration. Its sentences come from the numbers beside them."""

from collections.abc import Iterator, Mapping, Sequence
from math import isclose, isnan

from samefold.drawing.blocks import (
    Block,
    Cell,
    Figure,
    Gallery,
    Panel,
    Paragraph,
    Rows,
    Step,
    Table,
    figures_in,
    leaves_in,
)
from samefold.drawing.numbers import capitalised, score, sentences
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.inference.wording import extreme_of
from samefold.messages import counted, listing, quoted
from samefold.naming import file_stem
from samefold.report.section_view import Section, SectionView
from samefold.studies.surfaces.planes import SHADING

DEPTH_SWEEP = "sweep_depth_2_classes"
# In accuracy. On the sweep's 2,000 test rows, a smaller difference may be chance.
CLEAR = 0.015
MOST_FOLDS_DRAWN = 10
QUESTIONS = {
    "sweeps": "What do k, C, a forest's size and a network's layers do?",
    "surfaces": "How do the other models draw their boundaries?",
    "complexity": "Where does a model begin to overfit?",
    "learning": "Would more rows help?",
    "models": "Which mistakes does a model make, and what does its threshold change?",
    "strengths": "What is each model good and bad at?",
}


def tour(view: SectionView, panels: Sequence[Panel]) -> list[Section]:
    """On the first data set. A stop whose study did not run is left out."""
    if len(view.result.verdict.standings) < 2:
        return []
    figures = {figure.name: figure for panel in panels for figure in figures_in(panel)}
    own = file_stem(view.spec.name)
    stops = (
        ("surface", "What a model learns", "The decision surface", _surface(view, panels)),
        (
            "fit",
            "Too simple, or too flexible",
            "Underfitting and overfitting",
            _fit(figures.get(DEPTH_SWEEP), figures[f"{own}.training"]),
        ),
        ("folds", "How to test a model", "Why we cross-validate", _folds(view)),
        (
            "ranking",
            "Which model wins",
            "Reading the ranking",
            _ranking(view, figures[f"{own}.ranking"]),
        ),
    )
    return [
        Section(f"tour-{name}", title, blocks, about)
        for name, title, about, found in stops
        if (blocks := list(found))
    ]


def _surface(view: SectionView, panels: Sequence[Panel]) -> Iterator[Block]:
    blocks = (block for panel in panels if panel.part == "surfaces" for block in panel.blocks)
    gallery = next((leaf for leaf, _ in leaves_in(blocks) if isinstance(leaf, Gallery)), None)
    if gallery is None:
        return
    yield Paragraph(
        "A classifier learns from rows whose class is known, and then predicts the class of a new "
        "row from its features. With two features, every row is a point on a map. The decision "
        "surface shows what the model would predict at each place on that map."
    )
    yield gallery
    yield Paragraph(
        f"{SHADING} All these models saw the same rows. They differ in the shapes that they can "
        "draw: a straight line, a curve, or boxes. A model does well if its shape suits the data."
    )


def _fit(sweep: Figure | None, training: Figure) -> Iterator[Block]:
    yield Paragraph(
        "A model that is too simple misses the pattern, and does poorly even on its training "
        "rows. That is underfitting. A model that is too flexible also learns the noise. It does "
        "well on its training rows and worse on new ones. That is overfitting."
    )
    if sweep is None or not sweep.steps:
        yield training
        return
    yield Paragraph(
        "Try it with a decision tree. Move the slider to let the tree ask more questions, and "
        f"watch the boundary and both scores. {_course(sweep.steps)}"
    )
    yield sweep


def _course(steps: Sequence[Step]) -> str:
    first, best, last = steps[0], max(steps, key=lambda step: step.test), steps[-1]
    return sentences(
        f"The test accuracy is highest with {quoted(best.label)}, at {score(best.test)}.",
        first.test < best.test - CLEAR
        and f"With {quoted(first.label)} the tree underfits: it gets only {score(first.train)} on "
        f"the training rows, and {score(first.test)} on the test rows.",
        last.test < best.test - CLEAR
        and last.train > best.train
        and f"With {quoted(last.label)} it overfits: the training accuracy rises to "
        f"{score(last.train)}, but the test accuracy falls to {score(last.test)}.",
    )


def _folds(view: SectionView) -> Iterator[Block]:
    summary, metric = view.result.summary, METRICS[name := view.result.verdict.metric]
    if summary.resampling.method != "kfold" or not view.learners:
        return
    vain = max(view.learners, key=lambda at: at.value("train_accuracy") - at.value("accuracy"))
    trained, tested = (score(vain.value(side)) for side in ("train_accuracy", "accuracy"))
    yield Paragraph(
        sentences(
            "A score on the training rows is like an exam with the practice questions.",
            trained > tested
            and f"On {view.spec.name}, {view.styles[vain.name].title} has an accuracy of {trained} "
            f"on rows that it was trained on, and {tested} on others.",
            f"So the rows are split into {summary.folds} folds. In each round one fold is kept "
            "back as the test set, and the model is trained on the others. That is "
            "cross-validation. It tests every row once, and all models get the same folds.",
            summary.resampling.repeats > 1
            and f"This run did so {summary.resampling.repeats} times, and the table shows the "
            "first.",
        )
    )
    best, folds = view.learners[0], range(summary.folds)
    values = best.by_fold.get(name, [])[: summary.folds]
    if not values or any(map(isnan, values)) or summary.folds > MOST_FOLDS_DRAWN:
        return
    title = view.styles[best.name].title
    winners = [_winners(view, name, fold) for fold in folds]
    header = [
        "",
        *(f"Fold {fold + 1}" for fold in folds),
        f"{capitalised(metric.title)} of {title}",
    ]
    rows: Rows = [
        [
            f"Round {fold + 1}",
            *(Cell("test", tone="marked") if at == fold else Cell("train") for at in folds),
            score(values[fold]),
            own[0] if len(own) == 1 else f"{len(own)} with the same score",
        ]
        for fold, own in enumerate(winners)
    ]
    yield Table([*header, "Winner"], rows)
    yield Paragraph(
        sentences(
            "Why not test just once? One split depends on which rows happen to be in it.",
            score(min(values)) != score(max(values))
            and f"Here the {metric.title} of {title} runs from {score(min(values))} to "
            f"{score(max(values))}.",
            not set(winners[0]).intersection(*winners) and "No model wins every round.",
            "The ranking uses all rounds together, which is a safer guide.",
        )
    )


def _winners(view: SectionView, metric: str, fold: int) -> list[str]:
    sign = METRICS[metric].direction
    scores = {model.name: sign * model.by_fold[metric][fold] for model in view.result.complete}
    best = max(value for value in scores.values() if not isnan(value))
    return [view.styles[name].title for name, value in scores.items() if isclose(value, best)]


def _ranking(view: SectionView, figure: Figure) -> Iterator[Block]:
    verdict, metric = view.result.verdict, METRICS[view.result.verdict.metric].title
    best, *others = verdict.standings
    baseline = next((each for each in others if each.is_baseline), None)
    tied = [each.title for each in others if each.tied_with_best]
    expected = verdict.expected.get(best.name)
    yield Paragraph(
        sentences(
            f"The models are ranked by their {metric} on the test rows. On {view.spec.name}, "
            f"{best.title} has {extreme_of(verdict)}, {score(best.value)}.",
            baseline and f"The baseline, which ignores the features, has {score(baseline.value)}.",
            "Another sample of rows would give other scores, and each 95% interval shows by how "
            "much.",
        )
    )
    yield figure
    if best.is_baseline or not verdict.beats_baseline:
        lesson = "Here no model is shown to beat the baseline, which ignores the features."
    elif tied:
        lesson = (
            f"The lead is too small to be sure of: {counted(len(tied), 'other model')} "
            f"{'is' if len(tied) == 1 else 'are'} tied with it ({listing(tied, 3)}). Among tied "
            "models, you may prefer a simple or a fast one."
        )
    else:
        lesson = f"It is shown to be better than {listing((each.title for each in others), 3)}."
    yield Paragraph(
        sentences(
            lesson,
            verdict.beats_baseline
            and expected
            and score(expected.value) != score(best.value)
            and "The best of many scores is also partly chance. So the score to expect on new rows "
            f"is a little worse, {score(expected.value)}.",
        )
    )
    yield _questions(view.anchors)


def _questions(anchors: Mapping[str, str]) -> Table:
    shown = {anchors[name]: text for name, text in QUESTIONS.items() if name in anchors}
    return Table(["Where to go next"], [[Cell(text, link=at)] for at, text in shown.items()])
