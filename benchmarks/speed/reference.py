"""Hand samefold's own pipelines and folds to scikit-learn."""

import pickle
import sys
from pathlib import Path

from sklearn.pipeline import make_pipeline

from benchmarks.speed.stopwatch import Command, Contender
from benchmarks.speed.workloads import Settings
from samefold.datasets.generators import generate
from samefold.datasets.reading import read_dataset
from samefold.datasets.splits import make_folds
from samefold.engine.loading import load_config
from samefold.models.estimators import build_estimator
from samefold.models.preprocessing import build_preprocessing, inputs_of
from samefold.models.training import Training

SCRIPT = Path(__file__).parent / "contenders" / "with_cross_validate.py"


def cross_validate(settings: Settings, *options: str) -> Contender:
    """Reading and splitting are done beforehand, and samefold's added baseline is left out."""
    config, jobs = load_config(settings), []
    for spec in config.datasets:
        resampling = config.resampling_of(spec)
        data = read_dataset(spec, resampling) if spec.path else generate(spec, config.seed)
        folds = make_folds(data.target, resampling, config.seed, data.groups, data.blocks)
        pipelines = [
            make_pipeline(
                build_preprocessing(
                    inputs_of(model), Training(data.features, data.target), config.seed
                ),
                build_estimator(model, config.seed, data.classes, len(folds[0].train)),
            )
            for model in config.models[: len(settings["models"])]
        ]
        splits = [(split.train, split.test) for split in folds]
        jobs.append((pipelines, data.features, data.target, splits))

    def prepare(folder: Path) -> Command:
        (folder / "jobs.pickle").write_bytes(pickle.dumps(jobs))
        return [sys.executable, SCRIPT, *options]

    return prepare
