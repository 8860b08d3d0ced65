"""Gather the values of a finished plan into `Results`. The panels are drawn only on request."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from samefold.datasets.reading.advice import for_python, reworded
from samefold.engine.plan import Plan
from samefold.evaluation.tables import final_tables, published_tables
from samefold.library.driver import inputs_of
from samefold.library.plots import Plots
from samefold.library.results import Results, as_stored
from samefold.messages import UserError
from samefold.report.notebook import notebook_summary
from samefold.report.page import Contents, render_page
from samefold.report.plain import plain_summary
from samefold.steps.studies import study_tables
from samefold.steps.tables import nothing_fitted
from samefold.steps.versions import library_versions


def results_of(plan: Plan, values: Mapping[str, Any]) -> Results:
    config, [(name, planned)] = plan.config, plan.datasets.items()
    data, result, (record, model) = (
        values[at] for at in (planned.data, planned.result, planned.final)
    )
    if failure := nothing_fitted([result], plan.baselines):
        record, model = replace(record, failure=failure), None
    findings = [(task, values[output]) for output, task in plan.tasks.items()]
    predictions = {values[at].result.name: values[at].predictions for at in planned.scores}
    rows, carried = {name: data.rows}, {name: data.carried}
    tables = published_tables([result], rows, lambda _, model: predictions[model], carried)
    whole = final_tables([result], [record], [values[planned.importance]]) | study_tables(findings)
    tables |= {key: [table] for key, table in whole.items()}
    result = reworded(result, for_python(has_cohorts=True))  # The tables stay the command's.
    shown = {**values, planned.result: result}
    panels = [(plan.jobs[output], inputs_of(plan.jobs[output], shown)) for output in plan.panels]
    contents = Contents(config, "", library_versions(), [result], [record], [], findings, True)
    plots = Plots(contents, panels, {"data": data, "folds": values[planned.folds]})
    return Results(
        summary=plain_summary([result], config, in_python=True, finals=[record]),
        tables={table: as_stored(parts) for table, parts in tables.items()},
        models={name: model or UserError(f"There is no final model. {record.failure}")},
        page=partial(_page, plots),
        manuscript=partial(_manuscript, contents),
        html=partial(_html, plots),
        plots=plots,
    )


def _manuscript(contents: Contents) -> bytes:
    from samefold.report.manuscript import render_manuscript

    return render_manuscript(contents)


def _page(plots: Plots) -> str:
    return render_page(plots.page_contents())


def _html(plots: Plots) -> str:
    [result], config = plots.contents.results, plots.contents.config
    return notebook_summary(result, config, plots.contents.finals, plots.main())
