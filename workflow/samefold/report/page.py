"""Assemble the page: the decision, a short overview, and then everything, folded."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pkgutil import resolve_name

from samefold.config import Config
from samefold.drawing.blocks import Block, Code, Overview, Panel, Paragraph
from samefold.drawing.palette import model_styles
from samefold.evaluation.results import DatasetResult, FinalModel
from samefold.messages import counted, listing
from samefold.report import advice, dataset_section, times
from samefold.report.answer import answer_to
from samefold.report.html import render
from samefold.report.leaderboard import leaderboard
from samefold.report.notices import notices
from samefold.report.parts import PARTS
from samefold.report.section_view import Section, SectionView
from samefold.report.tour import tour
from samefold.studies.catalogue import ALL_STUDIES
from samefold.studies.context import Findings
from samefold.studies.task import Task, is_demonstration

MOST_IN_TITLE = 3


@dataclass(frozen=True)
class Contents:
    config: Config
    config_text: str
    versions: Mapping[str, str]
    results: Sequence[DatasetResult]
    finals: Sequence[FinalModel]
    panels: Sequence[Panel]
    findings: Sequence[tuple[Task, Findings]] = ()
    in_python: bool = False
    """The page has no results folder beside it, so its advice is Python and names no file."""

    def blocks(self, part: str, dataset: str | None = None) -> list[Block]:
        chosen = [item for item in self.panels if (item.part, item.dataset) == (part, dataset)]
        return [block for panel in chosen for block in panel.blocks]


@dataclass(frozen=True)
class Chapter:
    """Sections that are listed together."""

    anchor: str
    title: str
    sections: Sequence[Section]
    lead: Sequence[Block] = ()


def render_page(contents: Contents) -> str:
    results = contents.results
    studies = [section for section in _studies(contents) if section.blocks]
    anchors = {section.anchor: section.anchor for section in studies}
    views, of_datasets = zip(
        *(dataset_chapter(contents, number, anchors) for number in range(len(results))), strict=True
    )
    chapters = [
        replace(chapter, sections=[*_without_overview(chapter.sections)])
        for chapter in (*of_datasets, Chapter("studies", "Studies", studies), _closing(contents))
    ]
    return render(
        "page.html",
        own_names=[
            *(model.name for model in contents.config.models if model.name != model.kind),
            *(name for each in results for name in (each.summary.name, *each.summary.classes)),
        ],
        title=page_title(contents),
        answers=[
            (answer_to(view.result, view.config, view.spec), dataset_section.how_to_use(view))
            for view in views
        ],
        notices=notices(results, contents.config, contents.in_python),
        tour=tour(views[0], contents.panels) if is_demonstration(contents.config) else [],
        overview=[section for section in _overview(views, of_datasets, studies) if section.blocks],
        chapters=[chapter for chapter in chapters if chapter.sections],
        folded={section.anchor for chapter in chapters for section in chapter.sections},
        version=contents.versions["samefold"],
        in_python=contents.in_python,
    )


def page_title(contents: Contents) -> str:
    learners = sum(model.kind != "baseline" for model in contents.config.models)
    names = listing((result.summary.name for result in contents.results), MOST_IN_TITLE)
    return f"{counted(learners, 'classifier')} on {names}"


def dataset_chapter(
    contents: Contents, number: int, of_studies: Mapping[str, str]
) -> tuple[SectionView, Chapter]:
    config, result = contents.config, contents.results[number]
    name, anchor, anchors = result.summary.name, f"data-{number + 1}", dict(of_studies)
    view = SectionView(
        config=config,
        spec=config.datasets[number],
        result=result,
        final=contents.finals[number],
        styles=model_styles(config.models),
        versions=contents.versions,
        findings=[(task, found) for task, found in contents.findings if task.dataset == name],
        in_python=contents.in_python,
        anchors=anchors,
    )
    sections = []
    for key, part in PARTS.items():
        written = resolve_name(part.write)(view) if part.write else []
        if blocks := [*written, *contents.blocks(key, name)]:
            anchors[key] = f"{anchor}-{key}"
            sections.append(Section(anchors[key], part.title, blocks, part.about))
    return view, Chapter(anchor, name, sections, dataset_section.introduction(result))


def _studies(contents: Contents) -> Iterator[Section]:
    about = "Whether a model's rank holds from one to the next"
    yield Section("across", "Across the data sets", contents.blocks("ranks"), about)
    for name, study in ALL_STUDIES.items():
        yield Section(name, study.title, contents.blocks(name), study.about)


def _closing(contents: Contents) -> Chapter:
    blocks: list[Block] = [Paragraph(advice.repeat(contents.in_python))]
    if contents.config_text:
        blocks.append(Code(contents.config_text))
    settings = Section("settings", "Settings", blocks, "How to repeat it, and find its numbers")
    return Chapter("run", "This run", [settings])


def _overview(
    views: Sequence[SectionView], chapters: Sequence[Chapter], studies: Sequence[Section]
) -> Iterator[Section]:
    is_one = len(views) == 1
    rankings = {view.anchors["ranking"]: view.spec.name for view in views}
    anchor = views[0].anchors["ranking"] if is_one else "ranking"
    yield Section(anchor, "Ranking", [leaderboard(views)], parts=rankings)
    for chapter in chapters:
        yield from _lifted(chapter.sections, "" if is_one else f": {chapter.title}")
    if times.TIMING_STUDY not in views[0].anchors:
        yield Section("speed", "Speed", times.overview(views))
    yield from _lifted(studies)


def _lifted(sections: Sequence[Section], suffix: str = "") -> Iterator[Section]:
    for section in sections:
        marked = [block for block in section.blocks if isinstance(block, Overview)]
        blocks = [leaf for block in marked for leaf in block.blocks]
        yield replace(section, title=section.title + suffix, blocks=blocks)


def _without_overview(sections: Sequence[Section]) -> Iterator[Section]:
    for section in sections:
        if blocks := [block for block in section.blocks if not isinstance(block, Overview)]:
            yield replace(section, blocks=blocks)
