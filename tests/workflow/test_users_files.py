"""The user's files in and around reports/, also in a folder that the release wrote."""

import pandas as pd

from projects import BAYES, Project, patients
from released import INPUTS, ROUNDING, read_predictions, unpack
from samefold.cli import main
from samefold.cli.settings import last_settings


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name[0] != ".")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_released_folder_moves_whole_and_the_users_files_stay(tmp_path, monkeypatch):
    project = Project(unpack("folder", tmp_path)).configure(models=[BAYES])
    project.samefold(
        "run", "t.csv", "--target", "no such", "--configfile", "settings.yaml", status=1
    )
    assert last_settings(project.folder).file == project / "config/t.yaml"
    released = contents(project / "reports")
    theirs = {
        "figures/mine.png": b"a picture",
        "figures/mine.svg": b"<svg>of mine</svg>",
        "models/keep.skops": released["models/t.skops"],
        "figures/input.csv": patients().to_csv(index=False).encode(),
    }
    for name, content in theirs.items():
        (project / "reports" / name).write_bytes(content)
    options = ["--target", "outcome", "--configfile", "settings.yaml"]
    output = project.samefold("run", "reports/figures/input.csv", *options)

    [earlier] = (project / "reports/earlier").iterdir()
    assert contents(earlier) == released and output.count(earlier.name) == 1
    assert theirs.items() <= contents(project / "reports").items()
    monkeypatch.chdir(project.folder)
    model = str(earlier / "models/t.skops")
    assert main(["predict", str(INPUTS / "new_rows.csv"), "--model", model, "-o", "new.csv"]) == 0
    expected = read_predictions(earlier / "predictions/new_rows.csv")
    pd.testing.assert_frame_equal(read_predictions("new.csv"), expected, **ROUNDING)

    fits = project.fits()
    assert main(["clean"]) == 0
    assert len(project.fits()) == 2 * 3 < len(fits)
    assert "jobs done" not in project.samefold("run")


def test_a_table_that_lies_where_results_go_is_refused_untouched(project):
    table = project / "reports/tables/predictions.csv"
    table.parent.mkdir(parents=True)
    patients().to_csv(table, index=False)
    before = contents(project / "reports")
    output = project.samefold(
        "run", "reports/tables/predictions.csv", "--target", "outcome", status=1
    )
    assert "lies where samefold writes" in output
    assert contents(project / "reports") == before


def test_a_file_as_the_target_is_brought_up_to_date(project):
    project.configure().snakemake("reports/models")
    (project / "reports/models/keep.skops").write_text("mine")
    project.configure(metric="brier").snakemake("reports/index.html", "reports/tables/verdict.csv")
    assert "lowest Brier score" in project.page()
    assert set(project.table("verdict")["metric"]) == {"brier"}
    assert set(contents(project / "reports/models")) == {"keep.skops", "moons.skops"}
