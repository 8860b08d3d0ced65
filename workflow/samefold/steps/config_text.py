"""The config that is kept beside the results."""

import yaml

from samefold.config import Config
from samefold.tracking.address import without_password


def config_as_used(config: Config) -> str:
    """Every setting that decides a result, so that a later release's defaults change nothing."""
    # Not as JSON, which would turn `C: .inf` into null and a class's number into text.
    settings = config.model_dump(exclude={"folds_per_job"})
    for key in ("datasets", "models"):
        entries = getattr(config, key)
        settings[key] = [entry.model_dump(exclude_defaults=True) for entry in entries]
    # A cohort inherits how its data set is read, so a key that is set to its default matters.
    for entry, spec in zip(settings["datasets"], config.datasets, strict=True):
        if spec.resampling:
            entry["resampling"] = spec.resampling.model_dump()
        if spec.external:
            entry["external"] = [item.model_dump(exclude_unset=True) for item in spec.external]
    settings = without_password(settings)
    return yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, default_flow_style=None)
