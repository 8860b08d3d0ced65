"""The report's figures, as matplotlib's own objects."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from matplotlib.figure import Figure

from samefold.drawing.blocks import Chart, leaves_in
from samefold.drawing.canvas import Offer, collecting, with_model
from samefold.drawing.lines import figure_of
from samefold.drawing.numbers import sentences
from samefold.engine.plan import Job
from samefold.library.driver import as_in_a_worker
from samefold.messages import UserError, listing, quoted, suggestion
from samefold.report.page import Contents, dataset_chapter
from samefold.steps import draw, studies
from samefold.steps.attempt import Attempt
from samefold.studies.catalogue import STUDIES
from samefold.studies.context import Findings
from samefold.studies.grouping import by_panel
from samefold.studies.panel_settings import PanelSettings
from samefold.studies.task import Task

MAIN = ("ranking", "roc", "surfaces")


@dataclass(frozen=True)
class Plots:
    contents: Contents
    panels: list[tuple[Job, dict[str, Any]]]
    """With their inputs. They are drawn only on request."""
    table: Mapping[str, Any]
    """The `data` and the `folds`, for a study that the comparison did not run."""
    added: list[tuple[Task, Findings]] = field(default_factory=list)
    """Of those studies."""

    def page_contents(self) -> Contents:
        return replace(self.contents, panels=[job.call(inputs) for job, inputs in self.panels])

    def names(self) -> list[str]:
        return list(dict.fromkeys(offer.name for offer in self._offers()))

    def main(self) -> list[Offer]:
        return [offer for offer in self._offers() if offer.name in MAIN and offer.model is None]

    def plot(self, name: str, model: str | None) -> Figure:
        if (study := name.partition("_")[0]) in STUDIES:
            self._run(study)
        offers = self._offers()
        named = [offer for offer in offers if offer.name == name]
        if not named and name in STUDIES:
            named = self._study_offers(at for at in self._findings if at[0].study == name)[:1]
        if not named:
            failures = (found.failure for task, found in self._findings if task.study == study)
            names = list(dict.fromkeys(offer.name for offer in offers))
            raise UserError(
                sentences(
                    f"These results have no figure {quoted(name)}.",
                    next(filter(None, failures), None),
                    f"They have {listing(map(quoted, names), len(names))}.",
                )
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

    @property
    def _findings(self) -> list[tuple[Task, Findings]]:
        return [*self.contents.findings, *self.added]

    def _run(self, study: str) -> None:
        """Unless it has run already."""
        if any(task.study == study for task, _ in self._findings):
            return
        config = self.contents.config.model_copy(update={"studies": (study,)})
        given = {**self.table, "result": self.contents.results[0]}
        with as_in_a_worker():
            found = [
                (task, studies.run_task(task, Attempt(config.time_limit), **given))
                for task in STUDIES[study].tasks(config, getattr(config, study, None))
            ]
        studies.MEMORY.clear()
        self.added.extend(found)

    def _offers(self) -> list[Offer]:
        """Drawn anew each time, so that no figure shows what the caller did to an earlier one."""
        with collecting() as offers:
            contents = self.page_contents()
        return [*offers, *self._study_offers(self.added), *_charts(contents)]

    def _study_offers(self, found: Iterable[tuple[Task, Findings]]) -> list[Offer]:
        results, settings = self.contents.results, PanelSettings.of(self.contents.config)
        with collecting() as offers:
            for study, drawn in by_panel(found):
                tasks, findings = zip(*drawn, strict=True)
                draw.draw_study(findings, results, settings, tasks, STUDIES[study].draw)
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
                title = with_model(leaf.title, model and view.styles[model].title)
                yield Offer(name, model, title, partial(figure_of, leaf))
