"""The plain summary and the main figures as a fragment of HTML, for a notebook's cell."""

from base64 import b64encode
from collections.abc import Sequence
from io import BytesIO

from samefold.config import Config
from samefold.drawing.canvas import Offer
from samefold.evaluation.catalogue import METRICS
from samefold.evaluation.results import DatasetResult, FinalModel, titles_of
from samefold.report import advice
from samefold.report.answer import answer_to
from samefold.report.decisions import summary_sentences
from samefold.report.glossary import meaning_of
from samefold.report.html import render
from samefold.report.notices import notices
from samefold.report.plain import ranking_rows

DPI = 80


def notebook_summary(
    result: DatasetResult, config: Config, finals: Sequence[FinalModel], figures: Sequence[Offer]
) -> str:
    [spec], titles = config.datasets, titles_of(config.models)
    return render(
        "notebook.html",
        answer=answer_to(result, config, spec),
        notices=notices([result], config, in_python=True),
        rows=ranking_rows(result, titles),
        remarks=summary_sentences(result, config.final_model_of(spec), titles, True, finals),
        command=advice.predict(spec.name, in_python=True),
        meaning=meaning_of(METRICS[result.verdict.metric].title),
        figures={offer.title: _png(offer) for offer in figures},
    )


def _png(offer: Offer) -> str:
    """Notebook viewers remove SVG, as it could hold a script."""
    offer.figure().savefig(file := BytesIO(), format="png", dpi=DPI)
    return b64encode(file.getvalue()).decode()
