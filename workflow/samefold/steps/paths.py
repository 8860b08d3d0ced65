"""Where everything is stored, as Snakemake patterns. Each wildcard is a key from `digests`."""

CONFIG = "config/config.yaml"
DERIVED = "data/derived"
LOCK = "data/derived/lock"
SHELVES = "data/derived/shared"

DATASET = "data/derived/{dataset}/dataset.parquet"
COHORT = "data/derived/{dataset}/cohort_{key}.parquet"
SETTINGS = "data/derived/{dataset}/settings_{key}.json"
FOLDS = "data/derived/{dataset}/{split}/folds.parquet"
CHECKS = "data/derived/{dataset}/{split}/checks_{key}.json"
CHOICE = "data/derived/budgets/choice_{key}.json"
RACE = "data/derived/{dataset}/{split}/race_{key}.json"
FITS = "data/derived/{dataset}/{split}/{model}/fit_{job}_of_{jobs}.parquet"
SCORES = "data/derived/{dataset}/{split}/{model}/scores_{key}.parquet"
RESULT = "data/derived/{dataset}/{split}/result_{key}.json"
RETRIALS = "data/derived/{dataset}/{split}/retrials_{key}.json"
TRIAL = "data/derived/{dataset}/{split}/{model}/trial_{job}_{key}.json"
FINAL = "data/derived/{dataset}/{split}/final_{key}.json"
IMPORTANCE = "data/derived/{dataset}/{split}/importance_{key}.json"
OWN_IMPORTANCE = "data/derived/{dataset}/{split}/{model}/importance_{key}.json"
SAVED = "data/derived/{dataset}/{split}/{model}/final_{key}.skops"
EXTERNAL = "data/derived/{dataset}/{split}/{model}/external_{key}.parquet"
FINDINGS = "data/derived/studies/{task}.parquet"
PANEL = "data/derived/panels/{panel}.json"
STAMP = "data/derived/current/{stage}/{key}"
"""Says that a stage has ended for the results with this key. Each stage has only one."""
CONFIRMED = "data/derived/current/confirmed_{goal}/{key}"

LAST_RUN = ".samefold/last-run.yaml"
CHANGES = ".samefold/changes/{key}.yaml"
WRITTEN = ".samefold/written"

REPORTS = "reports"
# These lie in REPORTS, or in a folder of EARLIER.
PAGE = "index.html"
MANUSCRIPT = "manuscript.docx"
FIGURES = "figures"
MODELS = "models"
TABLES = "tables"
SUMMARY = "summary.txt"
CONFIG_USED = "config.yaml"
EARLIER = "earlier"
NEW_PREDICTIONS = "predictions"
VALIDATION = "validation"
TABLE_NAMES = (
    "predictions",
    "metrics",
    "folds",
    "confusion",
    "failures",
    "columns",
    "checks",
    "verdict",
    "pairs",
    "tuning",
    "selection",
    "thresholds",
    "ranks",
    "net_benefit",
    "subgroups",
    "characteristics",
    "flow",
    "external",
    "race",
    "gains",
    "label_issues",
)
TABLE_FILES, FINAL_TABLE_FILES = (
    [f"{TABLES}/{name}.{form}" for name in names for form in ("parquet", "csv")]
    for names in (TABLE_NAMES, ("effects", "final_importance"))
)

FAILURE_MARK = ".failed"
"""The suffix of a file beside each stored failure. It holds the time limit that applied."""
SPARED_MARK = ".spared"
"""The same beside a fit that was not made. It names the race that its model left."""
