"""The parts of a data set's section that are text and tables."""

from collections.abc import Iterator
from pkgutil import resolve_name

from samefold.config import ModelSpec
from samefold.drawing.blocks import Block, Cell, Code, Heading, Paragraph, Rows, Table, Tone
from samefold.drawing.numbers import capitalised, sentences
from samefold.drawing.palette import titles_in
from samefold.evaluation.inference.wording import sentence
from samefold.evaluation.results import DatasetResult
from samefold.evaluation.tables import choices
from samefold.messages import listing
from samefold.models.catalogue import is_learner
from samefold.models.preprocessing import inputs_of
from samefold.models.recipe import Recipe
from samefold.report import advice, decisions, model_tables
from samefold.report.answer import tested_sentence
from samefold.report.methods.data import data_sentence
from samefold.report.methods.paragraph import methods_paragraph
from samefold.report.methods.supplement import supplement
from samefold.report.notices import title_of
from samefold.report.section_view import SectionView
from samefold.studies.catalogue import ALL_STUDIES

MOST_LISTED_COLUMNS = 200
TONES: dict[str, Tone] = {"passed": "good", "handled": "good", "warning": "bad", "skipped": "muted"}


def introduction(result: DatasetResult) -> list[Block]:
    summary = result.summary
    text = sentences(
        f"{summary.source.rstrip('.')}: {data_sentence(summary)}.",
        f"Evaluated by {summary.resampling_in_words()}.",
        tested_sentence(result),
    )
    return [Paragraph(text, "muted"), *(Paragraph(note, "muted") for note in summary.notes)]


def ranking(view: SectionView) -> list[Block]:
    result, titles = view.result, titles_in(view.styles)
    remarks = [
        *decisions.ensemble_sentences(result, titles),
        decisions.calibration_sentence(result, titles),
    ]
    return [
        Paragraph(sentence(result.verdict)),
        model_tables.ranked_table(result, view.styles),
        *(Paragraph(remark) for remark in remarks if remark),
    ]


def beside_ranking(view: SectionView) -> list[Block]:
    blocks: list[Block] = []
    for name, study in ALL_STUDIES.items():
        if study.beside_ranking:
            found = {task.model: found for task, found in view.findings if task.study == name}
            blocks += resolve_name(study.beside_ranking)(view.result, view.styles, found)
    return blocks


def how_to_use(view: SectionView) -> list[Block]:
    """For the first screen. It says so if the model that was kept is not the recommended one."""
    final, result = view.final, view.result
    if final.model is None or final.failure:
        subject = view.styles[final.model].title if final.model else "A model"
        kept = "refitted" if view.in_python else "saved"
        return [Paragraph(f"{subject} could not be {kept}. {final.failure}", "bad")]
    given = result, view.config.final_model_of(view.spec), titles_in(view.styles), view.in_python
    is_recommended = final.model == result.verdict.recommended
    text = sentences(
        not is_recommended and decisions.final_sentence(*given), decisions.rows_sentence(*given)
    )
    return [Code(advice.predict(final.dataset, view.in_python)), *[Paragraph(text)] * bool(text)]


def final_model(view: SectionView) -> list[Block]:
    final, result, titles = view.final, view.result, titles_in(view.styles)
    if final.model is None or final.failure:
        return how_to_use(view)
    settings = listing(f"{name} = {item}" for name, item in choices(final.chosen, None).items())
    choosing = settings and f", choosing {settings}"
    weights = final.weights and decisions.weights_in_words(final.weights, titles)
    named = view.config.final_model_of(view.spec)
    text = sentences(
        decisions.final_sentence(result, named, titles, view.in_python),
        f"{titles[final.model]} was refitted on all rows{choosing}, "
        f"and {'kept' if view.in_python else 'saved'} with its preprocessing.",
        weights and f"It is a weighted mean of {weights}.",
        final.calibration and "Its probabilities are calibrated.",
        not view.styles[final.model].is_baseline
        and decisions.final_threshold_sentence(result, final),
        decisions.rows_sentence(result, named, titles, view.in_python),
        "To classify new rows:",
    )
    blocks: list[Block] = [Paragraph(text), Code(advice.predict(final.dataset, view.in_python))]
    if final.equation:
        first = 'After `results.model.save("model.skops")`, this' if view.in_python else "This"
        about = (
            "The model adds up one term for each feature, so the manuscript has its exact "
            f"equation. {first} command writes a page in which a colleague can type a case and "
            "read its risk. A name that ends in .xlsx gives a workbook instead."
        )
        blocks += [Paragraph(about), Code(advice.calculator(final.dataset, view.in_python))]
    return blocks


def columns(view: SectionView) -> list[Block]:
    listed, caption = view.result.summary.columns, ""
    if len(listed) > MOST_LISTED_COLUMNS:
        caption = f"{advice.table('columns', view.in_python)} has all {len(listed):,} columns."
        plain = ("numeric", "categorical")
        listed = tuple(
            sorted(listed, key=lambda item: (item.role in plain, not (item.note or item.made_of)))
        )
    is_encoded = any(is_learner(model) and inputs_of(model) for model in _all_models(view))
    rows: Rows = [
        [
            Cell(item.name, item.label or ""),
            "existing score" if item.is_score else item.role,
            Cell(
                capitalised(
                    "; ".join(filter(None, [item.made_of if is_encoded else "", item.note]))
                ),
                is_prose=True,
            ),
            f"{item.missing:,}",
        ]
        for item in listed[:MOST_LISTED_COLUMNS]
    ]
    return [Table(["Column", "Role", "Note", "Missing"], rows, caption, text_columns=3)]


def _all_models(view: SectionView) -> Iterator[ModelSpec]:
    for model in view.config.models:
        recipe = Recipe.of(view.config, view.spec, model)
        yield from (each.model for each in recipe.members or [recipe])


def checks(view: SectionView) -> list[Block]:
    rows: Rows = [
        [
            Cell(title_of(item.check), item.check),
            Cell(item.status, tone=TONES[item.status]),
            item.column or "",
            Cell(item.message, is_prose=True),
        ]
        for item in view.result.checks
    ]
    return [Table(["Checked for", "Status", "Column", "Evidence"], rows, text_columns=4)]


def methods(view: SectionView) -> list[Block]:
    given = view.result, view.config, view.spec, view.versions, view.final
    return [Paragraph(methods_paragraph(*given))]


def full_methods(view: SectionView) -> list[Block]:
    parts = supplement(view.result, view.config, view.spec, view.versions, view.final)
    blocks: list[Block] = []
    for title, texts in parts.items():
        blocks += [Heading(title), *map(Paragraph, texts)]
    return blocks
