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
    result: DatasetResult, config: Config, finals: Sequence[FinalModel] = ()
) -> str:
    [spec], titles = config.datasets, titles_of(config.models)
    return render(
        "notebook.html",
        answer=answer_to(result, config, spec),
        notices=notices([result], config, in_python=True),
        rows=ranking_rows(result),
        remarks=summary_sentences(result, config.final_model_of(spec), titles, True, finals),
        command=advice.predict(spec.name, in_python=True),
    )
