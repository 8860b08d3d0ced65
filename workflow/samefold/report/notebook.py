"""The plain summary as a fragment of HTML, for a notebook's cell."""

from collections.abc import Sequence

from samefold.config import Config
from samefold.evaluation.results import DatasetResult, FinalModel, titles_of
from samefold.report import advice
from samefold.report.answer import answer_to
from samefold.report.decisions import summary_sentences
from samefold.report.html import render
from samefold.report.notices import notices
from samefold.report.plain import ranking_rows


def notebook_summary(
    results: Sequence[DatasetResult], config: Config, finals: Sequence[FinalModel] = ()
) -> str:
    titles = titles_of(config.models)
    answers = [
        (
            answer_to(item, config, spec),
            notices([item], config, in_python=True),
            ranking_rows(item),
            summary_sentences(
                item, config.final_model_of(spec), titles, in_python=True, finals=finals
            ),
            advice.predict(spec.name, in_python=True),
        )
        for spec, item in zip(config.datasets, results, strict=True)
    ]
    return render("notebook.html", answers=answers)
