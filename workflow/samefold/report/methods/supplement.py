"""Every setting of a comparison, from the recipes and the records of their fits."""

from collections.abc import Iterator, Mapping

from samefold.config import Config, DatasetSpec
from samefold.drawing.numbers import number, sentences
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.results import DatasetResult, FinalModel, titles_of
from samefold.messages import listing
from samefold.models.description import settings_in_words
from samefold.models.recipe import Recipe
from samefold.models.software import versions_behind
from samefold.report import centres, external
from samefold.report.decisions import weights_in_words
from samefold.report.methods import clinical
from samefold.report.methods.data import data_in_words, splits_in_words
from samefold.report.methods.fitting import fitting_in_words, models_in_words
from samefold.report.methods.paragraph import final_model_in_words
from samefold.report.methods.preprocessing import preprocessing_in_words
from samefold.report.methods.records import labels_in_words, records_in_words
from samefold.report.sample_size import size_sentence


def supplement(
    result: DatasetResult,
    config: Config,
    spec: DatasetSpec,
    versions: Mapping[str, str],
    final: FinalModel | None = None,
) -> dict[str, list[str]]:
    """Paragraphs, under their headings."""
    summary, titles = result.summary, titles_of(config.models)
    compared = {titles[model.name]: Recipe.of(config, spec, model) for model in config.models}
    models, recipes = models_in_words(compared)
    # Every installation has LightGBM, which is worth naming only if a model used it.
    always = {name: version for name, version in versions.items() if name != "lightgbm"}
    software = always | versions_behind(compared.values())
    parts = {
        "Data": [sentences(*data_in_words(summary, spec)), size_sentence(result)],
        "Splits": [sentences(*splits_in_words(summary))],
        "Models": models,
        "Preprocessing": [sentences(*preprocessing_in_words(recipes, summary))],
        "Fitting": [
            sentences(*fitting_in_words(recipes, summary)),
            sentences(*labels_in_words(result, titles), *records_in_words(result, titles)),
        ],
        "Statistics": [
            sentences(*_ranking(result, titles)),
            centres.methods_sentences(result),
            *clinical.methods_sentences(result),
        ],
        "Final model": [
            sentences(
                final_model_in_words(result, config.final_model_of(spec), titles),
                final and _final_values(final, titles),
            )
        ],
        "External validation": [external.methods_sentences(result)],
        "Software": [
            f"The random seed was {config.seed}, and the software "
            f"{listing((' '.join(each) for each in software.items()), len(software))}. "
            f"The SHA-256 digest of the {'file' if spec.path else 'data'} is {summary.digest}."
        ],
    }
    return {title: kept for title, texts in parts.items() if (kept := list(filter(None, texts)))}


def _ranking(result: DatasetResult, titles: Mapping[str, str]) -> Iterator[str]:
    verdict = result.verdict
    yield f"Models were ranked by {METRICS[verdict.metric].title} on the test rows."
    for reason in dict.fromkeys(verdict.unranked.values()):
        names = [titles[name] for name, own in verdict.unranked.items() if own == reason]
        yield f"It has no value for {listing(names, len(names))} ({reason}), left unranked."
    yield verdict.method


def _final_values(final: FinalModel, titles: Mapping[str, str]) -> str:
    chosen = settings_in_words(final.chosen)
    for member, own in final.chosen_by_members.items():
        chosen += [f"{value} for {titles.get(member, member)}" for value in settings_in_words(own)]
    return sentences(
        bool(chosen) and f"Its tuning on all rows chose {listing(chosen, len(chosen))}.",
        bool(final.weights)
        and f"Its members and their weights were {weights_in_words(final.weights, titles)}.",
        final.calibration and "Its probabilities were calibrated.",
        final.threshold is not None and f"Its threshold was {number(final.threshold)}.",
    )
