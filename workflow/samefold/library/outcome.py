"""Gather the values of a finished plan into `Results`. The panels are drawn only on request."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from samefold.datasets.reading.advice import for_python, reworded
from samefold.engine.plan import Job, Plan
from samefold.evaluation.tables import final_tables, published_tables
from samefold.library.driver import inputs_of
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
    return Results(
        summary=plain_summary([result], config, in_python=True, finals=[record]),
        tables={table: as_stored(parts) for table, parts in tables.items()},
        models={name: model or UserError(f"There is no final model. {record.failure}")},
        page=partial(_page, contents, panels),
        manuscript=partial(_manuscript, contents),
        html=notebook_summary(result, config, finals=[record]),
    )


def _manuscript(contents: Contents) -> bytes:
    from samefold.report.manuscript import render_manuscript

    return render_manuscript(contents)


def _page(contents: Contents, panels: Sequence[tuple[Job, dict[str, Any]]]) -> str:
    return render_page(replace(contents, panels=[job.call(inputs) for job, inputs in panels]))
