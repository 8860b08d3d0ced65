"""The kinds of file that jobs store in data/derived/, and each one's format."""

import re

from samefold.steps import paths
from samefold.steps.digests import DIGEST, KEY

FORMATS = {
    paths.FITS: "samefold.steps.formats:FITS",
    paths.DATASET: "samefold.steps.formats:DATASET",
    paths.COHORT: "samefold.steps.formats:DATASET",
    paths.SETTINGS: "samefold.steps.formats:NOTHING",
    paths.FOLDS: "samefold.steps.formats:FOLDS",
    paths.CHECKS: "samefold.steps.formats:CHECKS",
    paths.CHOICE: "samefold.steps.formats:CHOICE",
    paths.RACE: "samefold.steps.formats:RACE",
    paths.SCORES: "samefold.steps.formats:SCORES",
    paths.RESULT: "samefold.steps.formats:RESULT",
    paths.RETRIALS: "samefold.steps.formats:RESULT",
    paths.TRIAL: "samefold.steps.formats:TRIAL",
    paths.EXTERNAL: "samefold.steps.formats:TESTED",
    paths.FINAL: "samefold.steps.formats:FINAL",
    paths.IMPORTANCE: "samefold.steps.formats:IMPORTANCE",
    paths.OWN_IMPORTANCE: "samefold.steps.formats:IMPORTANCE",
    paths.SAVED: "samefold.steps.formats:SAVED",
    paths.FINDINGS: "samefold.steps.formats:FINDINGS",
    paths.PANEL: "samefold.steps.formats:PANEL",
}
WILDCARDS = {
    **dict.fromkeys(("dataset", "split", "model", "task", "panel"), KEY),
    **dict.fromkeys(("job", "jobs"), r"\d+"),
    "key": DIGEST,
}
STEMS = {pattern.rpartition(".")[0].format(**WILDCARDS): form for pattern, form in FORMATS.items()}
"""The formats by a regular expression for the path without its suffix."""


def format_of(file: str) -> str:
    return next(form for stem, form in STEMS.items() if re.match(rf"{stem}\.", file))
