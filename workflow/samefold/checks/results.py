"""The checks that need the models' results."""

from samefold.checks.findings import Finding, Judged
from samefold.evaluation.catalogue import METRICS
from samefold.messages import counted, listing

# A forest scores 1 on its training rows by design, so a small gap means nothing.
LARGE_GAP = 0.15
MOST_NAMED = 5


def check_signal(judged: Judged) -> list[Finding]:
    verdict = judged.result.verdict
    learners = [standing for standing in verdict.standings if not standing.is_baseline]
    if not learners:
        return [("skipped", None, "No model but the baseline has a score.")]
    scores = [learners[0], *(standing for standing in verdict.standings if standing.is_baseline)]
    evidence = listing(f"{standing.value:.3f} for {standing.title}" for standing in scores)
    evidence = f"{METRICS[verdict.metric].title} is {evidence}"
    if verdict.beats_baseline:
        return [("passed", None, f"The baseline is beaten: {evidence}.")]
    message = (
        f"No model is shown to beat the baseline, which ignores the features: {evidence}, and "
        "chance can explain that. Check `target`, `features` and `drop`, or collect more rows."
    )
    return [("warning", None, message)]


def check_overfit(judged: Judged) -> list[Finding]:
    result, titles = judged.result, judged.titles
    pairs = [
        (
            titles[model.name],
            model.value("train_balanced_accuracy"),
            model.value("balanced_accuracy"),
        )
        for model in result.models
        # An ensemble has nothing to constrain but its members.
        if model.is_complete and not any(fit.weights for fit in model.fits)
    ]
    if not pairs:
        return [("skipped", None, "No model finished.")]
    large = [pair for pair in pairs if pair[1] - pair[2] > LARGE_GAP]
    if not large:
        message = f"No balanced accuracy drops by more than {LARGE_GAP} from training to test rows."
        return [("passed", None, message)]
    # Among many models some forest nearly always drops, and changes no answer.
    names = result.verdict.strongest, judged.final and judged.final.name
    deciding = {titles[name] for name in names if name}
    is_harmless = deciding and deciding.isdisjoint(title for title, *_ in large)
    large.sort(key=lambda pair: (pair[0] not in deciding, pair[2] - pair[1]))
    drops = listing(
        (f"{title} ({train:.2f} to {test:.2f})" for title, train, test in large), MOST_NAMED
    )
    if is_harmless:
        message = (
            f"Balanced accuracy drops sharply for {drops}, but the recommendation does not depend "
            "on that."
        )
        return [("passed", None, message)]
    untuned = {titles[name] for name in judged.tunable}
    advice = "stricter `params`"
    if tunable := [title for title, *_ in large[:MOST_NAMED] if title in untuned]:
        advice = f"`tune: true` on {listing(tunable)}, or {advice}"
    message = (
        f"Balanced accuracy drops sharply from training to test rows for {drops}. The test scores "
        f"still hold, but a more constrained model may do better: try {advice}."
    )
    return [("warning", None, message)]


def check_convergence(judged: Judged) -> list[Finding]:
    result, titles = judged.result, judged.titles
    models = [model for model in result.models if model.is_complete]
    if not models:
        return [("skipped", None, "No model finished.")]
    stopped = [
        f"{titles[model.name]} ({early} of {counted(len(model.fits), 'fold')})"
        for model in models
        if (early := sum(not fit.has_converged for fit in model.fits))
    ]
    if not stopped:
        return [("passed", None, "No fit stopped before it converged.")]
    message = (
        f"Training stopped before it converged for {listing(stopped, MOST_NAMED)}, so the score "
        "may be too low. Raise `max_iter` in the model's `params`."
    )
    return [("warning", None, message)]
