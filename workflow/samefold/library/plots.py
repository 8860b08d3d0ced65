"""The report's figures, as matplotlib's own objects."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from matplotlib.figure import Figure

from samefold.drawing.blocks import Chart, leaves_in
from samefold.drawing.canvas import Offer, collecting
from samefold.drawing.lines import figure_of
from samefold.engine.plan import Job
from samefold.library.driver import as_in_a_worker
from samefold.messages import UserError, listing, quoted, suggestion
from samefold.report.page import Contents, dataset_chapter
from samefold.steps import draw, studies
from samefold.steps.attempt import Attempt
from samefold.studies.catalogue import STUDIES
from samefold.studies.grouping import by_panel
from samefold.studies.panel_settings import PanelSettings

MAIN = ("ranking", "roc", "surfaces")


@dataclass(frozen=True)
class Plots:
    contents: Contents
    panels: list[tuple[Job, dict[str, Any]]]
    """With their inputs. They are drawn only on request."""
    table: Mapping[str, Any]
    """The `data` and the `folds`, for a study that the comparison did not run."""

    def page_contents(self) -> Contents:
        return replace(self.contents, panels=[job.call(inputs) for job, inputs in self.panels])

    def names(self) -> list[str]:
        return list(dict.fromkeys(offer.name for offer in self._offers()))

    def main(self) -> list[Offer]:
        return [offer for offer in self._offers() if offer.name in MAIN and offer.model is None]

    def plot(self, name: str, model: str | None) -> Figure:
        offers, study = self._offers(), name.partition("_")[0]
        if study in STUDIES and study not in self.contents.config.studies:
            offers += self._of_study(study)
        if not (named := [offer for offer in offers if offer.name == name]):
            names = list(dict.fromkeys(offer.name for offer in offers))
            raise UserError(
                f"These results have no figure {quoted(name)}. They have "
                f"{listing(map(quoted, names), len(names))}. A study adds its own, as in "
                "`studies=['sweeps']`."
            )
        by_model = {offer.model: offer for offer in reversed(named)}
        if model is None:  # That of all models, or else the final model's.
            final = by_model.get(self.contents.finals[0].model, named[0])
            return by_model.get(None, final).figure()
        if model not in by_model:
            models = list(filter(None, reversed(by_model)))
            hint = suggestion(model, models) if models else "Leave `model` out."
            raise UserError(f"There is no figure {quoted(name)} of {quoted(model)} alone. {hint}")
        return by_model[model].figure()

    def _offers(self) -> list[Offer]:
        with collecting() as offers:
            contents = self.page_contents()
        return offers + list(_charts(contents))

    def _of_study(self, name: str) -> list[Offer]:
        config, [result] = self.contents.config, self.contents.results
        config = config.model_copy(update={"studies": (name,)})
        study, settings = STUDIES[name], PanelSettings.of(config)
        with as_in_a_worker():
            found = [
                (
                    task,
                    studies.run_task(task, Attempt(config.time_limit), result=result, **self.table),
                )
                for task in study.tasks(config, getattr(config, name, None))
            ]
        studies.MEMORY.clear()
        with collecting() as offers:
            for _, drawn in by_panel(found):
                tasks, findings = zip(*drawn, strict=True)
                draw.draw_study(findings, [result], settings, tasks, study.draw)
        if not offers and (failure := next((each.failure for _, each in found), None)):
            raise UserError(f"The study {quoted(name)} has no figure. {failure}")
        return offers


def _charts(contents: Contents) -> Iterator[Offer]:
    """The curves that the page draws itself, named after their parts."""
    view, chapter = dataset_chapter(contents, 0, {})
    parts = {anchor: part.replace("-", "_") for part, anchor in view.anchors.items()}
    for section in chapter.sections:
        part, counts = parts[section.anchor].replace("models", "roc"), Counter[str | None]()
        for leaf, model in leaves_in(section.blocks):
            if isinstance(leaf, Chart):
                counts[model] += 1
                name = part + f"_{counts[model]}" * (counts[model] > 1)
                yield Offer(name, model, leaf.title, partial(figure_of, leaf))
