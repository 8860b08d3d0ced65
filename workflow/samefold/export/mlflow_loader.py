"""MLflow's entry point. It and all that it imports are copied into every MLflow model."""

from pathlib import Path
from typing import Any

import pandas as pd

from samefold.export.archive import load_archive, types_in
from samefold.export.predictor import Predictor


class ServedPredictor(Predictor):
    def predict(self, model_input: pd.DataFrame, params: Any = None) -> pd.DataFrame:
        """Given by columns that all hold text, the rows come from MLflow as one row of lists."""
        if len(model_input) == 1 and any(isinstance(cell, list) for cell in model_input.iloc[0]):
            model_input = pd.DataFrame(model_input.iloc[0].to_dict())
        return super().predict(model_input)


def _load_pyfunc(path: str) -> ServedPredictor:
    """Whoever loads an MLflow model runs its code, so trusts its types."""
    return ServedPredictor(load_archive(Path(path), types_in(Path(path))))
