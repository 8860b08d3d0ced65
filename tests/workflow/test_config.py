"""A bad config stops before any job, and the shipped files agree with the typed config."""

import json
import re

import jsonschema
import pytest
import yaml

from projects import ROOT
from samefold.cli.schema import schema_text
from samefold.cli.template import config_text
from samefold.config import Config
from samefold.engine.loading import load_config
from samefold.engine.plan import Plan
from samefold.engine.stages import Stages
from samefold.messages import UserError
from samefold.steps.config_text import config_as_used

SCHEMA = json.loads(schema_text())
SHIPPED = sorted(ROOT.glob("config/**/*.yaml"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sede: 1", "sede: unknown key 'sede'. Did you mean 'seed'?"),
        ("resampling: {fold: 3}", "resampling.fold: unknown key 'fold'. Did you mean 'folds'?"),
        ("resampling: {folds: 1}", "resampling.folds: "),
        ("metric: acuracy", "metric: unknown metric 'acuracy'. Did you mean 'accuracy'?"),
        ("models: [randomforest]", "models[0].kind: unknown model 'randomforest'. Did you mean"),
        ("models: [knn, knn]", "models: duplicate name 'knn'"),
        ("models: [{kind: knn, parms: {}}]", "models[0].parms: unknown key 'parms'. Did you mean"),
        ("datasets: [moon]", "Did you mean 'moons'?"),
        ("datasets: []", "datasets: at least one entry"),
        ("datasets: [{path: none.csv, target: y}]", "datasets[0].path: there is no file"),
        ("studies: [surface]", "Did you mean 'surfaces'?"),
        ("final_model: forest", "final_model: unknown model"),
        ("tracking: {url: x}", "Did you mean 'uri'?"),
        ("version: 4", "Upgrade samefold"),
        ("effort: fast", "effort: it should be 'quick', 'standard' or 'thorough'"),
        ("final_model: bets", "Did you mean 'best'?"),
        ("costs: {false_negative: 0}", "costs.false_negative: "),
        ("operating_point: {threshold: 20}", "operating_point.threshold: "),
        ("operating_point: {threshold: 0.2, ppv: 0.5}", "name exactly one"),
        ("{costs: {}, operating_point: {ppv: 0.5}}", "both set the threshold"),
        ("resampling: {folds: 100, repeats: 100}", "the limit is 100,000"),
    ],
)
def test_the_message_names_the_key_and_the_fix(text, message):
    with pytest.raises(UserError, match=re.escape(message)):
        Plan(load_config(yaml.safe_load(text)))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"sede": 1}, "Did you mean 'seed'?"),
        ({"models": [{"kind": "knn", "params": {"n_neighbours": 1}}]}, "'n_neighbors'"),
    ],
)
def test_snakemake_stops_before_any_job_without_a_traceback(project, settings, message):
    output = project.configure(**settings).snakemake(status=1)
    assert message in output and "Traceback" not in output
    assert not project.written("data/derived/*/*")


def test_a_key_that_is_set_twice_is_refused(project):
    (project / "settings.yaml").write_text("models: [knn]\nseed: 1\nmodels: [mlp]\n")
    assert "'models' is set twice, on lines 1 and 3" in project.snakemake(status=1)


def test_the_config_beside_the_report_is_the_one_that_was_used():
    settings = """
    datasets: [{generator: blobs, name: '007', resampling: {method: holdout}, positive: 1}]
    models:
      - {kind: logistic_regression, params: {C: .inf, class_weight: {0: 1, 1: 5}}}
      - {kind: decision_tree, params: {max_depth: null}, tune: {min_samples_leaf: [1, 5]}}
      - {name: lda, estimator: sklearn.discriminant_analysis.LinearDiscriminantAnalysis}
    operating_point: {sensitivity: 0.9}
    studies: [sweeps, learning]
    tracking: false
    """
    config = load_config(yaml.safe_load(settings))
    again = load_config(yaml.safe_load(config_as_used(config)))
    assert Stages(Plan(again)).report == Stages(Plan(config)).report


def test_the_shipped_config_and_schema_are_the_generated_ones():
    assert (ROOT / "config/config.yaml").read_text() == config_text(is_demonstration=True)
    assert (ROOT / "config/samefold.schema.json").read_text() == schema_text(), "run `make config`"


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.name)
def test_shipped_configs_satisfy_the_types_and_the_schema(path):
    settings = yaml.safe_load(path.read_text())
    jsonschema.validate(settings, SCHEMA)
    assert Config.model_validate(settings).models[-1].kind == "baseline"


@pytest.mark.parametrize("text", ["sede: 1", "models: [randomforest]", "seed: many"])
def test_the_schema_refuses_what_the_types_refuse(text):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.safe_load(text), SCHEMA)


def test_the_manual_names_every_key():
    manual = " ".join(
        path.read_text() for path in (ROOT / "config/README.md", *ROOT.glob("docs/**/*.md"))
    )
    keys = {
        key for part in (SCHEMA, *SCHEMA["$defs"].values()) for key in part.get("properties", ())
    }
    assert {key for key in keys if not re.search(rf"\b{key}\b", manual)} == set()
