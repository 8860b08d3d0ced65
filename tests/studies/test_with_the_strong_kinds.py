"""Every study copes with the kinds that have no place in the demonstration."""

import samefold
from example_tables import QUICK, untidy

KINDS = ("extra_trees", "lightgbm", "lightgbm_rotated")
MODELS = [
    *({"kind": kind, "params": QUICK[kind], "calibrate": False} for kind in KINDS),
    {"kind": "spline_logistic", "params": {"C": 1}, "calibrate": False},
    "svm_linear",
    {"kind": "ensemble", "members": ["spline_logistic", "gaussian_nb"]},
]


def test_no_task_fails_and_the_page_is_drawn(tmp_path):
    data = untidy(90, ("a", "b"))
    results = samefold.compare(
        data.features.assign(late=data.rows % 7 / 2),
        data.target,
        models=MODELS,
        resampling={"folds": 2},
        tuning={"folds": 2},
        studies=["surfaces", "timing", "learning", "explain", "strengths"],
        timing={"rows": [100, 200]},
        learning={"sizes": 2},
        strengths={"repeats": 2},
        cores=1,
        progress=False,
    )
    findings = results._plots.contents.findings
    assert [
        (task.function, task.model, found.failure) for task, found in findings if found.failure
    ] == []
    strengths = results.tables["strengths"]
    assert strengths.model.nunique() == len(MODELS)
    # The study calibrates no model unasked, and an SVM alone has no probabilities to rate.
    unrated = strengths[strengths.value.isna()]
    assert unrated[["model", "property"]].to_numpy().tolist() == [["svm_linear", "scoring"]]
    results.report(tmp_path / "report.html")
