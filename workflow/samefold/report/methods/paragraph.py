"""The methods in about 300 words, for an author to paste. The supplement has the rest."""

from collections.abc import Iterator, Mapping

from samefold.config import Config, DatasetSpec
from samefold.config.comparison import BEST
from samefold.datasets.summary import Summary
from samefold.drawing.numbers import capitalised, number, sentences
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.results import DatasetResult, FinalModel, titles_of
from samefold.evaluation.thresholds import RATE_NAMES
from samefold.messages import counted, listing, quoted
from samefold.report.methods.data import data_sentence, features_of

MOST_NAMED = 20
ORIGINS: dict[str | None, str] = {
    "fixed": ", fixed beforehand",
    "prevalence": ", the prevalence of the positive class",
    "evidence": ", chosen to favour the rare class",
    "weights": ", from its class weights",
}
MISSING = {
    "numeric": "missing numbers were replaced by the median",
    "categorical": "missing categories formed a category of their own",
}


def methods_paragraph(
    result: DatasetResult,
    config: Config,
    spec: DatasetSpec,
    versions: Mapping[str, str],
    final: FinalModel | None = None,
) -> str:
    titles = titles_of(config.models)
    return sentences(
        *_data(result.summary, spec),
        *_models(result, config, titles),
        *_ranking(result),
        _assessment(result),
        final_model_in_words(result, config.final_model_of(spec), titles),
        final and _refit(result, final, config),
        bool(result.external)
        and "For external validation, the models were fitted on all rows and applied unchanged to "
        f"{listing(quoted(cohort.about.name) for cohort in result.external)}.",
        f"We used samefold {versions['samefold']} and scikit-learn {versions['scikit-learn']}. "
        "The supplement gives every setting.",
    )


def _data(summary: Summary, spec: DatasetSpec) -> Iterator[str]:
    yield f"The data set had {data_sentence(summary)}."
    weighing, [target] = summary.weighing, summary.names("target")
    if weighing and weighing.outcome:
        yield f"The outcome was {weighing.outcome.in_words(target)}."
        if weighing.censored:
            yield "Censoring was handled by inverse probability weighting."
    elif not spec.generator:
        positive = "" if summary.positive is None else quoted(summary.classes[summary.positive])
        yield f"The outcome was {quoted(target)}{positive and f', with {positive} as positive'}."
    if weighing and weighing.column:
        yield f"All fits and scores used the sampling weights in {quoted(weighing.column)}."
    if left_out := sum(summary.left_out.values()):
        yield f"We had excluded {left_out:,} of {counted(summary.rows_read, 'row')}."
    if incomplete := [column for column in features_of(summary) if column.missing]:
        values = counted(sum(column.missing for column in incomplete), "missing value")
        yield (
            f"We kept the rows with incomplete data ({values} in "
            f"{counted(len(incomplete), 'feature')})."
        )
        roles = {column.role for column in incomplete}
        remedies = [text for role, text in MISSING.items() if role in roles]
        if remedies:
            yield f"Unless a model handled them itself, {listing(remedies)}."
    for column in summary.columns:
        if column.is_score and column.missing:
            yield (
                f"Where the existing score {quoted(column.name)} was missing "
                f"({counted(column.missing, 'row')}), the classes' shares took its place."
            )


