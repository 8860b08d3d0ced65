"""`results.plot`, and the examples that `compare` takes by name."""

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image
from sklearn.metrics import confusion_matrix

import samefold
from projects import patients
from samefold.drawing.rasters import Picture

BRIEFLY = {"resampling": {"folds": 2}, "tuning": {"folds": 2}, "cores": 1, "progress": False}
MODELS = ["logistic_regression", "knn"]


@pytest.fixture(scope="module")
def moons():
    return samefold.compare("moons", params={"n_samples": 120}, models=MODELS, **BRIEFLY)


def texts(figure):
    return [text.get_text() for text in figure.findobj(matplotlib.text.Text) if text.get_text()]


def test_every_name_gives_a_figure_whose_file_has_its_legend(moons, tmp_path):
    before = dict(matplotlib.rcParams)
    assert {"ranking", "roc", "surfaces", "confusion", "calibration"} <= set(moons.figures)
    assert all(isinstance(moons.plot(name), Figure) for name in moons.figures)
    assert dict(matplotlib.rcParams) == before
    (figure := moons.plot("roc")).savefig(tmp_path / "roc.png")
    below = -figure.legends[0].get_window_extent().y0
    with Image.open(tmp_path / "roc.png") as file:
        assert below > 0 and file.height > figure.bbox.height + below


def test_the_figures_show_the_tables_numbers(moons):
    verdict = moons.tables["verdict"].sort_values("rank")
    assert len(moons.tables["predictions"]) == 120 * len(verdict)
    dots = moons.plot("ranking").axes[0].collections[-1].get_offsets()[:, 0]
    np.testing.assert_allclose(dots, verdict["value"])
    for model in (None, *MODELS):
        name = model or moons.model.name_
        rows = moons.tables["predictions"].query(f"model == '{name}'")
        counts = [text.get_text() for text in moons.plot("confusion", model).axes[0].texts[-4:]]
        assert (
            list(map(int, counts))
            == confusion_matrix(rows["actual"], rows["predicted"]).ravel().tolist()
        )
    x, y = moons.plot("roc", "knn").axes[0].lines[-1].get_data()
    assert np.trapezoid(y, x) == pytest.approx(
        verdict.set_index("model")["value"]["knn"], abs=0.005
    )
    surfaces = moons.plot("surfaces")
    assert len(surfaces.findobj(Picture)) == 2 and "k-nearest neighbours" in texts(surfaces)


def test_a_study_that_did_not_run_is_run_for_its_figure_and_changes_no_result():
    results = samefold.compare(patients(), target="outcome", models=MODELS, **BRIEFLY)
    tables = set(results.tables)
    assert "surfaces" not in results.figures
    assert "refitted on 'marker' and 'age' alone" in " ".join(
        " ".join(texts(results.plot("surfaces"))).split()
    )
    assert "RBF SVM with C = 10" in texts(results.plot("complexity"))
    assert {"surfaces", "complexity_depths"} <= set(results.figures) and set(
        results.tables
    ) == tables


def test_a_figure_that_cannot_be_drawn_says_why():
    results = samefold.compare(
        patients()[["age", "outcome"]], target="outcome", models=MODELS, **BRIEFLY
    )
    with pytest.raises(samefold.UserError, match="needs two numeric columns"):
        results.plot("surfaces")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rock"], "no figure 'rock'. They have 'ranking', "),
        (["ranking", "knn"], "Leave `model` out"),
        (["confusion", "kn"], "Did you mean 'knn'"),
    ],
)
def test_a_wrong_name_gets_the_right_ones(moons, arguments, message):
    with pytest.raises(samefold.UserError, match=message):
        moons.plot(*arguments)


def test_with_a_target_an_examples_name_is_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    patients().to_csv("iris", index=False)
    results = samefold.compare("iris", target="outcome", models=MODELS[:1], **BRIEFLY)
    assert set(results.model.classes_) == {"ill", "well"}
    with pytest.raises(samefold.UserError, match="need none: 'moons', "):
        samefold.compare("moon")
