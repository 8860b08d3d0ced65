"""The example notebook and the README's Python lines, in a real kernel."""

import re
import sys

import nbformat
import pytest
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

from projects import PATIENCE, ROOT, environment, patients

pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning")


def outputs_of(notebook, folder):
    # With no folders of kernels, it takes the one of this Python.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    assert kernel.kernel_spec.argv[0] in (sys.executable, "python")
    client = NotebookClient(notebook, km=kernel, timeout=PATIENCE)
    client.execute(cwd=folder, env=environment(), cleanup_kc=True)
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def test_the_first_lesson_shows_each_figure_and_what_its_questions_ask_about(tmp_path):
    notebook = nbformat.read(ROOT / "examples/first_lesson.ipynb", as_version=4)
    figures = sum(cell.cell_type == "code" and ".plot(" in cell.source for cell in notebook.cells)
    lesson = """
def accuracy(side):
    rows = trees.tables["metrics"].query("metric == @side")
    return rows.set_index("model")["value"]

assert accuracy("train_accuracy")["depth 30"] == 1 and accuracy("train_accuracy")["depth 1"] < 0.85
assert accuracy("accuracy").idxmax() == "depth 4"
tied = [each.tables["verdict"]["tied_with_best"].sum() for each in (results, few)]
assert tied[0] < tied[1]
"""
    notebook.cells.append(nbformat.v4.new_code_cell(lesson))
    outputs = outputs_of(notebook, tmp_path)
    shown = [output["data"] for output in outputs if "data" in output]
    assert shown[0]["text/html"].count("data:image/png") == 3
    assert sum("image/png" in data for data in shown) == figures == 6
    assert "Warning" not in "".join(output.get("text", "") for output in outputs)


def test_the_notebook_runs_and_shows_the_answer(tmp_path):
    notebook = nbformat.read(ROOT / "examples/compare.ipynb", as_version=4)
    patients(60).assign(patient=range(60)).to_csv(tmp_path / "patients.csv", index=False)
    readme = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    briefly = "samefold.compare = partial(samefold.compare, models=['gaussian_nb'], cores=1)"
    cells = ("from functools import partial", briefly, readme)
    notebook.cells += map(nbformat.v4.new_code_cell, cells)
    outputs = outputs_of(notebook, tmp_path)
    shown = [output["data"] for output in outputs if "data" in output]
    first = next(data["text/html"] for data in shown if "recommended" in data.get("text/html", ""))
    assert "NearestMean" in first and "baseline" in first and "failed" not in first
    assert sum("image/png" in data for data in shown) == 2
    printed = "".join(output.get("text", "") for output in outputs)
    assert "Fitting: 100%" in printed and "Warning" not in printed
    assert (tmp_path / "breast_cancer.html").read_text().count("<figure>") > 5
