"""The field's terms in plain words. A page links a term where each section first uses it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from samefold.drawing.numbers import capitalised


@dataclass(frozen=True)
class Term:
    name: str
    pattern: str
    """How a sentence or a table's header may write it, in any letter case."""
    meaning: str

    @property
    def anchor(self) -> str:
        return "term-" + "-".join(re.findall(r"[a-z0-9]+", self.name.partition(" (")[0].lower()))


TERMS = (
    Term(
        "95% interval",
        "95% intervals?",
        "A confidence interval: the range of true values that fit the data. Of many such ranges, "
        "about 95 in 100 hold the true value. Fewer rows make it wider.",
    ),
    Term("Accuracy", "accuracy", "The share of rows that get the right class."),
    Term(
        "AUC",
        "AUC",
        "The area under the ROC curve: the chance that the model scores a random row of a class "
        "higher than a random row of another. 0.5 is guessing, and 1 is perfect.",
    ),
    Term(
        "Average precision",
        "average precision",
        "The area under the curve of PPV against sensitivity. Guessing gives the share of "
        "positive rows, and 1 is perfect.",
    ),
    Term(
        "Balanced accuracy",
        "balanced accuracy",
        "The mean of the classes' sensitivities. Unlike accuracy, it gives a rare class as much "
        "weight as a common one.",
    ),
    Term(
        "Baseline",
        "baseline",
        "A model that ignores the features and always predicts the most frequent class. A useful "
        "model must beat it.",
    ),
    Term(
        "Brier score",
        "Brier score",
        "The mean squared error of the predicted probabilities. Lower is better, and 0 is perfect.",
    ),
    Term(
        "Calibration",
        "calibrat(?:ion|ed)",
        "How well the probabilities match what happens: of the rows that get 20%, about 20% should "
        "have the outcome. To calibrate a model is to correct its probabilities towards that.",
    ),
    Term(
        "Calibration intercept",
        r"calibration intercept|intercept(?= \(ideal)",
        "Whether the probabilities are right on average. 0 is ideal. Below 0 they are too high, "
        "and above 0 too low.",
    ),
    Term(
        "Calibration slope",
        "calibration slope|slope",
        "Whether the probabilities are too extreme. 1 is ideal. Below 1, high risks are too high "
        "and low risks too low. Above 1, they lie too close to the average.",
    ),
    Term(
        "Censored",
        "censor(?:ed|ing)",
        "A row whose follow-up ended early without the event, so that its outcome is unknown.",
    ),
    Term(
        "Confusion matrix",
        "confusion matrix",
        "A table that counts the rows by their actual and their predicted class.",
    ),
    Term(
        "Cross-validation",
        "cross-validat(?:ion|ed)|folds?",
        "The rows are split into parts, called folds. Each fold in turn is the test set of a "
        "model that is trained on the others, so no model is scored on rows that it has seen.",
    ),
    Term(
        "Decision surface",
        "decision surfaces?",
        "A map of the class that a model predicts for every pair of values of two features.",
    ),
    Term("Ensemble", "ensemble", "A model that averages the probabilities of several others."),
    Term(
        "External validation",
        "external validation|cohorts?",
        "A test on a cohort: a table from another place or time, which no model was trained on.",
    ),
    Term(
        "F1",
        "F1",
        "The harmonic mean of sensitivity and PPV, from 0 to 1. It is high only if both are.",
    ),
    Term("Feature", "features?", "A column that the models predict from, also called a predictor."),
    Term("Horizon", "horizon", "The time by which the event is predicted, such as five years."),
    Term(
        "Leak",
        "leaks?",
        "A feature that gives the outcome away, and would not be known when a prediction is "
        "needed. It makes every score too good.",
    ),
    Term(
        "Log loss",
        "log loss",
        "The error of the predicted probabilities, which punishes confident mistakes most. Lower "
        "is better, and 0 is perfect.",
    ),
    Term(
        "MCC",
        "MCC",
        "The correlation between the predicted and the actual class, after Matthews. 0 is "
        "guessing, and 1 is perfect.",
    ),
    Term(
        "Net benefit",
        "net benefit",
        "What acting on a model gains: the true positives, less a penalty for each false positive.",
    ),
    Term(
        "NPV (negative predictive value)",
        "NPV|negative predictive value",
        "The share of the rows that the model calls negative which really are.",
    ),
    Term(
        "Odds",
        "odds",
        "The probability that something happens, divided by the probability that it does not. A "
        "risk of 20% is odds of 20 to 80, or 0.25.",
    ),
    Term(
        "Odds ratio",
        "odds ratios?",
        "The factor by which the odds change with a feature. 2 doubles them, 0.5 halves them, and "
        "1 is no effect.",
    ),
    Term(
        "One-hot encoding",
        "one-hot",
        "Each category becomes a column of its own, with 1 in its rows and 0 in the others.",
    ),
    Term(
        "Operating point",
        "operating point",
        "The threshold at which a model is used, with the sensitivity and specificity that it "
        "gives.",
    ),
    Term(
        "Overfitting",
        "overfit(?:s|ting)?",
        "A model learns the noise in its training rows, and so does worse on new rows.",
    ),
    Term(
        "p-value",
        "p-values?",
        "The probability of so large a difference if there were truly none. Below 0.05, the "
        "difference is called significant, and the report says that it is shown.",
    ),
    Term(
        "Penalty",
        "(?:un)?penalised",
        "A penalised regression shrinks its effects towards none, which often predicts better. An "
        "unpenalised one does not, and so has the usual intervals.",
    ),
    Term(
        "Per SD",
        "per SD",
        "For a rise of one standard deviation (SD), the typical distance of a value from its "
        "column's mean. It makes features in different units comparable.",
    ),
    Term(
        "Positive class",
        "positive class",
        "The class to be detected, such as a disease. The other class is the negative one.",
    ),
    Term(
        "PPV (positive predictive value)",
        "PPV|positive predictive value",
        "The share of the rows that the model calls positive which really are. It is also called "
        "precision.",
    ),
    Term("Prevalence", "prevalence", "The share of rows that belong to a class."),
    Term(
        "ROC curve",
        "ROC curves?",
        "Sensitivity against the false positive rate, as the threshold runs from high to low.",
    ),
    Term(
        "Score to expect",
        "to expect",
        "How well a model should do on new rows like these. The best of many scores is "
        "partly chance, so it is corrected for that selection bias.",
    ),
    Term(
        "Sensitivity",
        "sensitivity",
        "The share of the positive rows that the model finds. It is also called recall, or the "
        "true positive rate.",
    ),
    Term(
        "SMD (standardised mean difference)",
        "SMD",
        "The difference between two means, in standard deviations. Below 0.1 is usually "
        "negligible.",
    ),
    Term(
        "Specificity",
        "specificity",
        "The share of the negative rows that the model calls negative.",
    ),
    Term(
        "Threshold",
        "thresholds?",
        "The probability from which a row is called positive. A lower one finds more positive "
        "rows, and raises more false alarms.",
    ),
    Term(
        "Tie",
        "tied|ties(?= with)",
        "The data cannot show which of two models is better. They may still differ.",
    ),
    Term(
        "Tuning",
        "tun(?:ing|ed)",
        "Trying several values of a model's settings (hyperparameters) on the training rows, and "
        "keeping the best.",
    ),
    Term(
        "Underfitting",
        "underfit(?:s|ting)?",
        "A model is too simple for the pattern, and so does poorly even on its training rows.",
    ),
)
# Of two terms that start at one place, as "odds" and "odds ratio" do, the longer one wins.
_TRIED = sorted(TERMS, key=lambda term: -len(term.name))
_ANY = re.compile(
    rf"(?<![\w-])(?:{'|'.join(f'({term.pattern})' for term in _TRIED)})(?![\w-])", re.IGNORECASE
)