def _models(result: DatasetResult, config: Config, titles: Mapping[str, str]) -> Iterator[str]:
    names = [titles[model.name] for model in config.models if model.kind != "baseline"]
    yield (
        f"We compared {counted(len(names), 'classifier')} ({listing(names, MOST_NAMED)}) with a "
        "baseline that predicts the most frequent class."
    )
    if ensembles := [titles[model.name] for model in config.models if model.kind == "ensemble"]:
        yield f"{listing(ensembles)} took a weighted mean of several models' probabilities."
    yield f"All were evaluated on the same splits, by {result.summary.resampling_in_words()}."
    fits = [fit for model in result.models for fit in model.fits]
    steps = {
        "preprocessing": True,
        "feature selection": any(fit.selected for fit in fits),
        "tuning": any(fit.chosen for fit in fits),
        "calibration": any(fit.calibration for fit in fits),
        "ensemble weights": any(fit.weights for fit in fits),
        "thresholds": any(
            fit.threshold_source in ("rate", "prevalence", "evidence") for fit in fits
        ),
    }
    done = listing((step for step, is_done in steps.items() if is_done), len(steps))
    yield f"{capitalised(done)} used the training rows of each split alone."
    if stopped := sum(model.exit is not None for model in result.models):
        yield (
            f"To save time, we stopped {counted(stopped, 'model')} that fell clearly behind on "
            "samples of the training rows."
        )
    if failed := [titles[model.name] for model in result.models if model.failures]:
        yield f"{listing(failed, MOST_NAMED)} could not be fitted on every split."


def _ranking(result: DatasetResult) -> Iterator[str]:
    verdict = result.verdict
    if not verdict.standings:
        return
    metric = METRICS[verdict.metric].title.replace("AUC", "area under the ROC curve (AUC)")
    clustered = " that allow for the groups" * bool(result.summary.groups)
    yield (
        f"Models were ranked by their {metric} on the test rows, with 95% confidence "
        f"intervals{clustered}."
    )
    if len(verdict.standings) > 1:
        yield (
            "Each was compared with the best by a paired two-sided test at the 5% level, adjusted "
            "for multiple comparisons. The best score was corrected for selection bias by the "
            "bootstrap (Tsamardinos et al., 2018)"
            + ", unless it was the ensemble's" * bool(verdict.uncorrected)
            + "."
        )


def _assessment(result: DatasetResult) -> str:
    models = result.models
    subgroups = dict.fromkeys(quoted(each.column) for model in models for each in model.subgroups)
    assessed = {
        "calibration (intercept and slope)": any(model.calibration for model in models),
        "net benefit (decision curves)": any(model.decision_curve for model in models),
        f"performance in subgroups by {listing(subgroups)}": subgroups,
        "differences between centres (random-effects meta-analysis)": result.summary.centres,
    }
    found = listing(what for what, was in assessed.items() if was)
    return found and f"We also assessed {found}."


def final_model_in_words(
    result: DatasetResult, named: str | None, titles: Mapping[str, str]
) -> str:
    verdict, name = result.verdict, result.final_model(named)
    if not any(model.name == name and model.is_complete for model in result.models):
        return "There is no final model."
    if named == name:
        why = "we named it in the settings"
    elif named == BEST:
        why = "it ranked first" if name == verdict.best else "it was an ensemble tied with the best"
        why = "it was the strongest that stores no rows" if verdict.withheld else why
    elif verdict.recommended is None:
        why = "it came nearest to being recommended, though no model was"
    elif verdict.rival in verdict.objections:
        why = (
            f"{titles[str(verdict.rival)]}, otherwise the first choice, "
            f"{verdict.objections[str(verdict.rival)]}"
        )
    else:
        why = (
            "our rule was to take the strongest model, unless an interpretable one was shown to "
            f"be as good to within {verdict.margin:g}"
        )
    text = f"The final model was {titles[str(name)]}, as {why}."
    is_limited = verdict.withheld and named != name
    return text + " Models that store training rows were not eligible." * bool(is_limited)


def _refit(result: DatasetResult, final: FinalModel, config: Config) -> str:
    """An existing score may have been used as it was."""
    learns = any(model.name == final.model and not model.score for model in config.models)
    aim = ORIGINS.get(final.threshold_source, "")
    if final.threshold_source == "rate" and result.operating_point:
        rate, least = result.operating_point.demand
        aim = f", chosen for a {RATE_NAMES[rate]} of at least {least:g}"
    elif final.threshold_source == "fixed" and result.costs:
        aim = ", from the costs of the two kinds of mistake"
    return sentences(
        learns and not final.failure and "It was refitted on all rows.",
        final.threshold is not None and f"Its threshold was {number(final.threshold)}{aim}.",
    )
