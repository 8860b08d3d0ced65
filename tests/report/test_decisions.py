"""Page, terminal and notebook say where the threshold comes from, and what the final model is."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import samefold
from projects import unlinked
from samefold.config import Config
from samefold.drawing.palette import model_styles

MODELS = ["logistic_regression", {"kind": "svm_linear", "calibrate": True}]


def table(*sizes):
    y = np.repeat(np.arange(len(sizes)), sizes)
    features = np.random.default_rng(0).normal(size=(len(y), 2)) + 1.5 * y[:, None]
    return pd.DataFrame(features, columns=["a", "b"]).assign(y=np.array(["no", "yes", "odd"])[y])


def compared(frame, models=MODELS, **settings):
    usual = {"resampling": {"folds": 2}, "tuning": {"folds": 2}, "cores": 1, "progress": False}
    return samefold.compare(frame, target="y", models=models, **usual | settings)


def as_text(markup):
    return html.unescape(re.sub("</?code>", "`", markup))


@pytest.mark.parametrize(
    ("sizes", "settings", "words"),
    [
        (
            (180, 20),
            {},
            "called 'yes' if its score reaches a threshold of 0.1, that class's prevalence",
        ),
        ((180, 20), {"metric": "accuracy"}, "threshold of 0.5"),
        ((90, 90), {}, "finds likeliest. For probabilities, that is a threshold of 0.5"),
        ((180, 20), {"costs": {"false_negative": 3}}, "0.25, which follows from the costs of 3"),
        ((180, 20), {"operating_point": {"threshold": 0.2}}, "0.2, as the settings ask"),
        ((180, 20), {"operating_point": {"specificity": 0.8}}, "specificity of at least 0.8"),
        ((120, 60, 20), {}, "highest probability relative to its prevalence"),
        ((60, 60, 60), {"costs": {}}, "`costs` has no effect with more than two classes"),
    ],
)
def test_the_threshold_and_its_origin_are_stated(sizes, settings, words):
    results = compared(table(*sizes), **settings)
    assert words in results.summary
    assert words in as_text(results._repr_html_())


def test_the_page_states_the_threshold_beside_each_rate_and_the_ensembles_weights(tmp_path):
    results = compared(table(180, 20), [*MODELS, "ensemble"], final_model="ensemble")
    page = as_text(unlinked(results.report(tmp_path / "report.html")))
    assert (results.model.name_, results.model.threshold_) == ("ensemble", pytest.approx(0.1))
    starts = (
        "Shaded rows",
        "FPR: ",
        r"(?s)By class(?:(?!</table>).)*</table>\s*</div>\s*<p",
        "was refitted",
    )
    for start in starts:
        assert re.search(
            f"{start}[^<]*if its score reaches a threshold of 0.1, that class's prevalence", page
        )
    assert re.search(r"calibrated on the training rows for [^.]*Linear SVM", page)
    summary = compared(table(180, 20), final_model="svm_linear").summary
    assert "calibrated on the training rows for Linear SVM." in summary
    for text in (page, results.summary):
        assert "The final model is Ensemble" in text
        members = re.search(r"Ensemble is a weighted mean of (.*), on average", text)[1]
        assert sum(map(float, re.findall(r"\((.*?)\)", members))) == pytest.approx(1, abs=0.011)


def test_on_noise_nothing_is_recommended_and_the_summary_says_why_a_model_is_kept():
    noise = table(60, 60).assign(y=np.random.default_rng(1).choice(["no", "yes"], 120))
    results = compared(noise)
    assert not results.tables["verdict"]["recommended"].any()
    assert "although no model is recommended" in results.summary
    assert len(results.model.predict(noise)) == 120


def test_every_model_of_an_effort_has_a_colour_of_its_own():
    styles = model_styles(Config(effort="thorough").models)
    assert len({style.colour for style in styles.values()}) == len(styles)


@pytest.mark.parametrize(
    ("settings", "warnings"),
    [
        ({"metric": "balanced_accuracy"}, set()),
        ({"metric": "accuracy", "models": ["logistic_regression"]}, {"imbalance"}),
        ({"models": [DecisionTreeClassifier()]}, {"overfit", "calibration"}),
    ],
)
def test_a_warning_is_given_only_where_it_holds(settings, warnings):
    usual = {"models": ["logistic_regression", DecisionTreeClassifier()]}
    checks = compared(table(330, 30), **usual | settings).tables["checks"]
    assert set(checks.query("status == 'warning'")["check"]) - {"no_signal"} == warnings
