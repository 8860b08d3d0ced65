"""The models that a study must not leave out."""

from collections.abc import Sequence

from samefold.evaluation.inference.verdict import Verdict
from samefold.evaluation.results import DatasetResult
from samefold.studies.panel_settings import PanelSettings


def final_models(
    settings: PanelSettings, results: Sequence[DatasetResult]
) -> dict[str | None, str | None]:
    """By data set."""
    named = settings.final_models
    return {item.summary.name: item.final_model(named[item.summary.name]) for item in results}


def leaders(verdict: Verdict | None, final: str | None) -> dict[str, str]:
    """The final model, the recommended one and the best, each with the words for its roles."""
    if verdict is None:
        return {}
    roles = {"final": final, "recommended": verdict.recommended, "best": verdict.best}
    if final == verdict.recommended:  # As usual, so one word will do.
        del roles["final"]
    return {
        name: " and ".join(role for role in roles if roles[role] == name)
        for name in filter(None, roles.values())
    }
