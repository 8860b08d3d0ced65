"""Turn a saved model into an `Equation`, and prove that the two agree."""

import shlex
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from samefold.arrays import Floats
from samefold.export.equation.equation import Equation
from samefold.export.equation.fields import as_cases, as_rows, fields_of
from samefold.export.equation.formulas import Formula, Name, add, call, minus, times
from samefold.export.equation.terms import number_terms
from samefold.export.predictor import Predictor
from samefold.export.reasons import made_up_rows
from samefold.messages import UserError, quoted
from samefold.models.calibration import RARELY, Calibration
from samefold.models.columnwise import Columnwise
from samefold.models.cox import Cox
from samefold.models.existing_score import ExistingScore
from samefold.models.prediction import FittedClassifier
from samefold.models.weighted_mean import WeightedMean

# Nobody types more, and a sheet's formula holds 8,192 characters.
MOST_FIELDS, MOST_CLASSES = 100, 20
TOLERANCE = 1e-8
# The least number that every spreadsheet takes.
TINY = 3e-308
NOT_ADDITIVE = "is not additive: its score is no sum of one term for each column"
ONLY_DIGESTS = {"codes": "--categorical", "days": "--drop"}


class NoEquation(UserError):
    """Its text follows the model's name."""


class NotAdditive(NoEquation):
    pass


def equation_of(predictor: Predictor) -> Equation:
    model, contents = predictor.classifier, predictor.contents
    predictor.stored("background", "the typical values that a calculator needs")
    _require_linear(model)
    for name in predictor.schema.names("text"):
        raise NoEquation(f"reads the words of {quoted(name)}. {_again_with('--drop', name)}")
    if len(contents["features"]) > MOST_FIELDS or len(model.classes_) > MOST_CLASSES:
        raise NoEquation(
            f"has too many columns or classes: the limits are {MOST_FIELDS} and {MOST_CLASSES}. "
            "A model with `select` keeps fewer columns"
        )
    background, target = made_up_rows(predictor), predictor.schema.target
    fields = fields_of(predictor, background)
    equation = Equation(contents["name"], target, contents["classes"], model.positive_, fields)
    results = _probabilities(equation, model)
    equation.results, equation.divisors = results, _divisors(model)
    _require_agreement(equation, model, as_cases(fields, background))
    return equation


def _again_with(flag: str, column: str) -> str:
    return (
        f"Compare again, and add `{shlex.quote(f'{flag}={column}')}` to the command with your table"
    )


def _require_linear(model: FittedClassifier) -> None:
    estimator = model.pipeline_["model"]
    if isinstance(estimator, WeightedMean):
        for member in estimator.members_:
            _require_linear(member)
    elif isinstance(estimator, ExistingScore):
        if estimator.classes > 2 or len(estimator.speaks_for) > 1:
            raise NotAdditive(
                "is an existing score of several columns or classes, which has no equation here"
            )
    elif not hasattr(estimator[-1] if isinstance(estimator, Pipeline) else estimator, "coef_"):
        raise NotAdditive(NOT_ADDITIVE)
    elif not isinstance(model.pipeline_["prepare"], Columnwise):
        raise NotAdditive("prepares the columns itself, in a way that samefold cannot write out")
    elif not hasattr(model, "predict_proba"):
        raise NotAdditive("gives no probabilities")


def _probabilities(equation: Equation, model: FittedClassifier) -> list[Name]:
    estimator = model.pipeline_["model"]
    are_probabilities = hasattr(estimator, "predict_proba")
    scores: Sequence[Formula]
    if isinstance(estimator, WeightedMean):
        members = [_probabilities(equation, member) for member in estimator.members_]
        weights = (estimator.weights_ / estimator.weights_.sum()).tolist()
        means = [add(*map(times, weights, own)) for own in zip(*members, strict=True)]
        scores = _by_class(equation, "p", means, "the members' mean probability of")
    elif isinstance(estimator, ExistingScore):
        scores = _of_a_score(equation, estimator)
    elif isinstance(estimator, Cox):
        [score] = _scores(equation, model)
        survival = call("exp", times(-1, call("exp", score)))
        scores = _of_two(equation, minus(1, survival), estimator.event_)
    elif len(sums := _scores(equation, model)) == 1:
        scores = _softmax(equation, [0, *sums]) if are_probabilities else [times(-1, *sums), *sums]
    else:
        scores = _softmax(equation, sums) if are_probabilities else sums
    if model.calibration_:
        scores = _calibrated(equation, scores, are_probabilities, model.calibration_)
    return [each for each in scores if isinstance(each, Name)]


