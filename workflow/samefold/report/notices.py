"""What could make the answer wrong: failed checks, and models that did not finish."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from samefold.config import Config
from samefold.drawing.numbers import capitalised
from samefold.evaluation.results import DatasetResult, titles_of
from samefold.messages import counted, listing
from samefold.models.row_weights import RESAMPLED
from samefold.report import advice

# These make every score too good, so they come first.
GRAVEST = (
    *("target_leak", "follow_up", "ungrouped", "duplicates", "later_rows", "new_accounts"),
    *("external_overlap", "missing_class", "failures", "no_signal"),
    *("external_reading", "external_missing_class"),
    *("operating_point", "external_operating_point"),
)
TITLES = {
    "identifier": "Row identifiers",
    "ungrouped": "Rows that belong together",
    "target_leak": "Leak of the outcome",
    "follow_up": "Follow-up time",
    "later_rows": "Worse on later rows",
    "new_accounts": "Worse for new users",
    "missing_class": "Rows without a class",
    "imbalance": "Unequal classes",
    "no_signal": "No better than guessing",
    "overfit": "Overfitting",
    "convergence": "Unfinished training",
    "sample_weight": "Uneven weights",
    "censoring": "Censoring depends on the risk",
    "external_censoring": "Censoring depends on the risk",
    "failures": "Failed fits",
    "skipped": "Skipped model",
    "training": "How a model was trained",
    "external_overlap": "Rows in both tables",
    "external_reading": "Values unlike those of training",
    "external_missing_class": "Rows without a class",
    "external_shift": "Columns that differ in a cohort",
}


def title_of(check: str) -> str:
    """What the check looks for."""
    return TITLES.get(check, capitalised(check.replace("_", " ")))


@dataclass(frozen=True)
class Notice:
    dataset: str
    check: str
    message: str

    @property
    def part(self) -> str:
        """The name of the part that has its numbers, if there is such a part."""
        own = {"overfit": "ranking", "operating_point": "operating-point", "censoring": "follow-up"}
        return own.get(self.check, self.check.partition("_")[0])

    @property
    def title(self) -> str:
        return title_of(self.check)


def notices(results: Sequence[DatasetResult], config: Config, in_python: bool) -> list[Notice]:
    titles, retry = titles_of(config.models), advice.retry(in_python)
    named = {spec.name: config.final_model_of(spec) for spec in config.datasets}
    finals = {x.summary.name: x.final_model(named.get(x.summary.name)) for x in results}
    found = [
        Notice(result.summary.name, check, message)
        for result in results
        for check, message in _problems(result, finals[result.summary.name], titles, retry)
    ]
    order = {check: place for place, check in enumerate(GRAVEST)}
    return sorted(found, key=lambda notice: order.get(notice.check, len(order)))


def _problems(
    result: DatasetResult, final: str | None, titles: Mapping[str, str], retry: str
) -> Iterator[tuple[str, str]]:
    for check in result.checks:
        if check.status == "warning":
            yield check.check, check.message
    noted: dict[str, list[str]] = {}
    for model in result.models:
        title = titles[model.name]
        for note in dict.fromkeys(note for fit in model.fits for note in fit.notes):
            # Every weighted run has some such model. The methods name them all.
            if note != RESAMPLED or model.name == final:
                noted.setdefault(note, []).append(title)
        if not model.failures:
            continue
        first = model.failures[0]
        reason = f"{first.failure}".rstrip(".")
        if first.is_skipped:
            yield "skipped", f"{title} is not ranked. {reason}."
        else:
            share = f"{len(model.failures)} of {counted(len(model.fits), 'fold')}"
            yield "failures", f"{title} failed in {share} and is not ranked. {reason}. {retry}"
    for note, models in noted.items():
        yield "training", f"{listing(models)}: {note}"
