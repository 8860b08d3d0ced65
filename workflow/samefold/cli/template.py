"""The commented configs that the commands write. config/config.yaml is the demonstration's."""

import math
from collections.abc import Sequence
from textwrap import indent
from typing import Any

import yaml

from samefold.cli.schema import SCHEMA_FILE
from samefold.config import CONFIG_VERSION, DEFAULT_DATASETS, Config
from samefold.config.efforts import DEMONSTRATION, models_of
from samefold.studies.catalogue import STUDIES

# The other studies teach about classifiers in general, or take long on a large table.
STUDIES_FOR_A_TABLE = ("surfaces",)

TEMPLATE = """\
# yaml-language-server: $schema={schema}
# Every key has a default. Paths start from the folder that you run in.
version: {version}
seed: 0

# Ranks the models. One of auc, balanced_accuracy, f1, mcc, average_precision, log_loss, ...
metric: {metric}

# Other methods: holdout (test_size), leave_one_out, time (column), predefined (column).
resampling: {{method: kfold, folds: {folds}, repeats: 1}}

datasets:
{datasets}
  # A table of your own:
  # - path: data/patients.xlsx
  #   target: outcome          # the column that holds the classes
  #   group: patient           # rows that must stay on one side of every split
  #   positive: died           # the class that sensitivity, PPV and F1 describe
  #   id: visit                # names a row in `predictions`
  #   sample_weight: weight    # for how many of the population each row stands
  #   follow_up: {{column: days, horizon: 365}}   # the target then says if the event was seen
  #   centre: hospital         # each is left out in turn, in place of `resampling`
  #   subgroups: [sex]         # also gives the scores in these columns' subgroups
  #   external: [other.xlsx]   # cohorts that every model is tested on, and never trained on
  #   drop: [bed]              # or `features`, to list the columns to keep
  #   categorical: [site]      # numbers that are codes; also: numeric, dates, text
  #   missing: {{age: [999]}}    # besides NA, ? and the like; a list holds for every column
  #   skip_rows: [2]           # such as a row of units
  #   header: true             # also: columns, separator, decimal, date_format, encoding, sheet

{models}

# Any of {every_study}.
studies: [{studies}]

# margin: 0.01                          # differences up to this count as equivalent
# class_weights: balanced               # every class weighs the same in training
# operating_point: {{sensitivity: 0.9}}   # a threshold, chosen inside the training folds
# costs: {{false_negative: 5}}            # or a threshold from what each mistake costs
{final_model:<39} # or a name; saved in place of the recommended model
# figures: {{formats: [svg, png], points: false}}

# Seconds for one fit.
time_limit: 600

# MLflow logs to MLFLOW_TRACKING_URI, or else to mlflow.db. `tracking: false` turns it off.
tracking: {{experiment: samefold}}
"""
MORE_MODELS = """\
  # - {name: 1nn, kind: knn, params: {n_neighbors: 1}, calibrate: false}
  # - {name: tuned_svm, kind: svm_rbf, tune: {C: [0.1, 1, 10]}}   # or tune: true
  # - {name: lda, estimator: sklearn.discriminant_analysis.LinearDiscriminantAnalysis}"""
TEXTBOOK_MODELS = """\
# The textbook's models, with its settings in `params`. For a table of your own, remove this list:
# the default models are stronger. A baseline that ignores the features is always added.
models:
{models}
{more}"""
MODELS_OF_AN_EFFORT = """\
# Chooses the models: quick, standard, or thorough, which tunes them.
effort: {effort}
{budget:<19} # or let the time for the whole run choose them

# Or uncomment this list, which then replaces the effort's. A baseline is always added.
{models}"""


def config_text(
    table: dict[str, Any] | None = None,
    flags: dict[str, Any] | None = None,
    is_demonstration: bool = False,
) -> str:
    """For the table with this entry, or else for the generated data sets."""
    flags = flags or {}
    usual = Config()
    budget = f"budget: {inline(flags['budget'])}" if "budget" in flags else "# budget: 5m"
    if effort := flags.get(
        "effort", usual.effort if "budget" in flags or not is_demonstration else None
    ):
        listed = models_of(effort, False, bool(table and table.get("follow_up")))
        lines = f"models:\n{_entries(listed)}\n{MORE_MODELS}"
        models = MODELS_OF_AN_EFFORT.format(
            effort=effort, budget=budget, models=indent(lines, "# ")
        )
    else:
        models = TEXTBOOK_MODELS.format(models=_entries(DEMONSTRATION), more=MORE_MODELS)
    if table is None:
        datasets = _entries(DEFAULT_DATASETS)
    else:
        datasets = "  - " + "\n    ".join(
            inline({key: value})[1:-1] for key, value in table.items()
        )
    named = flags.get("final_model")
    return TEMPLATE.format(
        schema=SCHEMA_FILE,
        version=CONFIG_VERSION,
        metric=inline(flags.get("metric", usual.metric)),
        folds=usual.resampling.folds,
        datasets=datasets,
        models=models,
        every_study=", ".join(STUDIES),
        studies=", ".join(STUDIES if is_demonstration else STUDIES_FOR_A_TABLE),
        final_model=f"final_model: {inline(named)}" if named else "# final_model: best",
    )


def _entries(entries: Sequence[Any]) -> str:
    lines = []
    for entry in entries:
        if isinstance(entry, dict) and "members" in entry:
            members = indent(_entries(entry["members"]), "    ")
            lines += [f"  - kind: {entry['kind']}", "    members:", members]
        else:
            lines.append(f"  - {inline(entry)}")
    return "\n".join(lines)


def inline(value: object) -> str:
    """One line of YAML, quoted wherever the user's text needs it."""
    style = {"default_flow_style": True, "allow_unicode": True, "sort_keys": False}
    return str(yaml.safe_dump([value], width=math.inf, **style)).strip()[1:-1]  # type: ignore[call-overload]
