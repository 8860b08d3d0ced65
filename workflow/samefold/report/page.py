"""Assemble the page: the answer, what could make it wrong, and then the evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name

from samefold.config import Config
from samefold.drawing.blocks import Block, Code, Details, Panel, Paragraph
from samefold.drawing.palette import model_styles
from samefold.evaluation.inference import sentence
from samefold.evaluation.results import DatasetResult, FinalModel
from samefold.report import advice
from samefold.report.dataset_section import corrected_sentence, dataset_blocks
from samefold.report.html import render
from samefold.report.methods import methods_paragraph
from samefold.report.notices import notices
from samefold.report.parts import PARTS
from samefold.report.section_view import SectionView
from samefold.studies.catalogue import ALL_STUDIES
from samefold.studies.context import Findings
from samefold.studies.task import Task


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

    def blocks(self, part: str | None = None, dataset: str | None = None) -> list[Block]:
        chosen = [
            item for item in self.panels if item.dataset == dataset and part in (None, item.part)
        ]
        return [block for panel in chosen for block in panel.blocks]


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    blocks: Sequence[Block]


def render_page(contents: Contents) -> str:
    answers = [
        (result.summary.name, sentence(result.verdict), corrected_sentence(result))
        for result in contents.results
    ]
    return render(
        "page.html",
        answers=answers,
        notices=notices(contents.results, contents.config, contents.in_python),
        sections=[section for section in _sections(contents) if section.blocks],
        version=contents.versions["samefold"],
        in_python=contents.in_python,
    )


def short_page(title: str, lead: Sequence[Block], sections: Sequence[Section], version: str) -> str:
    """A page with nothing folded. `lead` is its answer."""
    shown = [section for section in sections if section.blocks]
    return render("short.html", title=title, lead=lead, sections=shown, version=version)


def _sections(contents: Contents) -> list[Section]:
    sections = [_dataset(contents, number) for number in range(len(contents.results))]
    sections.append(Section("across", "Across the data sets", contents.blocks("ranks")))
    for name, study in ALL_STUDIES.items():
        appendix = resolve_name(study.appendix)() if study.appendix else []
        sections.append(Section(name, study.title, [*contents.blocks(name), *appendix]))
    settings: list[Block] = [Paragraph(advice.repeat(contents.in_python))]
    if contents.config_text:
        settings.append(Details("The config", [Code(contents.config_text)]))
    return [*sections, Section("settings", "Settings", settings)]


def _dataset(contents: Contents, number: int) -> Section:
    config, result = contents.config, contents.results[number]
    name = result.summary.name
    styles, beside = model_styles(config.models), []
    for key, study in ALL_STUDIES.items():
        if study.beside_ranking:
            found = {
                t.model: f for t, f in contents.findings if (t.study, t.dataset) == (key, name)
            }
            beside += resolve_name(study.beside_ranking)(result, styles, found)
    spec, final, found_here = config.datasets[number], contents.finals[number], contents.findings
    view = SectionView(
        config, spec, result, final, styles, contents.versions, found_here, contents.in_python, {}
    )
    for key, part in PARTS.items():
        written = resolve_name(part.write)(view) if part.write else []
        beside += [*written, *contents.blocks(key, name)]
    blocks = dataset_blocks(
        result,
        styles,
        beside,
        contents.finals[number],
        methods_paragraph(result, config, config.datasets[number], contents.versions),
        config.final_model_of(config.datasets[number]),
        contents.in_python,
    )
    return Section(f"data-{number + 1}", name, blocks)
