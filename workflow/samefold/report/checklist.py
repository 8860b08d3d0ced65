"""The TRIPOD+AI checklist (Collins et al., BMJ 2024;385:e078378): its numbers, in other words."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from samefold.datasets.dataset import Role
from samefold.drawing.blocks import Block, Cell, Paragraph, Table
from samefold.report.parts import PARTS
from samefold.report.section_view import SectionView
from samefold.studies.explain import plan as explain

ODDS = "odds"
"""The odds ratios, which are no part of a data set's section but of a study's."""
AUTHOR = "For the author"
FINISHED = "Needs a model whose fits all finish"
ABOUT = (
    "TRIPOD+AI (Collins et al., BMJ 2024;385:e078378) lists what a paper on a prediction model "
    "should report. The numbers are its own and the words are samefold's, so a journal may ask "
    "for the original form. Complete reporting does not make a study sound."
)


@dataclass(frozen=True)
class Item:
    number: str
    asks: str
    part: str = ""
    """The part that answers it. Without one, only the author can."""
    rest: str = ""
    """What that part leaves open."""
    roles: tuple[Role, ...] = ()
    """If it has any, it is listed only for a table with such a column."""


ITEMS = (
    Item("1", "A title with the kind of study, the population and the outcome"),
    Item("2", "An abstract, which has a checklist of its own"),
    Item("3a", "The clinical problem, and why existing models are not enough"),
    Item("3b", "For whom the model is meant, who uses it, and at which point of care"),
    Item("3c", "What is known of unequal health between social groups"),
    Item("4", "The aims: to develop a model, to validate one, or both"),
    Item("5a", "Where each table comes from, why it was chosen, and whom it represents"),
    Item("5b", "When enrolment began and ended, and when follow-up ended"),
    Item("6a", "The setting and its centres"),
    Item("6b", "Who could take part"),
    Item("6c", "Treatments, and how the analysis dealt with them"),
    Item("7", "How the data were prepared", "supplement", "All that was done before samefold"),
    Item("7", "How their quality was checked", "checks", "Whether it differs by social group"),
    Item("8a", "The outcome: its definition, time horizon and assessment"),
    Item("8b", "Who judged the outcome, if that takes judgement"),
    Item("8c", "Whether it was assessed blind"),
    Item("9a", "The candidate predictors", "columns", "Why these, and any earlier screening"),
    Item("9b", "What each predictor means, and how and when it was measured"),
    Item("9b", "Whether dates and texts were recorded before the outcome", roles=("date", "text")),
    Item("9c", "Who judged the predictors, if that takes judgement"),
    Item(
        "10",
        "How the sample's size came about, and why it is enough",
        "sample-size",
        "How it came about",
    ),
    Item("11", "What was done about missing values", "supplement", "Why they are missing"),
    Item("12a", "Which rows served to fit and which to test", "methods"),
    Item("12b", "How predictors were coded, scaled or transformed", "supplement"),
    Item("12b", "What was made of the dates", "supplement", roles=("date",)),
    Item("12b", "What was made of free text", "supplement", "Its language and authors", ("text",)),
    Item(
        "12c", "The models, their tuning and internal validation", "supplement", "Why these models"
    ),
    Item("12d", "How differences between centres or other clusters were examined", "centres"),
    Item("12e", "How performance was measured and models compared", "methods", "Why in that way"),
    Item("12f", "How a model was updated after its evaluation, if it was"),
    Item("12g", "How the evaluated predictions were computed", "methods"),
    Item(
        "13", "Any remedy for unequal classes, and recalibration", "supplement", "Why, or why none"
    ),
    Item("14", "What was done for fairness, and why"),
    Item("15", "What the model returns, and its thresholds", "supplement", "Why such thresholds"),
    Item("16", "How development and evaluation data differ", "external", "Setting and definitions"),
    Item("17", "Ethical approval and consent"),
    Item("18a", "Who paid, and what say they had"),
    Item("18b", "The authors' competing interests"),
    Item("18c", "Where to find the protocol, if there is one"),
    Item("18d", "The study's entry in a register, if it has one"),
    Item("18e", "Whether and how others can get the data"),
    Item("18f", "The software and its settings", "supplement", "Where others can get your code"),
    Item("19", "What part patients and the public took"),
    Item("20a", "Who was left out and who was analysed", "flow", "Earlier exclusions; follow-up"),
    Item("20b", "Who the participants were", "characteristics", "Dates; each source on its own"),
    Item("20c", "The evaluation data's distributions beside the development data's", "external"),
    Item("21", "Participants and events in each analysis", "flow", "Those used in tuning"),
    Item("22", "The model, in a form that others can apply", "final-model", "The terms of its use"),
    Item("22", "A regression's coefficients and intercept", ODDS, "Whether it is the final model"),
    Item("23a", "Performance with intervals: discrimination", "metrics"),
    Item("23a", "Performance with intervals: calibration", "calibration"),
    Item("23a", "Performance with intervals: clinical utility", "net-benefit"),
    Item("23a", "Performance with intervals: in key subgroups", "subgroups"),
    Item("23a", "Performance with intervals: on external data", "external"),
    Item("23b", "Performance from centre to centre", "centres"),
    Item("24", "The updated model and its performance, if one was updated"),
    Item("25", "What the results mean, also for fairness, beside earlier studies"),
    Item("26", "Limitations", "checks", "Their effects, and all that a table cannot show"),
    Item("27a", "What a user should do about poor or missing inputs"),
    Item("27b", "What a user must do and know"),
    Item("27c", "What should be studied next"),
)


def blocks(view: SectionView) -> list[Block]:
    if view.spec.generator:
        return []
    file = '`results.manuscript("paper.docx")`' if view.in_python else "`reports/manuscript.docx`"
    in_word = f"For Word, {file} gives the methods, the main tables and this list."
    return [Paragraph(ABOUT), Paragraph(in_word), checklist_table(view, places_in_page(view))]


def places_in_page(view: SectionView) -> dict[str, Cell]:
    """By part, a link to each that this run has."""
    places = {
        name: Cell(part.title, link=view.anchors[name])
        for name, part in PARTS.items()
        if name in view.anchors and not (name == "final-model" and view.final.failure)
    }
    if any(task.function == explain.ODDS for task, _ in view.findings):
        places[ODDS] = Cell(explain.STUDY.title, link=view.anchors.get("explain", ""))
    return places


def checklist_table(view: SectionView, places: Mapping[str, Cell]) -> Table:
    rows: list[list[Cell | str]] = []
    for item in ITEMS:
        if item.roles and not any(map(view.result.summary.names, item.roles)):
            continue
        if item.part in places:
            where, rest = places[item.part], item.rest
            if item.part == "sample-size" and (size := view.result.sample_size):
                sizes = f"{size.rows:,} rows; Riley et al. (2020) ask for {size.usual.rows:,}"
                where = replace(where, below=sizes)
            if item.part == "final-model" and view.final.equation:
                where = replace(where, below="with its exact equation in the manuscript")
        elif item.part:
            where, rest = Cell("Not in this run", tone="muted"), _remedy(view, item.part)
        else:
            where, rest = Cell(AUTHOR, tone="muted"), ""
        rows.append([item.number, item.asks, where, Cell(rest, is_prose=True)])
    return Table(["Item", "What to report", "Where", "Still to add"], rows, text_columns=4)


def _remedy(view: SectionView, part: str) -> str:
    """What would add a part that is absent."""
    if not view.learners:
        return FINISHED
    if part in ("net-benefit", "sample-size") and view.result.summary.positive is None:
        return "Needs an outcome with two classes"
    probabilities = "Needs probabilities, which `calibrate: true` gives a model"
    return {
        "external": "Needs a table from another place or time, under `external`",
        "subgroups": "Needs columns such as sex or age, under `subgroups`",
        "centres": "Needs the column that names the centres, if there are several, under `centre`",
        "calibration": probabilities,
        "net-benefit": probabilities,
        ODDS: "Needs `studies: [explain]`, and `logistic_regression` among the models",
    }.get(part, FINISHED)
