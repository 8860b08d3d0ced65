"""samefold from Python: compare classifiers, and open what a run has left."""

from collections.abc import Sequence
from math import inf
from os import PathLike
from pathlib import Path
from time import time
from typing import Any

from samefold.config.budgets import Offers
from samefold.datasets.reading.advice import advising, for_python
from samefold.engine.plan import Plan
from samefold.export.classifier import FinalClassifier, load_classifier
from samefold.export.drift import DriftWarning
from samefold.library.arguments import frames_and_config
from samefold.library.driver import Driver, as_in_a_worker
from samefold.library.outcome import results_of
from samefold.library.results import Results
from samefold.library.stored import read_results
from samefold.library.validation import run_validation
from samefold.messages import UserError
from samefold.steps.preflight import check_models

__all__ = [
    "DriftWarning",
    "Results",
    "UserError",
    "compare",
    "load_model",
    "load_results",
    "validate",
]


def compare(
    X: Any, y: Any = None, *, cores: int | None = None, progress: bool = True, **settings: Any
) -> Results:
    """Test classifiers on the same folds of a table, and refit the recommended one on all rows.

    Parameters
    ----------
    X
        A data frame or a file's path, whose column `target` holds the classes. With `y`, a data
        frame or an array of features. Or the name of an example, such as "moons" or "iris".
    y
        The class of each row of `X`, by position.
    cores
        How many processes fit models. By default all cores; 1 fits in this process.
    progress
        Whether to show a progress bar.
    **settings
        The config's keys, at the top level and of one data set: `target`, `group`, `positive`,
        `drop`, `effort`, `budget`, `metric`, `final_model`, `seed` and so on, with the same
        defaults. `models` lists kinds, config entries and scikit-learn classifiers, or maps names
        to them. `group`, `id`, `sample_weight` and `centre` may also give a value for each row.
        `follow_up` is a dictionary with a `column` and a `horizon`. `external` is a cohort, a
        list of them or a dictionary of names, each a path, a frame, `(X, y)` or a config entry.

    Raises
    ------
    UserError
        If the table or a setting needs a fix. A model that fails is reported in the results.
    """
    began = time()
    frames, config = frames_and_config(X, y, settings)
    driver = Driver(cores, progress, config.time_limit, began + (config.budget or inf))
    with driver, as_in_a_worker(), advising(for_python(has_cohorts=True)):
        check_models(config)
        plan = Plan(config, frames)
        if config.budget:
            choice, jobs = plan.budget_jobs()
            plan = Plan(Offers(config).config_with(driver.run(jobs)[choice]), frames)
        values = driver.run({at: job for at, job in plan.jobs.items() if at not in plan.panels})
    return results_of(plan, values)


def validate(
    model: FinalClassifier | str | PathLike[str],
    X: Any,
    y: Any = None,
    *,
    development: Any = None,
    trust: Sequence[str] = (),
    **settings: Any,
) -> Results:
    """Test a fitted model on a labelled table that played no part in its making.

    Parameters
    ----------
    model
        `results.model`, or a saved model or its path.
    X, y
        The table, as for `compare`. Without `y` it has the column of classes.
    development
        The table that the model was fitted on, to find rows and subjects that are in both. For a
        path in a results folder, the default is the table that the folder's config names.
    trust
        The types that may be loaded from someone else's file.
    **settings
        `subgroups`, and the keys of an `external` entry where they differ from the development
        table's: `name`, `target`, `group`, `id`, `sheet`, `missing` and so on.
    """
    return run_validation(model, X, y, development, trust, settings)


def load_results(folder: str | PathLike[str] = "reports", trust: Sequence[str] = ()) -> Results:
    """The results of a finished run: `reports`, or a folder in `reports/earlier`."""
    return read_results(Path(folder).expanduser(), trust)


def load_model(path: str | PathLike[str], trust: Sequence[str] = ()) -> FinalClassifier:
    """A saved model. `trust` names the types that may be loaded from someone else's file."""
    return load_classifier(Path(path).expanduser(), trust)
