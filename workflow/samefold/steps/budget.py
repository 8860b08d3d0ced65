"""Choose the models and studies that fit into the config's `budget`."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, inf
from statistics import median
from time import time
from timeit import repeat

from samefold.checks import LEAK_CHECKS, Check
from samefold.checks.retrials import QUESTIONS
from samefold.config import Config
from samefold.config.budgets import Offers
from samefold.datasets.dataset import Dataset
from samefold.datasets.splits import Folds
from samefold.evaluation.costs import Costs
from samefold.evaluation.race import is_raced
from samefold.messages import UserError, duration
from samefold.models.recipe import Recipe
from samefold.steps.attempt import Attempt
from samefold.steps.importance import splits_to_refit
from samefold.studies.catalogue import planned_tasks, study_problems

# Timed fits are a rough guide, so this much of the time is planned.
PLANNED_SHARE = 0.9
TIMED_SHARE = 1 / 100
# In the worst case nobody leaves a race, and its samples come on top.
RACE_FACTOR = 1.15
MOST_BUSY_CORES = 4


@dataclass(frozen=True)
class Overhead:
    """Seconds of one core for all but the fits, on a machine whose `_slowness` is 1."""

    run: float
    job: float
    model: float
    million_predictions: float


IN_PYTHON = Overhead(0.3, 0.005, 0.05, 10)
WORKFLOW = Overhead(3.5, 0.02, 0.1, 14)
TRACKING = Overhead(3.3, 0.015, 0.02, 0)
SECONDS_A_TASK = 0.3
SECONDS_OF_THE_LOOP = 0.055


def choose(
    data: Sequence[Dataset],
    folds: Sequence[Folds],
    checks: Sequence[Sequence[Check]],
    config: Config,
    in_python: bool,
    attempt: Attempt,
) -> list[int]:
    """Places among the `Offers`. The attempt's deadline is the budget's end."""
    budget, offers, slowness = config.budget or inf, Offers(config), _slowness()
    tables = [
        _Table(*parts, config.seed, budget * TIMED_SHARE)
        for parts in zip(data, folds, checks, strict=True)
    ]

    def ends_after(chosen: list[int]) -> float:
        own = offers.config_with(chosen)
        if any(study_problems(own)):  # It names a model that is not there yet.
            return inf
        needed = _seconds(own, tables, slowness, in_python, attempt.threads)
        return budget - (attempt.deadline - time()) + needed

    if (least := ends_after([])) > budget:
        what = "its quickest comparison" if offers.chooses_models else "the listed `models`"
        enough = duration(10 * ceil(least / PLANNED_SHARE / 10))
        raise UserError(
            f"The budget of {duration(budget)} is too short: this table needs about "
            f"{duration(ceil(least))} for {what}. Set `budget: {enough}`, or more."
        )
    chosen, spent = list[int](), least
    for place in range(len(offers.items)):
        if spent > (PLANNED_SHARE - 2 * TIMED_SHARE) * budget:  # Timing another takes the rest.
            break
        if (then := ends_after([*chosen, place])) <= PLANNED_SHARE * budget:
            chosen.append(place)
            spent = then
        else:
            spent = ends_after(chosen)
    return chosen


class _Table:
    def __init__(
        self, data: Dataset, folds: Folds, checks: Sequence[Check], seed: int, allowance: float
    ) -> None:
        self.data, self.folds, self.costs = data, folds, Costs(data, folds, allowance)
        trials = filter(None, (question.trial(data, folds, seed) for question in QUESTIONS))
        self.retrials = sum(len(trial.splits) + bool(trial.control) for trial in trials)
        self.has_leak = any(at.check in LEAK_CHECKS and at.status == "warning" for at in checks)


def _seconds(
    config: Config, tables: Sequence[_Table], slowness: float, in_python: bool, cores: int
) -> float:
    overheads = [IN_PYTHON] if in_python else [WORKFLOW, *[TRACKING] * bool(config.tracking)]
    tasks = sum(task.study in config.studies for task in planned_tasks(config))
    spread, last = slowness * (sum(each.run for each in overheads) + SECONDS_A_TASK * tasks), 0.0
    for spec, table in zip(config.datasets, tables, strict=True):
        recipes, costs = [Recipe.of(config, spec, model) for model in config.models], table.costs
        millions = table.folds.assignment.size * len(table.data.classes) / 2e6
        spread += (slowness * len(recipes)) * sum(
            each.model + each.job * len(table.folds) + each.million_predictions * millions
            for each in overheads
        )
        races = config.race and is_raced(table.data)
        spread += costs.of_the_folds(recipes) * (RACE_FACTOR if races else 1)
        whole = len(table.data.target) / len(table.folds[len(table.folds) - 1].train)
        fits = list(map(costs.of_one_fit, recipes))
        spread += whole * sum(map(sum, fits)) * bool(spec.external)
        # The slowest may be the final model, and then is also tested on the harder splits.
        slowest = max(range(len(fits)), key=lambda at: sum(fits[at]))
        again = table.retrials * sum(fits[slowest])
        again += table.has_leak * costs.of_the_folds([recipes[slowest]])
        again += len(splits_to_refit(table.data, table.folds)) * fits[slowest].fit
        final = whole * fits[slowest].fit
        last += max(again, final) if cores > 1 else again + final
    # A model's folds are its only jobs, and not all cores are busy to the end.
    return spread / min(1 + 0.85 * (cores - 1), MOST_BUSY_CORES) + last


def _slowness() -> float:
    def loop() -> None:
        sorted(str(number * 7919 % 10007) for number in range(100_000))

    return median(repeat(loop, number=1, repeat=3)) / SECONDS_OF_THE_LOOP
