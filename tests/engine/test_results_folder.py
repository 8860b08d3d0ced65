"""Whatever happens to reports/, and wherever a run is killed, nothing is lost or mixed."""

import contextlib
import os
import shutil
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samefold.engine import results_folder
from samefold.engine.results_folder import ResultsFolder
from samefold.messages import UserError

TABLES = ("summary.txt", "config.yaml", "tables/metrics.csv")
NAMES = (*TABLES, "index.html", "figures/a.svg", "figures/mine.png", "models/b.skops", "notes.txt")


class Killed(BaseException):
    pass


def files_of(stage, comparison):
    own = ("index.html", f"figures/{comparison}.svg", f"models/{comparison}.skops")
    return TABLES if stage == "tables" else (*own, "config.yaml", "summary.txt")


def run(folder, comparison, stages=("tables", "report"), outcome=0, moves=None):
    """`moves` is the number of files that may be moved or written before the kill."""
    results, done, lines = ResultsFolder(folder), count(), []

    def fragile(function):
        def call(*arguments):
            if next(done) == moves:
                raise Killed
            return function(*arguments)

        return call

    with (
        patch.object(shutil, "move", fragile(shutil.move)),
        patch.object(results_folder, "write_json", fragile(results_folder.write_json)),
    ):
        for stage in stages:
            key = f"{comparison} {outcome}"
            if results.holds(stage, key):
                continue
            with results.staging() as staging:
                for name in files_of(stage, comparison):
                    write(staging / name, f"ours {key}")
                lines += results.publish(stage, key, comparison, key)
    return lines


def write(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def contents(folder, deep=False):
    files = [file for file in folder.rglob("*") if file.is_file() and file.name[0] != "."]
    named = {file.relative_to(folder).as_posix(): file.read_text() for file in files}
    return {name: text for name, text in named.items() if deep or not name.startswith("earlier/")}


def origins(folder):
    return {text for text in contents(folder).values() if text.startswith("ours")}


RUNS = st.fixed_dictionaries(
    {
        "comparison": st.sampled_from("ab"),
        "stages": st.sampled_from([("tables",), ("tables", "report")]),
        "outcome": st.integers(0, 1),
        "moves": st.none() | st.integers(0, 14),
    }
)
TOUCHES = st.tuples(st.sampled_from(["write", "delete"]), st.sampled_from(NAMES))


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(RUNS | TOUCHES, max_size=10))
def test_any_history_ends_as_a_clean_run_with_the_users_files_intact(actions):
    with TemporaryDirectory() as scratch:
        folder, theirs = Path(scratch, "reports"), set()
        for number, action in enumerate(actions):
            if isinstance(action, dict):
                with contextlib.suppress(Killed):
                    run(folder, **action)
                assert len(origins(folder)) <= 1
                continue
            verb, name = action
            theirs.discard(contents(folder).get(name))
            (folder / name).unlink(missing_ok=True)
            if verb == "write":
                write(folder / name, f"theirs {number}")
                theirs.add(f"theirs {number}")
        before = contents(folder)
        run(folder, "a")
        run(clean := Path(scratch, "clean"), "a")
        assert contents(clean).items() <= contents(folder).items()
        assert origins(folder) == {"ours a 0"}
        assert theirs <= set(contents(folder, deep=True).values())
        for name in ("figures/mine.png", "notes.txt"):
            assert contents(folder).get(name) == before.get(name)
        assert all(len(origins(archive)) <= 1 for archive in folder.glob("earlier/*"))


@pytest.mark.parametrize("moves", [None, *range(9)])
def test_replaced_results_move_whole_to_one_folder(tmp_path, moves):
    run(tmp_path, "a")
    first = contents(tmp_path)
    try:
        [line] = run(tmp_path, "b", moves=moves)
    except Killed:
        line = "".join(run(tmp_path, "b"))
    [archive] = tmp_path.glob("earlier/*")
    assert contents(archive) == first
    assert str(archive) in line or moves in (7, 8)


def test_a_retry_replaces_results_in_place_and_leaves_no_old_page(tmp_path):
    run(tmp_path, "a")
    assert run(tmp_path, "a", stages=["tables"], outcome=1) == []
    assert contents(tmp_path, deep=True) == dict.fromkeys(TABLES, "ours a 1")


def test_an_edited_result_is_kept_and_named(tmp_path):
    run(tmp_path, "a")
    write(tmp_path / "tables/metrics.csv", "ours a 9")
    [line] = run(tmp_path, "a")
    [kept] = tmp_path.glob("earlier/*/tables/metrics.csv")
    assert kept.read_text() == "ours a 9" and "tables/metrics.csv" in line


