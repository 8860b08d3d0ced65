"""Which installed libraries stand behind an import, found without importing anything."""

import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.metadata import PackageNotFoundError, distribution, packages_distributions
from pathlib import Path

from packaging.requirements import Requirement


def installed_behind(modules: Iterable[str]) -> list[str]:
    """The names and versions of the top-level modules' libraries, and of all that these require."""
    specs = (PathFinder.find_spec(name) for name in modules if name not in sys.stdlib_module_names)
    waiting = {name for spec in specs if spec for name in _providers(spec)}
    found: dict[str, str] = {}
    while waiting:
        name = waiting.pop()
        found[name], required = _described(name)
        waiting |= required - found.keys()
    return sorted(set(filter(None, found.values())))


def is_installed(spec: ModuleSpec) -> bool:
    return bool(_providers(spec))


def _providers(spec: ModuleSpec) -> list[str]:
    """Not those in editable mode, whose code changes while their version stays."""
    folders = {Path(at).parent for at in spec.submodule_search_locations or [spec.origin or ""]}
    # A damaged installation can leave a library without a name.
    return [
        name for name in _by_module().get(spec.name, ()) if name and _folder_of(name) in folders
    ]


@cache
def _by_module() -> Mapping[str, list[str]]:
    return packages_distributions()


@cache
def _folder_of(name: str) -> Path | None:
    library = distribution(name)
    return Path(str(library.locate_file(""))) if library.read_text("RECORD") else None


@cache
def _described(name: str) -> tuple[str, frozenset[str]]:
    """Its name with its version, and what it requires. Neither, if it is not installed."""
    with suppress(PackageNotFoundError):
        about = distribution(name).metadata
        needs = map(Requirement, about.get_all("Requires-Dist") or ())
        always = (need for need in needs if not need.marker or need.marker.evaluate({"extra": ""}))
        return f"{about['Name']}-{about['Version']}", frozenset(need.name for need in always)
    return "", frozenset()
