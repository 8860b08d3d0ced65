"""The models that a study must not leave out."""

from samefold.evaluation.inference.verdict import Verdict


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
