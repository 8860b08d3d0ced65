"""Where to find things and what to do next: with a results folder, or in Python without one.

templates/page.js redirects these commands and paths once the folder has moved to reports/earlier/.
"""

import shlex

from samefold.naming import file_stem


def table(name: str, in_python: bool) -> str:
    return f'`results.tables["{name}"]`' if in_python else f"`reports/tables/{name}.csv`"


def predict(dataset: str, in_python: bool) -> str:
    command = f"samefold predict new_rows.csv --model {_file(dataset)}"
    return "results.model.predict(rows)" if in_python else command


def reasons(dataset: str, in_python: bool) -> str:
    return "results.model.reasons(rows)" if in_python else f"{predict(dataset, False)} --reasons 3"


def predict_set(dataset: str, in_python: bool) -> str:
    command = f"{predict(dataset, False)} --coverage 0.9"
    return "results.model.predict_set(rows, coverage=0.9)" if in_python else command


def calculator(dataset: str, in_python: bool) -> str:
    """In Python, it takes the file that `results.model.save` writes."""
    file = "model.skops" if in_python else _file(dataset)
    return f"samefold calculator --model {file} --output calculator.html"


def _file(dataset: str) -> str:
    return shlex.quote(f"reports/models/{file_stem(dataset)}.skops")


def final_model(name: str, in_python: bool) -> str:
    return (
        f"`final_model={name!r}`"
        if in_python
        else f"`{shlex.join(['samefold', 'run', f'--final-model={name}'])}`"
    )


def retry(in_python: bool) -> str:
    if in_python:
        return "Once the cause is gone, call `samefold.compare` again."
    return "Once the cause is gone, `samefold run --retry` repeats just the failed fits."


def repeat(in_python: bool) -> str:
    if in_python:
        return "`samefold.compare` made this comparison. The numbers are in `results.tables`."
    return (
        "`samefold run --configfile reports/config.yaml` repeats this comparison. The numbers "
        "are in `reports/tables/` and the figures in `reports/figures/`."
    )
