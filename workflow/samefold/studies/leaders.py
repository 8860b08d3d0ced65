"""The models that a study must not leave out."""

from samefold.evaluation.inference.verdict import Verdict


def leaders(verdict: Verdict | None) -> dict[str, str]:
    """The recommended model and then the best, each with the words for its role."""
    if verdict is None:
        return {}
    if verdict.recommended and verdict.recommended == verdict.best:
        return {verdict.recommended: "recommended and best"}
    roles = (verdict.recommended, "recommended"), (verdict.best, "best")
    return {name: role for name, role in roles if name}
