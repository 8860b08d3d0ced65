"""Refuse whatever can be known to be wrong with a model's settings before there are data."""

from typing import Any

import numpy as np
from sklearn.base import clone, is_regressor

from samefold.config import ModelSpec
from samefold.messages import UserError, quoted
from samefold.models.catalogue import grid_of, kind_of
from samefold.models.estimators import (
    build_estimator,
    ignored_params_in,
    is_estimator,
    reproducibly,
)
from samefold.models.recipe import Recipe

ROWS = 100
# Whether these work depends on the rows, columns or classes, so made-up data cannot tell.
DATA_BOUND = {
    *("categorical_features", "interaction_cst", "max_features", "metric_params", "monotonic_cst"),
    *("class_prior", "class_weight", "constant", "priors"),
    *("estimator", "max_samples", "n_neighbors", "validation_fraction"),
}


def check_recipe(recipe: Recipe) -> None:
    for member in recipe.members:
        try:
            check_recipe(member)
        except UserError as error:
            raise UserError(f"members, {quoted(member.model.name)}: {error}") from None
    check_estimator(recipe.model)
    if recipe.model.tune:  # A search leaves out the combinations that fail.
        _check_grid(recipe)
    else:
        _smoke_fit(recipe.model)


def check_estimator(spec: ModelSpec) -> None:
    estimator = build_estimator(spec, seed=0)
    is_regression = hasattr(estimator, "__sklearn_tags__") and is_regressor(estimator)
    if is_regression or not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
        raise UserError(f"estimator: {kind_of(spec).estimator} is not a classifier.")
    if ignored := ignored_params_in(estimator):
        raise UserError(f"params: {ignored[0]}")
    for key, value in estimator.get_params().items():
        if key.endswith("decision_function_shape") and value == "ovo":
            raise UserError(f"params: {key} 'ovo' gives no score per class. Remove it.")
        if key.endswith("hidden_layer_sizes") and not _are_sizes(value):
            raise UserError(f"params: {key} takes whole numbers from 1, as in [32, 16].")
    try:
        clone(estimator)
        # scikit-learn has no public way to check values before a fit.
        for part in (estimator, *estimator.get_params().values()):
            if is_estimator(part) and hasattr(part, "_parameter_constraints"):
                part._validate_params()
    except (TypeError, ValueError, RuntimeError) as error:
        raise UserError(f"params: {error}") from None


def _are_sizes(layers: Any) -> bool:
    sizes = layers if isinstance(layers, list | tuple) else [layers]
    return all(isinstance(size, int | np.integer) and size > 0 for size in sizes)


def _check_grid(recipe: Recipe) -> None:
    grid = grid_of(recipe.model)
    for alias, key in kind_of(recipe.model).aliases.items():
        if alias in grid and key in grid:
            raise UserError(f"tune: {alias} and {key} are one parameter. Remove one of them.")
    first = {key: values[0] for key, values in grid.items()}
    for key, values in grid.items():
        for value in values:
            try:
                check_estimator(recipe.with_params(first | {key: value}).model)
            except UserError as error:
                raise UserError(f"tune: {str(error).removeprefix('params: ')}") from None


def _smoke_fit(spec: ModelSpec) -> None:
    """Only a fit reveals a built-in kind's parameters that are valid but do not go together."""
    keys = {key.split("__")[-1] for key in spec.params}
    if spec.kind is None or not keys or keys & DATA_BOUND:
        return
    estimator = build_estimator(spec, seed=0)
    rounds = {"max_iter", "n_estimators"} & estimator.get_params().keys()
    estimator.set_params(**dict.fromkeys(rounds, 1))
    y = np.arange(ROWS) % 2
    try:
        with reproducibly(0):
            estimator.fit(y[:, None] + np.random.default_rng(0).random((ROWS, 2)), y)
    except Exception as error:  # LightGBM has errors of its own.
        raise UserError(f"params: {error}") from None
