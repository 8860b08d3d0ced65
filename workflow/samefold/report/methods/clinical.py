"""The supplement's sentences on calibration, net benefit and subgroups."""

from samefold.drawing.numbers import sentences
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.levels import MISSING, MOST_CODES, OTHER, UP_TO
from samefold.evaluation.recalibration import LEAST_PROBABILITY
from samefold.evaluation.results import DatasetResult
from samefold.evaluation.subgroups import LEAST_PER_CLASS
from samefold.messages import listing, quoted


def methods_sentences(result: DatasetResult) -> list[str]:
    """Only those that apply."""
    return list(filter(None, [_calibration(result), _net_benefit(result), _subgroups(result)]))


def _calibration(result: DatasetResult) -> str:
    found = [item for model in result.models for item in model.calibration]
    subject = " of each class against the rest" * (result.summary.positive is None)
    return sentences(
        bool(found)
        and f"Calibration{subject} was measured on the pooled test predictions by the ratio of "
        "observed to expected, the calibration intercept and the calibration slope (Van Calster "
        f"et al., 2019), with probabilities kept {LEAST_PROBABILITY:g} from 0 and 1.",
        any(item.curve for item in found)
        and "The calibration curve is a logistic regression on a restricted cubic spline of the "
        "log odds.",
    )


def _net_benefit(result: DatasetResult) -> str:
    clustered = ", clustered by group" * bool(result.summary.groups)
    return any(model.decision_curve for model in result.models) * (
        "Net benefit was compared with treating all and none (Vickers and Elkin, 2006). Both kinds "
        f"of curve have pointwise 95% bands from the sandwich variance{clustered}, and net "
        "benefit's were cut off where the prevalence's interval makes a value impossible."
    )


def _subgroups(result: DatasetResult) -> str:
    subgroups = [subgroup for model in result.models for subgroup in model.subgroups]
    columns = dict.fromkeys(quoted(subgroup.column) for subgroup in subgroups)
    tested = dict.fromkeys(METRICS[name].title for item in subgroups for name in item.gaps)
    unit = "groups" if result.summary.groups else "rows"
    return sentences(
        bool(columns)
        and f"The test predictions were also scored in the subgroups of {listing(columns)}.",
        any(subgroup.level.startswith(UP_TO) for subgroup in subgroups)
        and f"A column of numbers with more than {MOST_CODES} values was cut at its rounded "
        "quartiles, unless they were codes.",
        any(subgroup.column in result.summary.names("date") for subgroup in subgroups)
        and f"A column of dates with more than {MOST_CODES} values was cut at its quartiles.",
        any(subgroup.level == MISSING for subgroup in subgroups)
        and "Missing values formed a subgroup.",
        any(subgroup.level == OTHER for subgroup in subgroups)
        and f"The rarest categories shared the subgroup {OTHER}.",
        bool(tested)
        and f"Each subgroup with at least {LEAST_PER_CLASS} {unit} of each class was tested "
        f"against the weighted mean of the others in {listing(tested)}, with Holm's correction.",
    )