def _scores(equation: Equation, model: FittedClassifier) -> list[Name]:
    """One for two classes, and else one for each."""
    prepare, fields = model.pipeline_["prepare"], equation.fields
    typical = np.array([[field.typical for field in fields]])
    weights, constants = _coefficients(
        model.pipeline_["model"], max(x.stop for x in prepare.output_indices_.values())
    )
    if weights.shape[1] not in (1, len(equation.classes)):
        raise NotAdditive(NOT_ADDITIVE)

    def scores_of(cases: Floats) -> Floats:
        return np.asarray(model.preprocess(as_rows(fields, cases))[0] @ weights + constants)

    terms: list[tuple[str, list[Formula]]] = []
    for part, steps, columns, _ in prepare.parts:
        if part in ONLY_DIGESTS:
            raise NoEquation(
                f"takes the values of {quoted(columns[0])} as codes, and keeps no list of them. "
                + _again_with(ONLY_DIGESTS[part], columns[0])
            )
        if part in ("numeric", "date"):
            terms += number_terms(equation, steps, columns, weights[prepare.output_indices_[part]])
            continue
        for at, field in ((at, x) for at, x in enumerate(fields) if x.name in columns):
            cases = typical.repeat(len(field.choices), axis=0)
            cases[:, at] = range(len(cases))
            scores = scores_of(cases)
            lists = [
                equation.numbers("C", own, field)
                for own in (scores - scores[int(field.typical)]).T.tolist()
            ]
            terms.append(
                (quoted(field.name), [call("pick", Name("field", at), own) for own in lists])
            )
    sums = []
    for code, at_typical in enumerate(scores_of(typical)[0].tolist()):
        whose = f" for {quoted(equation.classes[code])}" * (weights.shape[1] > 1)
        own = [
            equation.step("t", formulas[code], f"the term of {words}{whose}")
            for words, formulas in terms
        ]
        values = equation.values(typical[0].tolist())
        constant = at_typical - sum(values[name.place] for name in own)
        sums.append(equation.step("S", add(constant, *own), f"the score{whose}"))
    return sums


def _coefficients(estimator: Any, width: int) -> tuple[Floats, Floats]:
    """A column for each score. A pipeline's are read from its answers, with its scaling in them."""
    if not isinstance(estimator, Pipeline):
        return np.atleast_2d(estimator.coef_).T, np.atleast_1d(estimator.intercept_)
    scores = estimator.decision_function(np.eye(width + 1, width, -1)).reshape(width + 1, -1)
    return scores[1:] - scores[0], scores[0]


def _of_a_score(equation: Equation, score: ExistingScore) -> list[Name]:
    field, code = Name("field", 0), int(score.speaks_for[0] ^ score.is_reversed_)
    risk: Formula = field
    if not score.as_probabilities:
        slope, intercept = score.line()
        risk = _logistic(add(intercept, times(slope, field)))
    return _of_two(equation, call("known", risk, score.shares_[code].item(), field), code)


def _calibrated(
    equation: Equation, scores: Sequence[Formula], are_probabilities: bool, calibration: Calibration
) -> list[Name]:
    """As `models.calibration.calibrated`."""
    if (slopes := calibration["slopes"]) is not None:
        logits = []
        for score, intercept in zip(scores, calibration["intercepts"].tolist(), strict=True):
            surprise = call("ln", minus(1, call("ln", call("max", score, TINY))))
            evidence = (
                [call("ln", add(score, RARELY)), score, surprise] if are_probabilities else [score]
            )
            signed = (slopes * [1, 1, -1][: len(slopes)]).tolist()
            logits.append(add(intercept, *map(times, signed, evidence)))
        scores = _softmax(equation, _by_class(equation, "L", logits, "the calibrated score for"))
    floors = calibration["floor"].tolist()
    lifts = [
        call("/", call("max", minus(*pair), 0), 2) for pair in zip(floors, scores, strict=True)
    ]
    lifted = _by_class(equation, "a", lifts, "what is added to a very low probability of")
    total = add(1, *lifted)
    shares = [call("/", add(*pair), total) for pair in zip(scores, lifted, strict=True)]
    return _by_class(equation, "p", shares, "the adjusted probability of")


def _logistic(score: Formula) -> Formula:
    return call("/", 1, add(1, call("exp", times(-1, score))))


def _softmax(equation: Equation, scores: Sequence[Formula]) -> list[Name]:
    if len(scores) == 2:
        return _of_two(equation, _logistic(minus(scores[1], scores[0])), 1)
    top = equation.step("m", call("max", *scores), "the highest score")
    powers = [call("exp", minus(score, top)) for score in scores]
    total = equation.step("T", add(*powers), "the sum over the classes")
    return _by_class(
        equation, "p", [call("/", each, total) for each in powers], "the probability of"
    )


def _of_two(equation: Equation, probability: Formula, code: int) -> list[Name]:
    own = equation.step("p", probability, f"the probability of {quoted(equation.classes[code])}")
    other = equation.step(
        "p", minus(1, own), f"the probability of {quoted(equation.classes[1 - code])}"
    )
    return [other, own] if code else [own, other]


def _by_class(
    equation: Equation, letter: str, formulas: Sequence[Formula], words: str
) -> list[Name]:
    named = zip(formulas, equation.classes, strict=True)
    return [equation.step(letter, formula, f"{words} {quoted(label)}") for formula, label in named]


def _divisors(model: FittedClassifier) -> list[float]:
    if (threshold := model.threshold_) is not None:
        own = [threshold if code == model.positive_ else 1 - threshold for code in (0, 1)]
        return [max(each, 1e-12) for each in own]
    if model.priors_ is not None:
        return list(np.where(model.priors_, model.priors_, 1).tolist())
    # With such a calibration a row keeps the estimator's label, which need not be the likeliest.
    is_own = model.calibration_ and model.calibration_.get("keeps_labels")
    return [] if is_own else [1.0] * len(model.classes_)


def _require_agreement(equation: Equation, model: FittedClassifier, cases: Floats) -> None:
    """A user's estimator may have coefficients, and yet compute something else with them."""
    with_gaps = cases.copy()
    for at, field in enumerate(equation.fields):
        with_gaps[at % 3 :: 3, at] = len(field.choices) - 2 if field.choices else np.nan
    cases = np.vstack([cases, with_gaps])
    own = [equation.probabilities(case) for case in cases.tolist()]
    if not np.allclose(own, model.predict_proba(as_rows(equation.fields, cases)), 0, TOLERANCE):
        raise NotAdditive(
            "does not turn a sum of terms into probabilities in a way that samefold knows"
        )