def test_an_edit_that_keeps_the_files_date_is_not_lost(tmp_path):
    run(tmp_path, "a")
    date = (tmp_path / "summary.txt").stat().st_mtime_ns
    write(tmp_path / "summary.txt", "theirs")
    os.utime(tmp_path / "summary.txt", ns=(date, date))
    run(tmp_path, "a", outcome=1)
    assert "theirs" in contents(tmp_path, deep=True).values()


def test_a_manifest_reaches_nothing_outside_its_folder(tmp_path):
    run(tmp_path / "reports", "a")
    write(tmp_path / "thesis.txt", "ours a 0")
    manifest = tmp_path / "reports/.samefold.json"
    manifest.write_text(manifest.read_text().replace("summary.txt", "../thesis.txt"))
    run(tmp_path / "reports", "b")
    assert (tmp_path / "thesis.txt").exists()


def test_a_copy_of_the_folder_is_still_ours(tmp_path):
    run(tmp_path / "one", "a")
    shutil.copytree(tmp_path / "one", tmp_path / "copy", copy_function=shutil.copy)
    assert ResultsFolder(tmp_path / "copy").holds("report", "a 0")


@pytest.mark.parametrize("name", ["tables/predictions.csv", "tables/timing.csv"])
def test_an_input_is_never_moved_to_make_room(tmp_path, name):
    write(tmp_path / name, "rows")
    results = ResultsFolder(tmp_path, inputs=[tmp_path / "tables" / ".." / name])
    with pytest.raises(UserError, match="lies where samefold writes"), results.staging() as staging:
        write(staging / name, "ours")
        results.publish("report", "key", "a", "outcome")
    assert contents(tmp_path, deep=True) == {name: "rows"}


OUTPUTS = {"predictions/new.csv": "predicted", "validation/new/index.html": "validated"}


def use_the_model(folder):
    for name, text in OUTPUTS.items():
        write(folder / name, text)


@pytest.mark.parametrize("moves", [None, *range(12)])
@pytest.mark.parametrize("change", [{"comparison": "b"}, {"comparison": "a", "outcome": 1}])
def test_what_a_model_made_moves_with_it(tmp_path, change, moves):
    run(tmp_path, "a")
    use_the_model(tmp_path)
    before = contents(tmp_path)
    with contextlib.suppress(Killed):
        run(tmp_path, **change, moves=moves)
    run(tmp_path, **change)
    [archive] = (tmp_path / "earlier").iterdir()
    assert contents(archive) == before
    assert not OUTPUTS.keys() & contents(tmp_path).keys()


def republish(folder, model):
    results = ResultsFolder(folder)
    with results.staging() as staging:
        write(staging / "models/a.skops", model)
        return results.publish("report", "another", "a", "a 0")


def test_what_a_model_made_stays_as_long_as_the_model(tmp_path):
    run(tmp_path, "a")
    use_the_model(tmp_path)
    assert republish(tmp_path, "ours a 0") == []
    assert contents(tmp_path).items() >= OUTPUTS.items()

    [line] = republish(tmp_path, "refitted")
    [archive] = (tmp_path / "earlier").iterdir()
    assert contents(archive) == {"models/a.skops": "ours a 0", **OUTPUTS}
    assert line.endswith(f"with them {tmp_path}/predictions/ and {tmp_path}/validation/.")
    assert ResultsFolder(tmp_path).holds("tables", "a 0")
    assert not (tmp_path / "validation").exists()


def test_an_input_and_a_link_among_the_predictions_stay(tmp_path):
    run(folder := tmp_path / "reports", "a")
    write(table := folder / "predictions/labelled.csv", "mine")
    write(tmp_path / "shared/notes.txt", "ours all")
    (folder / "validation").symlink_to(tmp_path / "shared")
    results = ResultsFolder(folder, [table])
    with results.staging():
        results.publish("tables", "b", "b", "b")
    assert table.exists() and (folder / "validation/notes.txt").exists()


def test_a_first_comparison_leaves_those_folders_alone(tmp_path):
    use_the_model(tmp_path)
    assert run(tmp_path, "a") == []
    assert contents(tmp_path).items() >= OUTPUTS.items()


def test_the_tables_alone_restore_a_deleted_summary(tmp_path):
    run(tmp_path, "a")
    (tmp_path / "summary.txt").unlink()
    run(tmp_path, "a", stages=["tables"])
    assert (tmp_path / "summary.txt").exists()
