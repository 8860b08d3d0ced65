"""The libraries that a recipe's estimators come from."""

from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import packages_distributions, version
from sys import stdlib_module_names

from samefold.messages import UserError
from samefold.models.catalogue import kind_of
from samefold.models.estimators import build_estimator, parts_of
from samefold.models.libraries import libraries_of
from samefold.models.recipe import Recipe


def versions_behind(recipes: Iterable[Recipe]) -> dict[str, str]:
    """Beyond scikit-learn. The user's own modules have no version, and are left out."""
    packages = set()
    for spec in (each.model for recipe in recipes for each in (recipe, *recipe.members)):
        packages.add(kind_of(spec).estimator.partition(".")[0])
        if spec.estimator is not None or spec.params:  # Either may hold any estimator.
            with suppress(UserError):
                packages.update(*map(libraries_of, parts_of(build_estimator(spec, seed=0))))
    packages -= {"sklearn", "samefold", *stdlib_module_names}
    # Only another library than ours is worth the slow search through all installed packages.
    providers = packages_distributions() if packages - {"lightgbm"} else {"lightgbm": ["lightgbm"]}
    return {name: version(providers[name][0]) for name in sorted(packages) if name in providers}
