"""The methods, the results and the main tables for a paper, taken from the page's blocks."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

from samefold.checks.calibration import calibration_finding
from samefold.drawing.blocks import Block, Cell, Heading, Overview, Paragraph, Rows, Switch, Table
from samefold.drawing.numbers import sentences
from samefold.drawing.palette import titles_in
from samefold.evaluation.inference.wording import sentence
from samefold.messages import quoted
from samefold.report import checklist, equation, side_by_side
from samefold.report.answer import expected_score, tested_sentence, with_retrials
from samefold.report.centres import centres_sentence
from samefold.report.cohort_blocks import defined, estimate_cell, title_of
from samefold.report.decisions import threshold_sentence
from samefold.report.methods.data import data_sentence
from samefold.report.notices import notices
from samefold.report.page import Contents, dataset_chapter, page_title
from samefold.report.parts import PARTS
from samefold.report.section_view import SectionView
from samefold.report.weighing import weighing_lines
from samefold.report.word import Numbered, Text, word_file
from samefold.studies.explain import odds_table
from samefold.studies.explain.plan import ODDS

PERFORMANCE = ("auc", "tpr", "tnr", "ppv", "npv", "brier")
MOST_ODDS_RATIOS = 300
# By part, the first words of a table's header and its title. The page's other tables are left out.
TITLES: dict[str, dict[tuple[str, ...], str]] = {
    "characteristics": {
        ("Characteristic", "Category", "All"): "Characteristics by class",
        side_by_side.HEADER: "Characteristics of the development table and the cohorts",
    },
    "flow": {(): "Flow of rows"},
    "sample-size": {(): "Sample size"},
    "metrics": {(): "Performance of the models"},
    "calibration": {("Model",): "Calibration", ("Class",): "Calibration of {model}"},
    "net-benefit": {(): "Net benefit"},
    "added-value": {
        ("Model", "Against"): "Added value: paired differences between models",
        ("Model", "Sees"): "The predictors of each model",
    },
    "subgroups": {(): "Performance of {model} in subgroups"},
    "centres": {
        ("Centre",): "Performance of {model} in each centre",
        ("Model",): "Performance across the centres",
    },
    "follow-up": {(): "Predicted and observed risk by the risk groups of {model}"},
    "external": {
        ("Risk group",): "{heading}: predicted and observed risk by the risk groups of {model}",
        ("Tested on",): "Internal and external validation of the final model",
        ("Table",): "{heading}: size and classes",
        ("Model",): "{heading}: performance of the models",
        ("Against",): "{heading}: paired differences between models",
        ("Class",): "{heading}: calibration of {model}",
        ("Subgroup",): "{heading}: performance of {model} in subgroups",
        ("Column",): "{heading}, against the development table",
    },
}
POINTER_TO_A_TABLE = re.compile(r"`(reports/tables/|results\.tables)[^`]+` has [\w ]+\.$")
Parts = Mapping[str, Sequence[Block]]


def render_manuscript(contents: Contents) -> bytes:
    numbers, items = count(1), list[Text | Numbered]()
    for place in range(len(contents.results)):
        view, chapter = dataset_chapter(contents, place, {})
        blocks = {section.anchor: section.blocks for section in chapter.sections}
        parts = {name: blocks[anchor] for name, anchor in view.anchors.items()}
        items += _of_dataset(view, parts | {"metrics": _performance(view)}, numbers)
    return word_file(page_title(contents), items)


def _of_dataset(
    view: SectionView, parts: Parts, numbers: Iterator[int]
) -> Iterator[Text | Numbered]:
    titled = {name: _tables(view, parts.get(name, ()), titles) for name, titles in TITLES.items()}
    titled[checklist.ODDS] = dict(_odds_ratios(view))
    titled["final-model"] = dict(equation.tables(view))
    tables = {
        name: [Numbered(next(numbers), title, table) for title, table in found.items()]
        for name, found in titled.items()
        if found
    }
    yield Text(view.result.summary.name, "Heading1")
    # Whoever has only this file must not miss them.
    if warnings := notices([view.result], view.config, view.in_python):
        yield Text("Warnings to resolve or report", "Heading2")
        yield from (Text(f"{item.title}. {item.message}", "ListBullet") for item in warnings)
    yield Text("Methods", "Heading2")
    yield from (Text(block.text) for block in parts["methods"] if isinstance(block, Paragraph))
    yield Text("Results", "Heading2")
    yield Text(_results(view, parts))
    for found in tables.values():
        yield from found
    if "checklist" in parts:
        yield Text("Reporting checklist", "Heading2")
        yield Text(checklist.ABOUT)
        yield Numbered(next(numbers), "TRIPOD+AI checklist", _checklist(view, tables))
    yield Text(PARTS["supplement"].title, "Heading2")
    for block in parts["supplement"]:
        if isinstance(block, Heading | Paragraph):
            yield Text(block.text, "Heading3" if isinstance(block, Heading) else "Normal")


def _results(view: SectionView, parts: Parts) -> str:
    result, summary = view.result, view.result.summary
    said = [f"The analysis used {data_sentence(summary)}.", tested_sentence(result)]
    said += [*(text for _, text in weighing_lines(summary)), sentence(result.verdict)]
    for model in (model for model in view.learners if model.name == view.final.model):
        style = view.styles[model.name]
        if result.verdict.beats_baseline and (fact := expected_score(result.verdict, model.name)):
            trials = [each for each in result.retrials if each.model == model.name]
            first, *others = with_retrials(fact, trials, result.verdict)
            said.append(f"{first.label} from the final model, {style.title}:")
            said.append(f"{first.value} ({first.below}).")
            said += [f"{other.label}: {other.value} ({other.below})." for other in others]
        if model.calibration:
            said.append(calibration_finding(model, style.title, summary.classes)[2])
    said.append(centres_sentence(result, view.final.model, titles_in(view.styles)))
    for block in (*parts.get("added-value", ()), *parts.get("external", ())):
        if isinstance(block, Overview):
            said += [leaf.text for leaf in block.blocks if isinstance(leaf, Paragraph)]
    return sentences(*said)


def _performance(view: SectionView) -> list[Table]:
    """Of the page's many metrics, those that papers give."""
    result, summary = view.result, view.result.summary
    if not (models := result.complete):
        return []
    metrics = defined([result.verdict.metric, *PERFORMANCE], models)
    rows: Rows = [
        [view.styles[model.name].title, *(estimate_cell(model, metric) for metric in metrics)]
        for model in models
    ]
    caption = sentences(
        f"Estimates and 95% intervals from {summary.resampling_in_words()}.",
        "Rates and AUC are means over the classes."
        if summary.positive is None
        else f"The positive class is {quoted(summary.classes[summary.positive])}.",
        threshold_sentence(result, titles_in(view.styles)),
    )
    return [Table(["Model", *map(title_of, metrics)], rows, caption)]


