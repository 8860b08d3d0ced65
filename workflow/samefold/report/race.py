"""The race of a large table's models on growing samples."""

from collections.abc import Mapping

from samefold.drawing.blocks import Block, Cell, Paragraph, Table
from samefold.drawing.numbers import NONE, capitalised, score
from samefold.drawing.palette import model_cell
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.results import DatasetResult, Race, Round
from samefold.messages import counted, listing
from samefold.report.section_view import SectionView


def blocks(view: SectionView) -> list[Block]:
    race, titles = view.result.race, {name: style.title for name, style in view.styles.items()}
    if not (race and race.rounds):
        return []

    def cell(name: str, at: Round) -> Cell:
        if (found := at.scores.get(name)) is None:
            return Cell(NONE, tone="muted")
        hint = f"95% interval {score(found.low)} to {score(found.high)}"
        text = score(found.value) + ", stopped" * (name in at.left)
        return Cell(text, tone="marked" if name == at.leader else "", hint=hint)

    names = [model.name for model, _ in view.result.ranked()]
    rows = [
        [model_cell(name, view.styles), *(cell(name, at) for at in race.rounds)]
        for name in names
        if any(name in at.scores for at in race.rounds)
    ]
    caption = (
        f"{capitalised(METRICS[race.metric].title)} after training on so many rows, and testing on "
        f"{listing((f'{at.tested_rows:,}' for at in race.rounds), len(race.rounds))} others. The "
        "leader is shaded. Compare within a column: the ranking's scores come from all folds."
    )
    header = ["Model", *(counted(at.rows, "row") for at in race.rounds)]
    noted: dict[str, list[str]] = {}
    for name, notes in (each for at in race.rounds for each in at.left.items()):
        for note in notes:
            noted.setdefault(note, []).append(titles[name])
    return [
        Paragraph(f"{_rule(race)} {race_sentence(view.result) or 'No model was stopped.'}"),
        Table(header, rows, caption),
        *(Paragraph(f"{listing(models)}: {note}") for note, models in noted.items()),
    ]


def race_sentence(result: DatasetResult) -> str:
    """Empty if no model left."""
    if not (left := sum(model.exit is not None for model in result.models)):
        return ""
    return (
        f"{counted(left, 'model')} fell clearly behind the leader on samples of the table, and "
        f"{'was' if left == 1 else 'were'} stopped and not ranked. With the setting `race: "
        "false`, all models are tested on every fold."
    )


def race_in_words(result: DatasetResult, titles: Mapping[str, str]) -> list[str]:
    """For the supplement."""
    if not ((race := result.race) and race.rounds):
        return []
    return [
        _rule(race),
        *(
            f"{listing(map(titles.__getitem__, at.left), len(at.left))} "
            f"{'was' if len(at.left) == 1 else 'were'} stopped at {counted(at.rows, 'row')}, and "
            "not ranked."
            for at in race.rounds
            if at.left
        ),
    ]


def _rule(race: Race) -> str:
    sizes = listing((f"{at.rows:,}" for at in race.rounds), len(race.rounds))
    return (
        f"To save time, the models were first trained on samples of {sizes} rows. A model was "
        f"stopped if its {METRICS[race.metric].title} was behind the leader's by more than chance "
        "explains, even if it were to go on catching up at the same pace."
    )
