"""The measured table of strengths and weaknesses, in the demonstration beside Herbold's."""

from collections.abc import Iterator, Sequence
from typing import Any

from samefold.drawing.blocks import Block, Cell, Details, Heading, Overview, Paragraph, Table, Tone
from samefold.drawing.numbers import capitalised, sentences
from samefold.drawing.palette import model_cell
from samefold.messages import counted, listing
from samefold.studies.strengths import captions
from samefold.studies.strengths.captions import Rated, sign, title_of
from samefold.studies.strengths.properties import PROPERTIES
from samefold.studies.strengths.textbook import AUTHOR, CREDIT, FAMILIES, RATED_IN_LECTURE
from samefold.studies.view import StudyView

TONES: dict[str | None, Tone] = {"+": "good", "0": "", "-": "bad", None: "muted"}
BORDERLINE = "* marks a rating so near a cut-off that another run may change it."
UNSCALED = "Unscaled features are measured with the usual standardising switched off."


def draw(view: StudyView) -> list[Block]:
    results = list(_results(view))
    # A timing that was cut short at many rows takes nothing from this table.
    lost = view.where(lambda task, found: task.study == "strengths" or not found.tables)
    if not results:
        return [*lost.failure_notes()]
    beyond = [name for name in PROPERTIES if name not in RATED_IN_LECTURE]
    key = f"The measured number is in brackets, and {BORDERLINE}"
    return [
        Overview([_signs(view, results)]),
        *([Paragraph(_agreement(results))] if view.is_demonstration else []),
        _table(view, results, RATED_IN_LECTURE, sentences(key, view.on_other_columns())),
        _table(view, results, beyond, sentences(UNSCALED, *_extremes(results))),
        *_notes(results),
        *lost.failure_notes(),
        Details("The experiments and their cut-offs", captions.experiment_blocks()),
        *captions.disagreement_blocks(results),
        *(_textbook_table() if view.is_demonstration else []),
    ]


def _signs(view: StudyView, results: Sequence[Rated]) -> Table:
    cells = {
        (item.model, item.name): Cell(
            sign(item.rating) + "*" * item.borderline,
            tone=TONES[item.rating],
            hint=item.note or item.shown,
        )
        for item in results
        if item.rating
    }
    rows = _rows(view, results, list(PROPERTIES), cells)
    return Table(["Model", *map(title_of, PROPERTIES)], rows, f"{captions.BASIS} {BORDERLINE}")


def _table(view: StudyView, results: Sequence[Rated], names: list[str], caption: str) -> Table:
    cells = {(result.model, result.name): _cell(result) for result in results}
    header = [f"{title_of(name)} ({captions.HEADINGS[name]})" for name in names]
    return Table(["Model", *header], _rows(view, results, names, cells), caption)


def _rows(
    view: StudyView, results: Sequence[Rated], names: list[str], cells: dict[tuple[str, str], Cell]
) -> list[list[Cell]]:
    absent = Cell("not measured", tone="muted")
    return [
        [model_cell(model, view.styles), *(cells.get((model, name), absent) for name in names)]
        for model in dict.fromkeys(result.model for result in results)
    ]


def _cell(result: Rated) -> Cell:
    opinion = result.textbook and f"{'≠ ' * result.disagrees}{AUTHOR} {sign(result.textbook)}"
    if not result.rating:
        return Cell("not measured", opinion, "muted", hint=result.note)
    text = f"{sign(result.rating)} ({result.shown}){'*' * result.borderline}"
    return Cell(text, opinion, TONES[result.rating], hint=result.note)


def _agreement(results: Sequence[Rated]) -> str:
    source = f"Under each rating is the one that the model's family gets in {CREDIT}."
    both = [result for result in results if result.rating and result.textbook]
    if not both:
        return f"None of these ratings has one to compare with in {CREDIT}."
    same = sum(not result.disagrees for result in both)
    opposite = sum({result.rating, result.textbook} == {"+", "-"} for result in both)
    return (
        f"{source} The two agree in {same} of the {counted(len(both), 'cell')} "
        f"that have both, and are opposite in {opposite}. ≠ marks a difference."
    )


def _extremes(results: Sequence[Rated]) -> Iterator[str]:
    for name in ("irrelevant_features", "unscaled_features", "label_noise"):
        if weak := [item for item in results if item.name == name and item.rating == "-"]:
            worst = max(weak, key=lambda item: item.value)
            who = listing(item.title for item in weak if item.shown == worst.shown)
            yield (
                f"The most accuracy is lost to {title_of(name).lower()} by {who} ({worst.shown} "
                "points)."
            )


def _notes(results: Sequence[Rated]) -> list[Paragraph]:
    """One per model and reason."""
    missing: dict[tuple[str, str], list[str]] = {}
    for result in results:
        if not result.rating:
            title = title_of(result.name).lower()
            missing.setdefault((result.title, result.note), []).append(title)
    return [
        Paragraph(f"Not measured for {model}: {listing(titles)}. {reason}", "muted")
        for (model, reason), titles in missing.items()
    ]


def _results(view: StudyView) -> Iterator[Rated]:
    """A task that was ended still has the cells that it finished."""
    for task, found in view.where(lambda _, found: "strengths" in found.tables).findings:
        table = found.tables["strengths"].rename(columns={"property": "name"})
        table = table.assign(model=task.model, title=view.title(task.model))
        if not view.is_demonstration:  # Opinions of families say nothing about a user's table.
            table = table.assign(textbook="")
        rows: Any = table.fillna({"rating": "", "textbook": "", "note": ""}).to_dict("records")
        parts = found.tables["strengths_parts"].to_numpy()
        for row in rows:
            own = {part: value for name, part, value in parts if name == row["name"]}
            yield Rated(**row, parts=own)


def _textbook_table() -> list[Block]:
    rows: list[list[Cell | str]] = []
    for family in FAMILIES.values():
        ratings = family.by_property.values()
        cells = [Cell(sign(rating) or "not rated", tone=TONES[rating]) for rating in ratings]
        rows.append([family.title, capitalised(family.approach), *cells])
    caption = (
        f"Ratings and approaches of the first seven families: {CREDIT}. They are opinions, not "
        "measurements: + is a strength, 0 is neutral and − is a weakness."
    )
    header = ["Family", "Approach", *map(title_of, RATED_IN_LECTURE)]
    return [Heading(f"{AUTHOR}'s table"), Table(header, rows, caption, text_columns=2)]
