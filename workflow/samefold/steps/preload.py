"""What a worker imports while it waits for its first call."""

import gc
import importlib

# What imports make lives to the end, so the collector need not go through it.
gc.disable()
for module in ("data", "train", "score", "store"):
    importlib.import_module(f"samefold.steps.{module}")
for module in ("ensemble", "naive_bayes", "neural_network"):
    importlib.import_module(f"sklearn.{module}")
gc.freeze()
gc.enable()
