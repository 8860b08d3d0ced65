"""Run whole commands in turn, each in a fresh folder, and compare their times and their memory."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, TemporaryFile
from time import perf_counter

import pandas as pd
import psutil

CORES = 2
SECONDS_BETWEEN_LOOKS = 0.25
Command = Sequence[str | Path]
# Prepares a folder, and returns the command that is then timed in it.
Contender = Callable[[Path], Command]


@dataclass(frozen=True)
class Measured:
    seconds: float
    outside_the_fits: float | None
    """Known where the command left samefold's tables."""
    megabytes: int
    """The peak of its largest process."""


def use_only_the_cores() -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])


def run(command: Command, folder: Path) -> float:
    return _watched(command, folder)[0]


def race(title: str, contenders: Mapping[str, Contender], rounds: int) -> None:
    """Print each one's figures, with their ratios to the first one's in the same round."""
    measured: dict[str, list[Measured]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, prepare in contenders.items():
            with TemporaryDirectory() as folder:
                measured[name].append(_measure(prepare(Path(folder)), Path(folder)))
    first = next(iter(measured.values()))
    print(f"\n| {title} | Seconds | Ratio | Outside the fits | Ratio | Largest process, MB |")
    print("|---" * 6 + "|")
    for name, own in measured.items():
        cells = [
            *_beside([at.seconds for at in own], [at.seconds for at in first]),
            *_beside([at.outside_the_fits for at in own], [at.outside_the_fits for at in first]),
            f"{max(at.megabytes for at in own):,}",
        ]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def _beside(own: Sequence[float | None], first: Sequence[float | None]) -> tuple[str, str]:
    """The median, and the median ratio with its range."""
    known = [seconds for seconds in own if seconds is not None]
    ratios = [one / other for one, other in zip(own, first, strict=True) if one and other]
    spread = f" ({min(ratios):.2f} to {max(ratios):.2f})" if len(ratios) > 1 else ""
    return (
        f"{median(known):.1f}" if known else "",
        f"{median(ratios):.2f}{spread}" if ratios else "",
    )


def _measure(command: Command, folder: Path) -> Measured:
    seconds, megabytes = _watched(command, folder)
    if not (tables := folder / "reports/tables").exists():
        return Measured(seconds, None, megabytes)
    if len(failures := pd.read_parquet(tables / "failures.parquet")):
        sys.exit(f"Not every fit was made, so the time means nothing:\n{failures}")
    by_fold = pd.read_parquet(tables / "folds.parquet")
    inside = by_fold["value"][by_fold["metric"].str.endswith("_seconds")].sum()
    return Measured(seconds, seconds - inside / CORES, megabytes)


def _watched(command: Command, folder: Path) -> tuple[float, int]:
    peaks, ended = [0], threading.Event()

    def watch(process: psutil.Process) -> None:
        while not ended.wait(SECONDS_BETWEEN_LOOKS):
            with suppress(psutil.Error):
                peaks.extend(map(_peak_mb, [process, *process.children(recursive=True)]))

    with TemporaryFile("w+") as output:
        start = perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=subprocess.STDOUT)
        threading.Thread(target=watch, args=(psutil.Process(process.pid),), daemon=True).start()
        status = process.wait()
        seconds = perf_counter() - start
        ended.set()
        if status:
            output.seek(0)
            sys.exit(f"{command} failed:\n{output.read()[-3000:]}")
    return seconds, max(peaks)


def _peak_mb(process: psutil.Process) -> int:
    """Linux's own high-water mark, which no moment between two looks can escape."""
    with suppress(OSError):
        for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
            if line.startswith("VmHWM"):
                return int(line.split()[1]) * 1024 // 10**6
    return 0
