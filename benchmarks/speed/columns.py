"""With the default settings: many columns, and one row through `predict` beside the release."""

import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.speed.stopwatch import race, run
from benchmarks.speed.versions import command, the_release, workflow
from benchmarks.speed.workloads import AS_THE_RELEASE, ROOT, Settings, numbers, write_csv

ONE_ROW = Path(__file__).parent / "contenders" / "with_one_row.py"
LEVELS = (2, 2, 3, 4, 5, 8, 12, 20)
# A turn takes seconds, and the machine's speed drifts.
TURNS_IN_A_ROUND = 3


def columns(rounds: int, least: int = 2000, rows: int = 200) -> None:
    with TemporaryDirectory() as folder:
        runs = {
            f"{count:,} columns": command(
                write_csv(numbers(rows, count), Path(folder, f"{count}.csv"))
            )
            for count in (least, 10 * least)
        }
        race(f"{rows:,} rows", runs, rounds)


def predict(rounds: int, rows: int = 1000) -> None:
    """With the model that each version saves."""
    plain = numbers(rows, 20)
    print("\n| One row of 20 columns | Model | Milliseconds | Ratio |\n" + "|---" * 4 + "|")
    for title, table in {"Numbers": plain, "Mixed": mixed(plain)}.items():
        with TemporaryDirectory() as folder, the_release() as release:
            settings, commands = _on(table, Path(folder)), {}
            for name, (root, own) in _versions(release).items():
                (place := Path(folder, name)).mkdir()
                run(workflow(settings | own, root=root)(place), place)
                files = place / "reports/models/table.skops", Path(folder, "table.csv")
                start = "env", f"PYTHONPATH={root / 'workflow'}", sys.executable, ONE_ROW
                commands[name] = [*map(str, (*start, *files))]
            _take_turns(title, commands, TURNS_IN_A_ROUND * rounds)


def _take_turns(title: str, commands: dict[str, list[str]], turns: int) -> None:
    models, times = {}, {name: list[float]() for name in commands}
    for _ in range(turns):
        for name, words in commands.items():
            models[name], taken = subprocess.check_output(words, text=True).splitlines()
            times[name].append(float(taken))
    first = next(iter(times.values()))
    for name, own in times.items():
        ratio = median(one / other for one, other in zip(own, first, strict=True))
        print(f"| {title}, {name} | {models[name]} | {median(own):.1f} | {ratio:.2f} |", flush=True)


def _versions(release: Path) -> dict[str, tuple[Path, Settings]]:
    return {"the release": (release, AS_THE_RELEASE), "samefold": (ROOT, {})}


def mixed(plain: pd.DataFrame) -> pd.DataFrame:
    """Eight columns of categories, one of whole numbers, and missing values in three."""
    table, random = plain.copy(), np.random.default_rng(0)
    for name, levels in zip(plain, LEVELS, strict=False):
        table[name] = "level " + pd.qcut(table[name], levels, labels=False).astype(str)
    for name in ("x7", "x10", "x11"):
        table[name] = table[name].mask(random.random(len(table)) < 0.1)
    return table.assign(x12=(10 * table["x12"]).round().astype(int))


def _on(table: pd.DataFrame, folder: Path) -> Settings:
    folder.mkdir(exist_ok=True)
    table.to_csv(path := folder / "table.csv", index=False)
    return {"datasets": [{"path": str(path), "target": "y"}]}
