"""What a saved model answers from Python, under whichever samefold is imported."""

import numpy as np
import pandas as pd

import samefold

ATTRIBUTES = ("name_", "positive_", "threshold_", "threshold_source_", "chosen_", "weights_")
ARRAYS = ("classes_", "feature_names_in_")
METHODS = ("predict", "predict_proba", "decision_function")
VALIDATED = ("accuracy", "balanced_accuracy", "auc", "log_loss")


def as_a_frame(table):
    if table.suffix == ".parquet":
        return pd.read_parquet(table)
    if table.suffix == ".sav":
        return pd.read_spss(table)
    notation = {"sep": ";", "decimal": ","} if "german" in table.name else {}
    return pd.read_csv(table, keep_default_na=False, na_values=[""], **notation)


def answers_of(file, table, trust):
    """As plain values, which JSON holds."""
    model, rows = samefold.load_model(file, trust), as_a_frame(table)
    found = {name: getattr(model, name) for name in (*ATTRIBUTES, *ARRAYS)}
    found |= {name: getattr(model, name)(rows) for name in METHODS if hasattr(model, name)}
    metrics = samefold.validate(model, table).tables["metrics"]
    overall = metrics[metrics["class"].isna()].set_index("metric")["value"].dropna()
    found["validated"] = {name: overall[name] for name in VALIDATED if name in overall}
    return {name: np.asarray(value).tolist() for name, value in found.items()}
