"""Strengths and weaknesses as rated in S. Herbold's lecture: opinions, not measurements."""

from dataclasses import dataclass
from itertools import zip_longest

from samefold.studies.strengths.properties import PROPERTIES

CREDIT = 'S. Herbold, lecture "Classification", University of Göttingen'
AUTHOR = "Herbold"
RATED_IN_LECTURE = list(PROPERTIES)[:6]


@dataclass(frozen=True)
class Family:
    title: str
    approach: str
    ratings: str = ""
    """One of +, 0 and - per property. Empty for the families that the lecture does not rate."""

    @property
    def by_property(self) -> dict[str, str | None]:
        return dict(zip_longest(RATED_IN_LECTURE, self.ratings))


FAMILIES = {
    "neighbours": Family("k-nearest neighbours", "instance based", "0---+-"),
    "tree": Family("Decision tree", "rules, information theory", "++++0+"),
    "forest": Family("Random forest", "randomised ensemble", "-0++0+"),
    "logistic": Family("Logistic regression", "regression", "+++0-0"),
    "bayes": Family("Naive Bayes", "conditional probability", "00++--"),
    "svm": Family("SVM", "maximum margin, kernels", "-0-0--"),
    "network": Family("Neural network", "complex regression", "-0+0-+"),
    "bagging": Family("Bagging", "ensemble of resampled fits"),
    "boosting": Family("Boosting", "ensemble that corrects its own errors"),
}
