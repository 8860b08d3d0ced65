"""Score fitted models on a cohort, and set it beside the development table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from samefold.datasets.dataset import Dataset
from samefold.datasets.labels import matches
from samefold.datasets.schema import Schema
from samefold.datasets.subgroups import subgroup_columns
from samefold.evaluation.external.description import Description, Overlap, Size
from samefold.evaluation.external.profile import Profile, class_counts, group_count
from samefold.evaluation.external.scoring import pairs_on_cohort, score_on_cohort
from samefold.evaluation.external.shift import describes, shifts
from samefold.evaluation.inference.design import Design
from samefold.evaluation.levels import levels_of
from samefold.evaluation.predictions import Predictions
from samefold.evaluation.results import CohortResult, Fit, ScoredModel
from samefold.evaluation.subgroups import subgroups_of


@dataclass(frozen=True)
class Development:
    """What is known of the table that the models were fitted on."""

    trained: Schema
    positive: int | None
    profile: Profile | None
    table: Dataset | None


def cohort_result(
    name: str,
    source: str,
    cohort: Dataset,
    tested: Mapping[str, tuple[Fit, Predictions]],
    development: Development,
    overlap: Overlap | None,
    metric: str,
    subgroups: Sequence[str],
    categorical: Sequence[str] = (),
) -> CohortResult:
    """`tested` is by model. Models and subgroups are compared in `metric`."""
    present = [column.name for column in cohort.columns]
    lacks = {column: "subgroups" for column in subgroups if not matches(column, present)}
    levels = levels_of(subgroup_columns(cohort, subgroups, categorical, absent_ok=True), cohort)
    design_of = partial(Design.of_fixed_model, groups=cohort.groups)
    scored = []
    trained, profile = development.trained, development.profile
    for model, (fit, predictions) in tested.items():
        if profile and predictions.are_shares_of(np.array(profile.counts)):
            predictions = replace(predictions, is_prior=True)
        own = score_on_cohort(model, fit, predictions, cohort)
        if own.is_complete:
            own = replace(own, subgroups=subgroups_of(predictions, design_of, levels, metric))
        scored.append(ScoredModel(own, predictions))
    for role, column in (("id", trained.id), ("group", trained.group and trained.group.column)):
        if column and role not in cohort.carried:
            lacks[column] = role
    about = Description(
        name=name,
        source=source,
        classes=cohort.classes,
        positive=development.positive,
        size=Size(class_counts(cohort), group_count(cohort)),
        development=Size(profile.counts, profile.groups) if profile else None,
        shifts=tuple(shifts(profile, cohort)) if profile else None,
        overlap=overlap,
        is_development=profile is not None and describes(profile, cohort),
        lacks=lacks,
        left_out=cohort.left_out,
        notes=cohort.notes,
    )
    models = tuple(model for model, _ in scored)
    return CohortResult(about, models, pairs_on_cohort(scored, cohort, metric))
