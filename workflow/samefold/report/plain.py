"""The answer as plain text, for a terminal."""

from collections.abc import Mapping, Sequence

from samefold.config import Config
from samefold.drawing.numbers import NONE, score
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.results import DatasetResult, FinalModel, titles_of
from samefold.naming import printable
from samefold.report.answer import answer_to
from samefold.report.cohort_blocks import estimate_cell
from samefold.report.decisions import summary_sentences
from samefold.report.glossary import meaning_of
from samefold.report.notices import notices
from samefold.report.race import race_sentence


def plain_summary(
    results: Sequence[DatasetResult],
    config: Config,
    in_python: bool = False,
    finals: Sequence[FinalModel] = (),
) -> str:
    lines = []
    titles = titles_of(config.models)
    for spec, result in zip(config.datasets, results, strict=True):
        rows = ranking_rows(result, titles)
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        table = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        answer = answer_to(result, config, spec)
        lines += [f"{answer.dataset}: {answer.headline}", *answer.sentences(), "", *table, ""]
        lines += [
            *filter(None, [race_sentence(result)]),
            *summary_sentences(result, config.final_model_of(spec), titles, in_python, finals),
            "",
        ]
    lines += [meaning, ""] if (meaning := meaning_of(METRICS[config.metric].title)) else []
    for notice in notices(results, config, in_python):
        lines += [f"Warning ({notice.dataset}, {notice.check}): {notice.message}", ""]
    return "\n".join(map(printable, lines))


def ranking_rows(result: DatasetResult, titles: Mapping[str, str]) -> list[tuple[str, ...]]:
    """The header, and then the models from the best down. A setting takes a model's name."""
    metric = result.verdict.metric
    rows: list[tuple[str, ...]] = [
        ("rank", "model", "name", METRICS[metric].title, "95% interval", "")
    ]
    # Where `final_model: best` means the ensemble, that word for another model would mislead.
    is_best = result.verdict.strongest == result.verdict.best
    first, tied = ("best", "the best") if is_best else ("ranks first", "the first")
    for model, standing in result.ranked():
        names = titles[model.name], model.name
        if standing is None:
            rows.append((NONE, *names, NONE, "", model.overall(metric).note or ""))
            continue
        remarks = [
            first if standing.rank == 1 else f"tied with {tied}" * standing.tied_with_best,
            "recommended" * (model.name == result.verdict.recommended),
        ]
        bounds = estimate_cell(model, metric).below or NONE
        remark = ", ".join(filter(None, remarks))
        rows.append((str(standing.rank), *names, score(standing.value), bounds, remark))
    return rows
