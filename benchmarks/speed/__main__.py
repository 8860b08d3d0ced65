"""python -m benchmarks.speed [PART...]"""

import argparse
from collections.abc import Callable
from pathlib import Path

from benchmarks.speed import columns, defaults, peers, reasons, scale
from benchmarks.speed.reference import cross_validate
from benchmarks.speed.stopwatch import Command, race, run, use_only_the_cores
from benchmarks.speed.versions import library, snakemake, warm_up, workflow
from benchmarks.speed.workloads import ADULT, BREAST_CANCER, CENSUS, DEMO, SMALL_FITS

REFERENCE = "`cross_validate`"
SCORES, REPORT = "samefold, `scores`", "samefold with report and MLflow"


def small_fits(rounds: int) -> None:
    contenders = {REFERENCE: cross_validate(SMALL_FITS), SCORES: workflow(SMALL_FITS, "scores")}
    race("300 small fits", contenders, rounds)


def breast_cancer(rounds: int, with_peers: bool = False) -> None:
    contenders = {
        REFERENCE: cross_validate(BREAST_CANCER),
        SCORES: workflow(BREAST_CANCER, "scores"),
        REPORT: workflow(BREAST_CANCER),
        "`samefold.compare`": library(BREAST_CANCER),
    }
    race("breast_cancer", contenders | (peers.contenders() if with_peers else {}), rounds)


def adult(rounds: int) -> None:
    if not ADULT.exists():
        print(f"\nSkipped: UCI's adult.test is not at {ADULT}.")
        return
    contenders = {
        REFERENCE: cross_validate(CENSUS),
        f"{REFERENCE} with AUC and training scores": cross_validate(CENSUS, "--like-samefold"),
        SCORES: workflow(CENSUS, "scores"),
    }
    race("adult.test", contenders, rounds)


def studies(rounds: int) -> None:
    contenders = {"`studies: []`": workflow(DEMO | {"studies": []}), "All studies": workflow(DEMO)}
    race("The default run", contenders, rounds)


def rerun(rounds: int) -> None:
    def one_rule(folder: Path) -> Command:
        (folder / "Snakefile").write_text("rule all:\n    input: 'Snakefile'\n")
        return snakemake(folder / "Snakefile")

    def finished(folder: Path) -> Command:
        command = workflow(BREAST_CANCER)(folder)
        run(command, folder)
        return command

    race("Nothing to do", {"Snakemake with one rule": one_rule, "samefold": finished}, rounds)


PARTS: dict[str, Callable[[int], None]] = {
    "default": defaults.default_run,
    "demo": scale.demonstration,
    "predict": columns.predict,
    "columns": columns.columns,
    "rows": defaults.growth,
    "breast_cancer": breast_cancer,
    "reasons": reasons.reasons,
    "fits": scale.fits,
    "text": scale.text,
    "small": small_fits,
    "adult": adult,
    "studies": studies,
    "rerun": rerun,
    "peers": lambda rounds: breast_cancer(rounds, with_peers=True),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time samefold. Nothing else should be running.")
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; default: the first six")
    parser.add_argument("--rounds", type=int, default=1)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"unknown part: {', '.join(unknown)}")
    use_only_the_cores()
    warm_up()
    for part in options.parts or list(PARTS)[:6]:
        PARTS[part](options.rounds)
