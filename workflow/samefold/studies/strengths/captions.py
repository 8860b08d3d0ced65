"""The experiments in words, and why a measured rating differs from Herbold's."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan

from samefold.drawing.blocks import Block, Details, Heading, Paragraph
from samefold.drawing.numbers import NONE, decimals, number, seconds, sentences
from samefold.messages import counted
from samefold.studies.strengths import problems
from samefold.studies.strengths.cells import Measured
from samefold.studies.strengths.experiments import CALIBRATION_BINS, LARGER_ROWS, MIMIC_LEAVES
from samefold.studies.strengths.properties import GROWS_WITH_ROWS, PROPERTIES
from samefold.studies.strengths.textbook import AUTHOR
from samefold.studies.timing.stopwatch import COMPARED_ROWS, PREDICTED_ROWS

BASIS = (
    "+ is a strength, 0 is neutral and − is a weakness. Each column is one experiment on generated "
    "tables, not on the compared data."
)
CLEAN_TABLE = (
    f"The clean table has two equally large Gaussian classes, {len(problems.SHIFTS)} independent "
    f"columns and {problems.TRAINING_ROWS} training rows. A loss is the accuracy on it less that "
    f"on a harder copy, in percentage points, on {problems.NEW_ROWS:,} new rows; a negative loss "
    "is a gain. An experiment is repeated on fresh tables until its rating is clear or a limit "
    "is reached, and the mean is shown. A tuned model is tuned once, on the clean table. Class "
    "weights, thresholds and feature selection are left out."
)
TITLES = {
    "explanatory_value": "Easy to explain",
    "concise_representation": "Small size",
    "scoring": "Good probabilities",
    "missing_features": "Missing values",
    "label_noise": "Wrong labels",
    "predict_speed": "Prediction speed",
}
HEADINGS = dict.fromkeys(PROPERTIES, "points lost") | {
    "explanatory_value": "share that simple rules imitate",
    "concise_representation": "size, and growth with 4× the rows",
    "scoring": "error in points",
    "fit_speed": f"time for {COMPARED_ROWS:,} rows",
    "predict_speed": f"time for {PREDICTED_ROWS:,} rows",
}
EXPERIMENTS = {
    "explanatory_value": (
        "The model learns a curved boundary. The value is the share of its answers on new rows "
        f"that a tree of {MIMIC_LEAVES} leaves or a linear formula reproduces, whichever does "
        "better. It shows that a short explanation exists, not that a person "
        "can read the model."
    ),
    "concise_representation": (
        f"The saved model's size after {LARGER_ROWS:,} rows, and the factor by which it grew "
        f"from {problems.TRAINING_ROWS} rows. Growth of ×{GROWS_WITH_ROWS} or more lowers the "
        "rating by one step."
    ),
    "scoring": (
        "The mean distance between stated and true probabilities on the clean table, in "
        f"{CALIBRATION_BINS} bins of the stated one. A model without probabilities is rated −."
    ),
    "categorical_features": (
        f"Each column becomes text with {problems.LEVELS} unordered categories, which the pipeline "
        "one-hot encodes."
    ),
    "missing_features": (
        f"{problems.BLANK_WHEN_HIGH:.0%} of the high values and {problems.BLANK_WHEN_LOW:.0%} of "
        "the low ones are removed, and the pipeline fills in the median. What the best possible "
        "classifier loses too is not counted."
    ),
    "correlated_features": f"{problems.COPIES} near copies of the weakest column are added.",
    "irrelevant_features": f"{problems.NOISE_COLUMNS} columns of noise are added.",
    "unscaled_features": (
        "The columns are rescaled by factors of up to "
        f"{problems.UNITS.max() / problems.UNITS.min():,.0f}, so that the weakest has the largest "
        "numbers, and standardising is switched off. The comparison itself does standardise."
    ),
    "label_noise": f"{problems.FLIPPED:.0%} of the training rows get the wrong class.",
    "fit_speed": (
        f"The time to prepare and fit {COMPARED_ROWS:,} rows of moons on this machine, with any "
        "tuning."
    ),
    "predict_speed": f"The time to prepare and classify {PREDICTED_ROWS:,} new rows.",
}
# What each experiment sees that a general opinion of a family may not, and the other way round.
SCOPE = {
    "explanatory_value": (
        "The experiment rewards a simple boundary, whatever the model looks like inside: a linear "
        "model is imitated almost perfectly, and any model gains from learning little detail."
    ),
    "concise_representation": (
        "The experiment counts bytes on a narrow table, not whether the stored numbers mean "
        "anything to a reader. Size also depends on settings, such as the number of trees."
    ),
    "scoring": (
        "The experiment asks whether the probabilities are right, not whether the model gives a "
        "score. Vote shares can be right on average, and a close fit makes a model too sure."
    ),
    "categorical_features": (
        "Every model here gets one-hot columns, so none has to handle categories itself. That "
        "helps models that compute with numbers, and makes a tree ask about one category at a "
        "time."
    ),
    "missing_features": (
        "Every model here gets the median for a missing value, so none has to handle them itself. "
        "A model then loses little if it can learn that this one value is special."
    ),
    "correlated_features": (
        "Unlike noise, copies add hardly any new way for rows to differ, and the rating rests on "
        "accuracy alone. They can make weights unreadable while the predictions stay good."
    ),
}


@dataclass(frozen=True, kw_only=True)
class Rated(Measured):
    """A row of the study's table. `name` is the property's, and a missing text is empty."""

    model: str
    title: str
    name: str
    unit: str
    textbook: str
    note: str

    @property
    def disagrees(self) -> bool:
        return bool(self.rating and self.textbook and self.rating != self.textbook)

    @property
    def shown(self) -> str:
        if isnan(self.value):
            return "none"
        if self.unit == "kB":
            return f"{size(self.value)}, ×{self.parts['growth']:.1f}"
        if self.unit == "ms":
            return seconds(self.parts["seconds"])
        return decimals(self.value, 1) + "%" * (self.unit == "%")


def experiment_blocks() -> list[Paragraph]:
    texts = [f"{title_of(name)}. {EXPERIMENTS[name]} {cut_offs(name)}" for name in PROPERTIES]
    return [Paragraph(text) for text in (CLEAN_TABLE, *texts)]


def cut_offs(name: str) -> str:
    rated = PROPERTIES[name]
    unit = rated.unit if len(rated.unit) == 1 else f" {rated.unit}"
    good, bad = ("more", "less") if rated.higher_is_better else ("less", "more")
    return (
        f"Rated + at {number(rated.good)}{unit} or {good}, and − at {number(rated.bad)}{unit} or "
        f"{bad}."
    )


def disagreement_blocks(results: Sequence[Rated]) -> list[Block]:
    blocks: list[Block] = []
    for name, scope in SCOPE.items():
        if differing := [item for item in results if item.name == name and item.disagrees]:
            texts = [f"{scope} {cut_offs(name)}", *map(_explanation, differing)]
            summary = f"{title_of(name)}: {counted(len(differing), 'model')}"
            blocks.append(Details(summary, [Paragraph(text) for text in texts]))
    return [Heading(f"Where the measurement and {AUTHOR} disagree"), *blocks] if blocks else []


def _explanation(result: Rated) -> str:
    evidence = result.note if isnan(result.value) else _evidence(result)
    return (
        f"{result.title}: measured {sign(result.rating)}, {AUTHOR} {sign(result.textbook)}. "
        f"{evidence}{' This is near a cut-off.' * result.borderline}"
    )


def _evidence(result: Rated) -> str:
    parts = result.parts
    part = {name: decimals(value, 1) for name, value in parts.items()}
    if result.name == "explanatory_value":
        return (
            f"A tree of {MIMIC_LEAVES} leaves reproduces {part['rules']}% of its answers and a "
            f"linear formula {part['formula']}%. The model itself gets {part['accuracy']}% of "
            "these rows right."
        )
    if result.name == "concise_representation":
        return (
            f"It takes {size(parts['before'])} after {problems.TRAINING_ROWS} rows and "
            f"{size(parts['after'])} after {LARGER_ROWS:,}"
            + (", so it grows with the rows." if parts["growth"] >= GROWS_WITH_ROWS else ".")
        )
    if result.name == "scoring":
        return (
            f"Its probabilities are {result.shown} percentage points from the true ones on average."
        )
    text = f"Its accuracy goes from {part['before']}% to {part['after']}%"
    unaided = "" if part.get("unaided") == NONE else f"got {part.get('unaided')}% in one try."
    if result.name == "categorical_features":
        as_numbers = unaided and f"With the categories as arbitrary numbers, it {unaided}"
        return sentences(f"{text} with one-hot columns.", as_numbers)
    if result.name == "missing_features":
        return (
            f"{text}, and the best possible classifier loses {part['unavoidable']} points. Given "
            f"the missing values unfilled, it {unaided or 'cannot be fitted.'}"
        )
    if isnan(parts["calibration_before"]):
        return f"{text}."
    return (
        f"{text}, and the error of its probabilities from {part['calibration_before']} to "
        f"{part['calibration_after']} points."
    )


def title_of(name: str) -> str:
    return TITLES.get(name) or name.replace("_", " ").capitalize()


def sign(rating: str | None) -> str:
    return (rating or "").replace("-", "−")


def size(kilobytes: float) -> str:
    value, unit = (kilobytes / 1000, "MB") if kilobytes >= 1000 else (kilobytes, "kB")
    return f"{number(_rough(value))} {unit}"


def _rough(value: float) -> float:
    return float(f"{value:.2g}")
