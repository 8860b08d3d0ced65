"""Read a results folder whole, so that a later run in it changes nothing that was loaded."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq

from samefold.export.classifier import FinalClassifier, load_classifier
from samefold.library.results import Results
from samefold.messages import UserError
from samefold.migration.results_folder import is_our_table
from samefold.naming import file_stem
from samefold.steps import paths
from samefold.steps.table_files import TABLES_VERSION


def read_results(folder: Path, trust: Sequence[str]) -> Results:
    if not (folder / paths.TABLES).is_dir() and (folder / paths.REPORTS).is_dir():
        folder /= paths.REPORTS
    files = sorted(filter(is_our_table, (folder / paths.TABLES).glob("*.parquet")))
    tables = {file.stem: _read_table(file) for file in files}
    if not (tables.keys() >= {"verdict", "metrics"} and (folder / paths.SUMMARY).is_file()):
        raise UserError(f"'{folder}' does not hold the results of a finished run.")
    summary = (folder / paths.SUMMARY).read_text(encoding="utf-8")
    page, manuscript = folder / paths.PAGE, folder / paths.MANUSCRIPT
    names = dict.fromkeys(tables["verdict"]["dataset"])
    return Results(
        summary=summary,
        tables=tables,
        models={name: _read_model(folder, name, trust) for name in names},
        page=partial(_required, page.read_text(encoding="utf-8") if page.exists() else "", folder),
        manuscript=partial(bytes, manuscript.read_bytes()) if manuscript.exists() else None,
    )


def _read_table(file: Path) -> pd.DataFrame:
    with file.open("rb") as stream:
        table = pq.read_table(stream)
    if int(table.schema.metadata[b"samefold_format"]) > TABLES_VERSION:
        raise UserError(f"A later samefold wrote '{file}'. Upgrade samefold.")
    return pd.DataFrame(table.to_pandas())


def _read_model(folder: Path, dataset: str, trust: Sequence[str]) -> FinalClassifier | UserError:
    """The tables are of use without it, so an error waits until the model is asked for."""
    try:
        return load_classifier(folder / paths.MODELS / f"{file_stem(dataset)}.skops", trust)
    except UserError as error:
        return error


def _required(page: str, folder: Path) -> str:
    if not page:
        raise UserError(f"'{folder}' has no report, as the run made only the tables.")
    return page
