"""The text at the top of a model's page: a link to the report, and the scores of all its folds."""

import re
from math import isfinite

from samefold.evaluation.results import ModelResult
from samefold.tracking import views
from samefold.tracking.experiment import LONGEST_TAG, PARENT, Experiment
from samefold.tracking.store import StoredRun

DESCRIPTION = "mlflow.note.content"
OURS = re.compile(r"\[Open the report\]\(\S*\)( · \[[\w ]+\]\(\S*\))*\n*(\|.*\|\n?)*")


def describe(
    experiment: Experiment, run: StoredRun, model: ModelResult, metric: str, report: str
) -> None:
    """A description that the user wrote, or added to, stays."""
    if (written := run.tags.get(DESCRIPTION)) and not OURS.fullmatch(written):
        return
    its_folds = views.ranked_by(metric, f"tags.`{PARENT}` = '{run.id}'")
    links = {
        "Open the report": report,
        "Its folds as runs": views.address(experiment.id, query=its_folds),
        "Leaderboard": views.address_of_view(experiment.id, views.LATEST_VIEW),
    }
    text = " · ".join(f"[{words}]({address})" for words, address in links.items())
    whole = f"{text}\n\n{_table_of_folds(model, metric)}"
    experiment.tag_run(run, {DESCRIPTION: whole if len(whole) <= LONGEST_TAG else text})


def _table_of_folds(model: ModelResult, metric: str) -> str:
    """It holds none of the user's text, which Markdown would interpret."""
    columns = {"fold": [str(fit.fold) + " failed" * bool(fit.failure) for fit in model.fits]}
    if any(fit.repeat != model.fits[0].repeat for fit in model.fits):
        columns = {"repeat": [str(fit.repeat) for fit in model.fits]} | columns
    for name in views.shown_metrics(metric):
        if any(map(isfinite, values := model.by_fold.get(name, []))):
            columns[name] = [f"{value:.3f}" if isfinite(value) else "–" for value in values]
    rows = [list(columns), ["---"] * len(columns), *zip(*columns.values(), strict=True)]
    return "\n".join(f"|{'|'.join(row)}|" for row in rows)
