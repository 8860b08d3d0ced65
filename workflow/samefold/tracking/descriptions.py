"""The text at the top of a model's page: a link to the report, and the scores of all its folds."""

import re
from math import isfinite, nan

from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.results import ModelResult
from samefold.tracking import views
from samefold.tracking.experiment import LONGEST_TAG, PARENT, Experiment, StoredRun

DESCRIPTION = "mlflow.note.content"
OURS = re.compile(
    r"\[Open the report\]\(\S*\)( · \[[\w ]+\]\(\S*\))*"
    r"(\n\nEach fold's [\w -]+:( ·| failed| none| -?[\d.]+)+"
    r"|\n\nIt (left the race|was stopped) .*\d\.)?"
)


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
    whole = f"{text}\n\n{_scores_of_folds(model, metric)}"
    experiment.tag_run(run, {DESCRIPTION: whole if len(whole) <= LONGEST_TAG else text})


def _scores_of_folds(model: ModelResult, metric: str) -> str:
    """Not a table, of which MLflow shows two rows. Nor the user's text, as this is Markdown."""
    if model.exit:
        return f"It {model.exit}."
    # A fold of one row has no AUC.
    name = metric if any(map(isfinite, model.by_fold.get(metric, []))) else "accuracy"
    values = model.by_fold.get(name) or [nan] * len(model.fits)
    cells = [
        "failed" if fit.failure else f"{value:.3f}" if isfinite(value) else "none"
        for fit, value in zip(model.fits, values, strict=True)
    ]
    return f"Each fold's {METRICS[name].title}: {' · '.join(cells)}"
