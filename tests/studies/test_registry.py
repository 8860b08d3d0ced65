"""A study is its folder and a line of the registry."""

import pickle
import subprocess
import sys
from pkgutil import resolve_name

from samefold.config import Config
from samefold.studies.catalogue import ALL_STUDIES, STUDIES, planned_tasks

EVERYTHING = {
    "studies": list(STUDIES),
    "datasets": [{"path": "table.csv", "target": "y", "group": "patient"}],
}


def python(code):
    setup = f"import sys; sys.path[:] = {sys.path!r}\n"
    return subprocess.check_output([sys.executable, "-c", setup + code], text=True).strip()


def test_every_path_of_a_study_leads_to_a_function_in_its_own_folder():
    tasks = planned_tasks(Config(**EVERYTHING))
    assert {task.study for task in tasks} == set(ALL_STUDIES)
    for name, study in ALL_STUDIES.items():
        functions = {task.function for task in tasks if task.study == name}
        for path in filter(None, [*functions, study.draw, study.beside_ranking]):
            assert resolve_name(path).__module__.startswith(f"samefold.studies.{name}.")


def test_a_config_with_a_studys_settings_reaches_a_worker():
    config = pickle.loads(pickle.dumps(Config(timing={"budget": 2}, sweeps="knn")))
    assert (config.timing.budget, config.sweeps[0].built_in) == (2, "knn")


def test_planning_imports_no_numpy_and_computing_nothing_that_draws():
    code = f"""
import pkgutil
import samefold.studies.timing.settings
from samefold.config import Config
from samefold.studies.catalogue import planned_tasks
tasks = planned_tasks(Config(**{EVERYTHING!r}))
print("numpy" in sys.modules)
for task in tasks:
    pkgutil.resolve_name(task.function)
ours = [name for name in sys.modules if name.startswith("samefold.")]
print([name for name in ours if {{"drawing", "figures", "captions"}} & set(name.split("."))])
"""
    assert python(code).splitlines() == ["False", "[]"]