def meaning_of(name: str) -> str:
    """As a line of plain text. Empty if there is no such term."""
    found = _ANY.fullmatch(name)
    text = _term(found).meaning if found else ""
    return text and f"{capitalised(name)} is {text[0].lower()}{text[1:]}"


class Glossary:
    """The links of one page, and the terms that they lead to."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        """A word inside one of the user's `names` is no term. They are given escaped."""
        own = sorted({name for name in names if _ANY.search(name)}, key=len, reverse=True)
        self._names = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, own)) or '(?!)'})(?!\w)")
        self._used: set[Term] = set()
        self._linked = set(TERMS)  # A page without sections, as in a notebook, has no glossary.

    @property
    def terms(self) -> list[Term]:
        return [term for term in TERMS if term in self._used]

    def start_section(self) -> str:
        self._linked = set()
        return ""

    def link(self, escaped: str) -> str:
        pieces = enumerate(self._names.split(escaped))
        return "".join(text if at % 2 else _ANY.sub(self._link, text) for at, text in pieces)

    def _link(self, found: re.Match[str]) -> str:
        if (term := _term(found)) in self._linked:
            return found[0]
        self._linked.add(term)
        self._used.add(term)
        return f'<a class="term" href="#{term.anchor}">{found[0]}</a>'


def _term(found: re.Match[str]) -> Term:
    return _TRIED[(found.lastindex or 0) - 1]