def _tables(
    view: SectionView, blocks: Sequence[Block], titles: Mapping[tuple[str, ...], str]
) -> dict[str, Table]:
    """By title, so a whole table takes the place of its first rows in the overview."""
    found, heading = dict[str, Table](), ""
    for block, model in _unfolded(blocks, view.final.model):
        if isinstance(block, Heading):
            heading = block.text
        elif isinstance(block, Table):
            caption = POINTER_TO_A_TABLE.sub("", block.caption).strip()
            found |= {
                title.format(heading=heading, model=model): replace(block, caption=caption)
                for start, title in titles.items()
                if tuple(block.header[: len(start)]) == start
            }
    return found


def _unfolded(blocks: Sequence[Block], final: str | None) -> Iterator[tuple[Block, str]]:
    """Of a switch, the final model's blocks, with its title."""
    for block in blocks:
        if isinstance(block, Switch):
            options = {option.model: option for option in block.options}
            option = options[final if final in options else block.chosen]
            yield from ((leaf, option.title) for leaf in option.blocks)
        else:
            leaves = block.blocks if isinstance(block, Overview) else [block]
            yield from ((leaf, "") for leaf in leaves)


def _odds_ratios(view: SectionView) -> Iterator[tuple[str, Table]]:
    for task, found in view.findings:
        if task.function != ODDS or found.failure:
            continue
        title = view.styles[str(task.model)].title
        is_long = max(map(len, found.tables.values())) > MOST_ODDS_RATIOS
        most = MOST_ODDS_RATIOS if is_long else None
        for block in odds_table.blocks(task, found, title, view.result.verdict, most):
            if isinstance(block, Table):
                yield f"Odds ratios for the predictors of {title}", block


def _checklist(view: SectionView, tables: Mapping[str, Sequence[Numbered]]) -> Table:
    in_page = checklist.places_in_page(view)
    places = {name: Cell(f"The report: {cell.text}") for name, cell in in_page.items()}
    for name, found in tables.items():
        first, last = found[0].number, found[-1].number
        places[name] = Cell(f"Table {first}" if first == last else f"Tables {first} to {last}")
    return checklist.checklist_table(
        view, places | {"methods": Cell("Methods"), "supplement": Cell("Supplement")}
    )
