"""How scores became labels, and which model is the final one. Page and terminal say the same."""

from collections import Counter
from collections.abc import Mapping, Sequence

from samefold.config.comparison import BEST
from samefold.drawing.numbers import capitalised, number, score, sentences, span
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.results import DatasetResult, FinalModel, Fit, ModelResult
from samefold.evaluation.thresholds import RATE_NAMES
from samefold.messages import listing, quoted
from samefold.models.catalogue import KINDS
from samefold.report import advice

MOST_NAMED = 20


def threshold_sentence(
    result: DatasetResult, titles: Mapping[str, str], models: Sequence[ModelResult] | None = None
) -> str:
    """The rule of most models, and then the exceptions. The baseline ignores every threshold."""
    baselines = {item.name for item in result.verdict.standings if item.is_baseline}
    fits: dict[str | None, list[tuple[str, Fit]]] = {}
    for model in models or result.models:
        if model.is_complete and model.name not in baselines:
            for fit in model.fits:
                fits.setdefault(fit.threshold_source, []).append((model.name, fit))
    parts: list[str] = []
    for source in sorted(fits, key=lambda source: -len(fits[source])):
        rule = _rule(result, source, [fit for _, fit in fits[source]])
        if parts:
            counts = Counter(name for name, _ in fits[source])
            rule = f"for {_in_folds(counts, result, titles)}, {rule}"
        parts.append(f"{capitalised(rule)}.")
    is_learnt = any(
        fit.threshold is not None for source in fits.keys() - {"fixed"} for _, fit in fits[source]
    )
    return sentences(*parts, is_learnt and "The final model sets its own threshold on all rows.")


def final_threshold_sentence(result: DatasetResult, final: FinalModel) -> str:
    return f"{capitalised(_rule(result, final.threshold_source, [final]))}."


def thresholds_of(fits: Sequence[Fit | FinalModel]) -> str:
    values = sorted(fit.threshold for fit in fits if fit.threshold is not None)
    return " to ".join(dict.fromkeys(map(number, [*values[:1], *values[-1:]])))


def _rule(result: DatasetResult, source: str | None, fits: Sequence[Fit | FinalModel]) -> str:
    summary, costs, point = result.summary, result.costs, result.operating_point
    if summary.positive is None or source in (None, "own"):
        if source == "prevalence":
            return (
                "a row gets the class with the highest probability relative to its prevalence in "
                "the training rows, in place of one threshold"
            )
        if source == "evidence":
            return (
                "a row gets the class with the highest probability, with a rare class favoured as "
                "far as the training rows show that the model recognises it"
            )
        if source == "own":
            return "a row gets the class that the estimator itself predicts"
        if source is not None:
            return "a row gets the class with the highest probability times its class weight"
        of_two = ". For probabilities, that is a threshold of 0.5" * (len(summary.classes) == 2)
        return f"a row gets the class that the model finds likeliest{of_two}"
    called = (
        f"a row is called {quoted(summary.classes[summary.positive])} if its score reaches a "
        "threshold"
    )
    if source == "rate" and point:
        rate, least = point.demand
        return (
            f"{called} of {thresholds_of(fits)}, chosen on the training rows for the operating "
            f"point: {RATE_NAMES[rate]} of at least {least:g}"
        )
    weighted = "weighted " * bool(summary.weighing)
    origin = {
        "prevalence": f"that class's {weighted}prevalence in the training rows",
        "evidence": "which favours the rare class as far as the training rows show that the model "
        "recognises it",
        "weights": "which follows from the estimator's own class weights",
    }.get(source, "as the settings ask")
    if source == "fixed" and costs:
        origin = (
            f"which follows from the costs of {costs.false_negative:g} for a false negative and "
            f"{costs.false_positive:g} for a false positive"
        )
    return f"{called} of {thresholds_of(fits)}, {origin}"


def calibration_sentence(
    result: DatasetResult, titles: Mapping[str, str], only: str | None = None
) -> str:
    counts = {
        model.name: count
        for model in result.complete
        if only in (None, model.name)
        and (count := sum(bool(fit.calibration) for fit in model.fits))
    }
    if not counts:
        return ""
    models = _in_folds(counts, result, titles)
    return f"Probabilities were calibrated on the training rows for {models}."


def _in_folds(counts: Mapping[str, int], result: DatasetResult, titles: Mapping[str, str]) -> str:
    folds = len(result.models[0].fits)
    named = (
        titles[name] + f" ({count:,} of {folds:,} folds)" * (count < folds)
        for name, count in counts.items()
    )
    return listing(named, MOST_NAMED)


