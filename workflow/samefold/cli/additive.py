"""Name the best additive model of the comparison that a saved model comes from."""

import shlex
from collections.abc import Mapping
from contextlib import suppress
from os.path import relpath
from pathlib import Path
from typing import Any

import pandas as pd

from samefold.config import ModelSpec
from samefold.config.files import read_config
from samefold.drawing.numbers import score, span
from samefold.evaluation.catalogue import METRICS
from samefold.messages import UserError, quoted
from samefold.models.catalogue import is_additive
from samefold.steps import paths

SERVING = "Any model can be served to other programs with `mlflow models serve`."
NONE_COMPARED = (
    "An additive model, such as logistic_regression or spline_logistic, has one. Compare it, and "
    "name it as the final model."
)


def best_additive(model_file: Path, contents: Mapping[str, Any]) -> str:
    """With what it gives up, and the command that saves it."""
    with suppress(UserError, OSError, LookupError, ValueError, TypeError):  # The file may be alone.
        return f"{_advice(model_file.resolve().parent.parent, contents)} {SERVING}"
    return f"{NONE_COMPARED} {SERVING}"


def _advice(results: Path, contents: Mapping[str, Any]) -> str:
    config, final = results / paths.CONFIG_USED, contents["name"]
    specs = map(ModelSpec.model_validate, read_config(config)["models"])
    names = [spec.name for spec in specs if is_additive(spec) and spec.name != final]
    verdict, pairs = (
        table[table["dataset"] == contents["dataset"]]
        for name in ("verdict", "pairs")
        for table in [pd.read_parquet(results / paths.TABLES / f"{name}.parquet")]
    )
    best = verdict[verdict["model"].isin(names)].dropna(subset="rank").sort_values("rank").iloc[0]
    pair = pairs[(pairs["model"] == best["model"]) & (pairs["other"] == final)].iloc[0]
    theirs = verdict.set_index("model")["value"][final]
    folder = results.parents[2] if results.parent.name == paths.EARLIER else results.parent
    command = ["samefold", "run", f"--final-model={best['model']}"]
    command += ["--configfile", relpath(config)] * (results != Path(paths.REPORTS).resolve())
    command += ["--directory", relpath(folder)] * (folder != Path.cwd().resolve())
    low, high, metric = pair["ci_low"], pair["ci_high"], METRICS[best["metric"]].title
    doubt = ", which may be chance" if low <= 0 <= high else ""
    return (
        f"The best additive model is {quoted(best['model'])}. Its {metric} is "
        f"{score(best['value'])} against {score(theirs)}, a difference of "
        f"{score(pair['difference'])} (95% interval {span(low, high)}){doubt}. "
        f"To save it in place of {quoted(final)}, run `{shlex.join(command)}`."
    )
