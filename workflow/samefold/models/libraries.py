"""Make other libraries' estimators behave as scikit-learn's do: one thread, quiet, and strict."""

import inspect
import re
import warnings
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from samefold.messages import quoted, suggestion

THREADS = ("n_jobs", "nthread", "num_threads", "thread_count")
# For each library: a setting, its value, and the other names by which the user may have set it.
UNLESS_SET: dict[str, list[tuple[str, Any, tuple[str, ...]]]] = {
    "lightgbm": [("verbose", -1, ("verbosity",))],
    "catboost": [
        ("logging_level", "Silent", ("verbose", "silent", "verbose_eval")),
        ("allow_writing_files", False, ("train_dir",)),
    ],
}


def libraries_of(estimator: Any) -> set[str]:
    """The packages of its class and of the classes that it inherits from."""
    return {base.__module__.partition(".")[0] for base in type(estimator).__mro__}


def takes_any_keyword(estimator: Any) -> bool:
    return bool(libraries_of(estimator) & {"lightgbm", "xgboost"})


def settable_params(estimator: Any) -> list[str]:
    """CatBoost's `get_params` lists only what is set."""
    unset = _declared_params(estimator) if "catboost" in libraries_of(estimator) else []
    return [*estimator.get_params(), *unset]


def _declared_params(estimator: Any) -> list[str]:
    bases: tuple[Any, ...] = type(estimator).__mro__[:-1]
    signatures = (inspect.signature(base.__init__) for base in bases)
    found = (each for signature in signatures for each in list(signature.parameters.values())[1:])
    return [each.name for each in found if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)]


def set_library_defaults(estimator: Any, seed: int) -> None:
    """One thread, no output and a seed. What the user has set stays, but for "all cores"."""
    if type(estimator).__module__.startswith("sklearn."):
        return  # It runs through joblib, which `reproducibly` keeps to one thread.
    given, libraries = estimator.get_params(deep=False), libraries_of(estimator)
    usual = [each for library in libraries for each in UNLESS_SET.get(library, ())]
    usual += [("random_seed", seed, ("random_state",))] * ("catboost" in libraries)
    changes = {name: given[alias] for alias, name in _aliases_in(estimator).items()}
    for name, value, others in usual:
        if all(given.get(key) is None for key in (name, *others)):
            changes[name] = value
    for name in set(THREADS).intersection(settable_params(estimator)):
        threads = (given | changes).get(name)
        if threads is None or (isinstance(threads, int) and threads < 1):
            changes[name] = 1
    if changes:
        estimator.set_params(**changes)


def ignored_params(estimator: Any) -> list[str]:
    """A message for each keyword that LightGBM or XGBoost would accept and not use."""
    if not takes_any_keyword(estimator):
        return []
    known, given = _declared_params(estimator), estimator.get_params(deep=False)
    ignored, advice = [name for name in given if name not in known], {}
    if "lightgbm" in libraries_of(estimator):
        known += (name for names in _lightgbm_aliases().values() for name in names)
        ignored = [name for name in ignored if name not in known and _lightgbm_aliases()]
    elif ignored:
        ignored = [name for name in _unused_by_xgboost(estimator) if name in ignored]
        advice["class_weight"] = (
            "Use `class_weights: balanced` on the model, or `scale_pos_weight`."
        )
    for name in set(ignored) - advice.keys():
        hint = suggestion(name, known)
        advice[name] = hint if hint.startswith("Did you mean") else "Remove it."
    return [f"{type(estimator).__name__} ignores {quoted(key)}. {advice[key]}" for key in ignored]


def _aliases_in(estimator: Any) -> dict[str, str]:
    """LightGBM's aliases that are set, each with the argument whose default it competes with."""
    if "lightgbm" not in libraries_of(estimator):
        return {}
    declared = set(_declared_params(estimator))
    extra = estimator.get_params(deep=False).keys() - declared
    return {
        alias: name
        for names in _lightgbm_aliases().values()
        for alias in sorted(extra.intersection(names))
        for name in declared.intersection(names)
    }


@cache
def _lightgbm_aliases() -> dict[str, list[str]]:
    """All names of each parameter. The list is private, so a later LightGBM may give none."""
    try:
        return dict(import_module("lightgbm.basic")._ConfigAliases._get_all_param_aliases())
    except AttributeError:
        return {}


def _unused_by_xgboost(estimator: Any) -> list[str]:
    """Only a fit tells, and in a warning."""
    xgboost = import_module("xgboost")
    rows = xgboost.DMatrix(np.eye(2), label=[0, 1], nthread=1)
    with warnings.catch_warnings(record=True) as caught, xgboost.config_context(verbosity=1):
        warnings.simplefilter("always")
        try:
            xgboost.train(estimator.get_xgb_params() | {"verbosity": 1}, rows, 1)
        except (ValueError, TypeError):  # A setting may need the real columns.
            return []
    said = " ".join(str(warning.message) for warning in caught)
    lists = re.findall(r"Parameters: \{(.*?)\} are not used", said, re.DOTALL)
    return re.findall(r'"(.*?)"', " ".join(lists))
