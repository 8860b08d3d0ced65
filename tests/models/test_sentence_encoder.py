"""The optional pretrained encoder knows words that the training rows lack."""

import sys

import pandas as pd
import pytest

import samefold
from projects import unlinked
from samefold.config import Config, ModelSpec
from samefold.messages import UserError
from samefold.models import sentences
from samefold.models.preprocessing import SENTENCE_ENCODER

ANIMALS = "dog cat horse cow sheep goat pig rabbit mouse wolf fox bear deer lion tiger zebra"
VEHICLES = "car bus truck van tram train taxi jeep lorry tractor scooter ship boat jet bike coach"
TABLE = pd.DataFrame(
    [
        (f"{start} {word}", kind)
        for kind, words in {"animal": ANIMALS, "vehicle": VEHICLES}.items()
        for word in words.split()
        for start in ("we saw a", "there was a")
    ],
    columns=["note", "kind"],
)
READER = {"name": "reader", "kind": "logistic_regression"}


def compared(*models):
    settings = {"resampling": {"folds": 2}, "group": False, "cores": 1, "progress": False}
    return samefold.compare(TABLE, target="kind", text=["note"], models=list(models), **settings)


def test_it_classifies_words_that_it_never_saw_also_after_saving(tmp_path):
    try:
        sentences._loaded(SENTENCE_ENCODER)
    except UserError as error:
        pytest.skip(str(error))
    results = compared(READER | {"sentence_encoder": True})
    page, model = unlinked(results.report(tmp_path / "report.html")), results.model
    assert f"with the sentence encoder {SENTENCE_ENCODER}" in page and "A second such score" in page
    new = pd.DataFrame({"note": ["we saw a giraffe", "an otter", "we saw a limousine", "a ferry"]})
    assert model.predict(new).tolist() == ["animal", "animal", "vehicle", "vehicle"]
    model.save(tmp_path / "model.skops")
    loaded = samefold.load_model(tmp_path / "model.skops")
    assert (loaded.predict_proba(new) == model.predict_proba(new)).all()


def test_an_ensemble_goes_on_without_an_encoder_that_cannot_be_loaded(tmp_path):
    members = ["gaussian_nb", READER | {"sentence_encoder": str(tmp_path)}]
    model = compared({"kind": "ensemble", "members": members}).model
    assert list(model.weights_) == ["gaussian_nb"]
    assert "'reader' was left out. The sentence encoder" in " ".join(model.notes_)


@pytest.mark.parametrize(("given", "read"), [("true", True), ("false", False), ("a/b", "a/b")])
def test_true_on_the_command_line_names_no_encoder(given, read):
    assert ModelSpec.model_validate(READER | {"sentence_encoder": given}).sentence_encoder == read


def test_a_missing_library_is_named_with_its_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(UserError, match="pip install onnxruntime"):
        sentences._loaded("anything")


@pytest.mark.parametrize(("effort", "readers"), [("quick", 0), ("standard", 0), ("thorough", 2)])
def test_only_the_thorough_effort_downloads_one_unasked(effort, readers):
    config = Config.model_validate({"datasets": [{"generator": "moons"}], "effort": effort})
    entries = [each for model in config.models for each in (model, *model.members)]
    assert sum(getattr(each, "sentence_encoder", False) for each in entries) == readers
