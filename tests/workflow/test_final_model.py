"""From `--final-model best` to predictions, with an estimator that only its user may load."""

import re
import shlex

import samefold
from projects import patients
from samefold.cli import main
from saved_models import loans

ESTIMATOR = """
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

class Mine(LinearDiscriminantAnalysis):
    pass
"""


def test_the_best_model_is_named_everywhere_and_predicts_after_it_has_moved(project, monkeypatch):
    patients().to_csv(project / "t.csv", index=False)
    (project / "final_estimator.py").write_text(ESTIMATOR)
    rival = {"kind": "decision_tree", "params": {"max_depth": 1}, "calibrate": False}
    datasets = [{"path": "t.csv", "target": "outcome"}]
    settings = {"datasets": datasets, "models": ["final_estimator.Mine", rival], "tracking": True}
    project.configure(**settings)
    output = project.samefold("run", "--configfile", "settings.yaml", "--final-model", "best")
    assert project.table("verdict")["model"][0] == "Mine"
    assert f"Saved: {project / 'reports/models/t.skops'}" in output
    for text in (output, project.page()):
        assert "The final model is Mine, which ranks first" in text
    runs = project.runs()
    for run in runs[runs["parent"].isna()]["id"]:
        assert project.logged("tags", run)["samefold.final_model"] == "Mine"

    project.samefold("run", "--final-model", "decision_tree", "scores")
    [earlier] = project.written("reports/earlier/*")
    monkeypatch.chdir(project.folder)
    monkeypatch.syspath_prepend(project.folder)
    assert main(["predict", "t.csv", "--model", str(earlier / "models/t.skops")]) == 0
    assert samefold.load_results(earlier).model.name_ == "Mine"
    monkeypatch.setenv("XDG_STATE_HOME", str(project / "another user"))
    assert main(["predict", "t.csv", "--model", str(earlier / "models/t.skops")]) == 1


def test_the_calculator_names_the_best_additive_model_and_its_command_works(
    project, monkeypatch, capsys
):
    loans().to_csv(project / "t.csv", index=False)
    weak = {"name": "weak one", "kind": "logistic_regression", "features": ["income"]}
    models = [{"kind": "gaussian_nb"}, weak, {"name": "it's mine", "kind": "logistic_regression"}]
    models = [model | {"calibrate": False} for model in models]
    datasets = [{"path": "t.csv", "target": "late"}]
    project.configure(datasets=datasets, models=models, final_model="gaussian_nb")
    project.samefold("run", "--configfile", "settings.yaml")
    assert set(project.table("effects")["model"]) == {"gaussian_nb"}
    assert project.table("final_importance")["column"][0] == "interest"
    monkeypatch.chdir(project.folder)
    assert main(["calculator", "--output", "c.html"]) == 1
    said, values = capsys.readouterr().err, project.table("verdict").set_index("model")["value"]
    own, theirs = values["it's mine"], values["gaussian_nb"]
    assert f"model is 'it's mine'. Its AUC is {own:.3f} against {theirs:.3f}" in said
    project.samefold(*shlex.split(said.split("`")[1])[1:])
    [command] = re.findall("<pre>samefold (calculator .*)</pre>", project.page())
    assert main(shlex.split(command)) == 0 and (project / "calculator.html").exists()
