"""MLflow's entry point. It and all that it imports are copied into every MLflow model."""

from pathlib import Path

from samefold.export.archive import load_archive, types_in
from samefold.export.predictor import Predictor


def _load_pyfunc(path: str) -> Predictor:
    """Whoever loads an MLflow model runs its code, so trusts its types."""
    return Predictor(load_archive(Path(path), types_in(Path(path))))