def mean_weights(model: ModelResult) -> dict[str, float]:
    """An ensemble's members over the folds, the heaviest first."""
    totals: dict[str, float] = {}
    for fit in model.fits if model.is_complete else ():
        for name, weight in fit.weights.items():
            totals[name] = totals.get(name, 0) + weight / len(model.fits)
    return dict(sorted(totals.items(), key=lambda item: -item[1]))


def weights_in_words(weights: Mapping[str, float], titles: Mapping[str, str]) -> str:
    titles = {name: kind.title for name, kind in KINDS.items()} | dict(titles)
    parts = (f"{titles.get(name, name)} ({weight:.2f})" for name, weight in weights.items())
    return listing(parts, MOST_NAMED)


def ensemble_sentences(result: DatasetResult, titles: Mapping[str, str]) -> list[str]:
    return [
        f"{titles[model.name]} is a weighted mean of {weights_in_words(weights, titles)}"
        + ", on average over the folds" * (len(model.fits) > 1)
        + "."
        for model in result.models
        if (weights := mean_weights(model))
    ]


def final_sentence(
    result: DatasetResult, named: str | None, titles: Mapping[str, str], in_python: bool
) -> str:
    verdict, model = result.verdict, result.final_model(named)
    if model is None:
        return ""
    text = f"The final model is {titles[model]}"
    if named is None and verdict.recommended is None:
        return f"{text}, although no model is recommended."
    if named is None:
        is_offered = model != verdict.strongest and BEST not in titles
        other = (
            f"{advice.final_model(BEST, in_python)} takes {titles[str(verdict.strongest)]} instead."
        )
        return sentences(f"{text}, as recommended.", is_offered and other)
    if model == named:
        text += ", as chosen in the settings."
    elif model == verdict.best:
        text += ", which ranks first, as the settings ask for the best."
    elif verdict.standings[0].is_baseline:
        text += ", although the baseline ranks first."
    elif verdict.withheld:
        text += ", the strongest that keeps no rows of the table."
    else:
        text += (
            f": the lead of {titles[str(verdict.best)]} may be chance, and "
            "an ensemble that ties with the leader is the safer bet for new rows."
        )
    objection = None if model in verdict.storing else verdict.objections.get(model)
    # The headline's score is the recommended model's.
    if model != verdict.recommended and (own := verdict.expected.get(model)):
        text += (
            f" Its {METRICS[verdict.metric].title} to expect on new rows is {score(own.value)} "
            f"(95% interval {span(own.low, own.high)})."
        )
    return sentences(text, objection and f"It {objection}.")


def rows_sentence(
    result: DatasetResult, named: str | None, titles: Mapping[str, str], in_python: bool
) -> str:
    """For wherever the final model is offered: the rows that it holds, or the cost of none."""
    verdict, model = result.verdict, result.final_model(named)
    fits = next((each.fits for each in result.models if each.name == model), ())
    if model in verdict.storing:
        verb = "keeps" if all(fit.stores_rows for fit in fits) else "may keep"
        return (
            f"{titles[model]} {verb} rows of your table in its file. Share the model only where "
            "you would share the table."
        )
    if model is None or model == named or verdict.withheld is None:
        return ""
    metric, other = METRICS[verdict.metric], titles[verdict.withheld]
    pair = verdict.pair(verdict.withheld, model)
    if not metric.higher_is_better:
        pair = pair.reversed()
    cost = f"{pair.difference:.3f} in {metric.title}"
    return (
        f"{other} is not saved, as its file would hold rows of your table. That costs {cost} "
        f"(95% interval {span(pair.ci_low, pair.ci_high)}). "
        f"{advice.final_model(verdict.withheld, in_python)} saves it anyway."
    )


def summary_sentences(
    result: DatasetResult,
    named: str | None,
    titles: Mapping[str, str],
    in_python: bool,
    finals: Sequence[FinalModel],
) -> list[str]:
    """What stands under the ranking in a terminal or a notebook.

    Once the final model is fitted, the threshold is that model's, and not those of the folds.
    """
    threshold = threshold_sentence(result, titles)
    for final in finals:
        if final.dataset == result.summary.name and not final.failure:
            threshold = final_threshold_sentence(result, final)
    found = (
        final_sentence(result, named, titles, in_python),
        rows_sentence(result, named, titles, in_python),
        threshold,
        *ensemble_sentences(result, titles),
        calibration_sentence(result, titles, only=result.final_model(named)),
    )
    return list(filter(None, found))
