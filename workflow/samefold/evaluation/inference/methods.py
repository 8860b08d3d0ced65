"""Name the statistics that a comparison used, for a paper's methods paragraph."""

from samefold.datasets.splits import GIVEN_FOLDS, Folds
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.inference.design import (
    is_cross_validated,
    memorised_weight,
)
from samefold.evaluation.inference.selection import DRAWS


def describe_methods(
    folds: Folds, metric: str, margin: float, models: int, has_ensemble: bool = False
) -> str:
    units = "rows" if folds.groups is None else "groups"
    text = (
        f"95% intervals are Wilson-type score intervals, with the variance estimated across test "
        f"{units} by the delta method (Bayle et al., 2020)"
    )
    if len(folds) > 1 and folds.method in GIVEN_FOLDS:
        text += ", or across the folds where that was larger"
    memorised = (
        f"{memorised_weight(folds.groups is not None):g} (an empirical weight) times the squared "
        "share of the test error that was absent in training (for a difference, the larger of "
        "the two plus half their product)"
    )
    if is_cross_validated(folds):
        text += (
            ". For the dependence between folds the variance was multiplied by a factor "
            "estimated for each model and each difference: one, plus the jackknife share of a "
            f"row's variance that was due to the training set, plus {memorised}. The jackknife "
            "share raised the factor to 2 at most, and did so where the folds shared too few "
            "training rows to estimate it"
        )
    elif models > 1:
        text += f". The variance of a difference was multiplied by one plus {memorised}"
    if models < 2:
        return f"{text}."
    return (
        f"{text}. Each model was compared with the best on {METRICS[metric].title} by a two-sided "
        f"t-test with this variance, paired on the test {units}, at the 5% level. P-values were "
        "adjusted as multiple comparisons with the best (Hsu, 1984) by Hunter's (1976) bound, and "
        "those of the comparisons with the baseline by Holm's method. The "
        f"probabilities of a difference beyond {margin:g} come from the same t distribution "
        "(Benavoli et al., 2017). The best score was corrected for selection by bootstrap bias "
        f"correction (Tsamardinos et al., 2018; {DRAWS:,} draws of {units}, metric linearised)"
        + ", but not the ensemble's, which was not selected for its rank" * has_ensemble
        + ". The interval of the score to expect covers the corrected and the uncorrected one"
        + ", with an allowance for the refit on all rows" * is_cross_validated(folds)
        + "."
    )
