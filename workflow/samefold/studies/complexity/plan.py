"""One task per data set and curve. Snakemake imports this, so it stays light."""

from collections.abc import Iterator, Sequence

from samefold.config import Config
from samefold.models.recipe import Recipe
from samefold.studies.complexity.settings import Complexity
from samefold.studies.task import Study, Task, textbook

CURVE = "samefold.studies.complexity.compute:curve"


def tasks(config: Config, study: Complexity) -> Iterator[Task]:
    # The values run from the simplest model to the most complex.
    curves: tuple[tuple[str, dict[str, float], str, Sequence[float]], ...] = (
        ("svm_rbf", {"C": study.C}, "kernel_scale", sorted(set(study.kernel_scales), reverse=True)),
        ("knn", {}, "n_neighbors", sorted(set(study.neighbours), reverse=True)),
        ("decision_tree", {}, "max_depth", sorted(set(study.depths))),
    )
    # An error rate needs a share of right answers.
    metric = "accuracy" if config.metric == "accuracy" else "balanced_accuracy"
    shared = {"rows": study.rows, "folds": study.folds, "metric": metric}
    is_weighted = config.class_weights == "balanced"
    for dataset in config.datasets:
        for kind, params, parameter, values in curves:
            if values:
                model = textbook(kind, **params)
                recipe = Recipe(model=model, seed=config.seed, is_weighted=is_weighted)
                settings = {"parameter": parameter, "values": values, **shared}
                yield Task(CURVE, dataset.name, recipe, settings)


STUDY = Study(
    "Over- and underfitting",
    tasks,
    "samefold.studies.complexity.figures:draw",
    about="Training and test error as a model grows more flexible",
)
