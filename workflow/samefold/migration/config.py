"""Read a config of an earlier format as one of today's. No other code knows of versions."""

from typing import Any

CONFIG_VERSION = 3
# Only a config that was kept beside the results spells out all of these.
KEPT_RESAMPLING = {"method", "folds", "repeats", "test_size", "column", "date_format"}
# No column is dropped any more for its rare categories.
RETIRED_KEYS = {"rare_levels"}


def migrated(settings: dict[str, Any]) -> dict[str, Any]:
    """What the config sets stays. What it leaves open gets today's defaults."""
    if isinstance(datasets := settings.get("datasets"), list | tuple):
        settings = settings | {"datasets": list(map(without_retired_keys, datasets))}
    if str(settings.get("version", 1)).removesuffix(".0") not in ("1", "2"):
        return settings
    settings = settings | {"version": CONFIG_VERSION}
    if "models" in settings:
        settings["models"] = _without_versions(settings["models"])
    is_kept = isinstance(top := settings.get("resampling"), dict) and set(top) == KEPT_RESAMPLING
    if is_kept and isinstance(datasets := settings.get("datasets"), list):
        settings["datasets"] = list(map(_with_ten_folds, datasets))
    return settings


def without_retired_keys(dataset: Any) -> Any:
    if not isinstance(dataset, dict):
        return dataset
    return {key: value for key, value in dataset.items() if key not in RETIRED_KEYS}


def _without_versions(models: Any) -> Any:
    """A model could name the version whose defaults it had."""
    if isinstance(models, list | tuple):
        return list(map(_without_versions, models))
    if not isinstance(models, dict):
        return models
    entry = {key: value for key, value in models.items() if key != "version"}
    return entry | {key: _without_versions(entry[key]) for key in entry.keys() & {"members"}}


def _with_ten_folds(dataset: Any) -> Any:
    """A kept config left out a data set's own number of folds where that was ten."""
    if isinstance(dataset, dict) and isinstance(own := dataset.get("resampling"), dict):
        return dataset | {"resampling": {"folds": 10} | own}
    return dataset
