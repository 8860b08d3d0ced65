"""Imported once by the process that workers are forked from."""

import gc
import importlib

# Collecting during imports finds nothing, and collecting what they made would copy its pages.
gc.disable()
for module in ("data", "train", "score"):
    importlib.import_module(f"samefold.steps.{module}")
for module in ("ensemble", "naive_bayes", "neural_network"):
    importlib.import_module(f"sklearn.{module}")
importlib.import_module("samefold.steps.shortcuts").take_shortcuts()
gc.freeze()
gc.enable()
