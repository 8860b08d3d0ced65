"""What the page and the workbook both say."""

from dataclasses import dataclass

from samefold.drawing.numbers import score, sentences, span
from samefold.evaluation.levels import as_written
from samefold.export.equation.equation import Equation, Field
from samefold.export.predictor import Predictor
from samefold.messages import counted, quoted

MISSING = "Counted as a missing value."
FAR = "Far outside the training range. Check its unit."
INVALID = {
    "number": "Type a number, or leave it empty.",
    "category": "Choose from the list.",
    **dict.fromkeys(("date", "datetime"), "Type a date, or leave it empty."),
    "time": "Type a time, or leave it empty.",
}
NO_RESULT = "Correct the marked entries to see a result."


@dataclass(frozen=True)
class Wording:
    title: str
    about: str
    rule: str
    reasons: str
    risk: str
    """What a reason raises or lowers."""


def wording_of(equation: Equation, predictor: Predictor) -> Wording:
    contents, outcome, positive = predictor.contents, predictor.schema.outcome, equation.positive
    subject, rule = f"The class of {quoted(equation.target)}", "It is the likeliest class."
    if positive is not None:
        event = f"{quoted(equation.target)} = {quoted(equation.classes[positive])}"
        subject = f"Risk of {outcome.in_words(equation.target) if outcome else event}"
    if positive is not None and equation.divisors:
        cut = equation.divisors[positive] / sum(equation.divisors)
        label = quoted(equation.classes[positive])
        rule = f"A case is classified as {label} if its risk is at least {100 * cut:.3g}%."
    elif len(set(equation.divisors)) > 1:
        rule = "It is the class whose probability is the most times its share of the training rows."
    auc, rows = contents["scores"].get("auc"), sum(contents["development"]["counts"])
    rows += (contents["development"]["weighing"] or {}).get("censored", 0)
    about = sentences(
        f"The model {quoted(equation.name)} was fitted on {counted(rows, 'row')} of "
        f"{quoted(contents['dataset'])}.",
        auc
        and f"On test rows its AUC was {score(auc[0])} (95% interval {span(*auc[1:])}), where 0.5 "
        "is guessing and 1 is perfect.",
        "It holds only for cases like those rows.",
    )
    risk = "the probability of that class" if positive is None else "the risk"
    reasons = sentences(
        f"A reason compares {risk} with that of the same case with the typical value in that one "
        "entry. Points are percentage points. The reasons need not add up, and show no causes.",
        any(not field.has_reason for field in equation.fields)
        and "Dates count, but get no reason.",
        any(field.choices for field in equation.fields)
        and "'(other)' stands for a category that the model has not met.",
    )
    return Wording(subject, about, rule * bool(equation.divisors), reasons, risk)


def hint(field: Field) -> str:
    typical = field.choices[int(field.typical)] if field.choices else as_written(field.typical)
    return "; ".join(filter(None, [field.unit, f"typical: {typical}" * field.has_reason]))
