"""What a comparison found, whether it has just run or was read from a folder."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from html import escape
from os import PathLike
from pathlib import Path

import pandas as pd

from samefold.export.classifier import FinalClassifier
from samefold.messages import UserError, listing, quoted
from samefold.steps.files import replacing
from samefold.steps.table_files import as_arrow


class Results:
    def __init__(
        self,
        summary: str,
        tables: dict[str, pd.DataFrame],
        models: Mapping[str, FinalClassifier | UserError],
        page: Callable[[], str],
        html: str | None = None,
    ) -> None:
        self.summary = summary
        """The verdict, the ranking and the warnings, as text."""
        self.tables = tables
        """The frames of reports/tables/, such as `verdict`, `metrics` and `predictions`."""
        self._models, self._page, self._html = models, page, html

    @property
    def model(self) -> FinalClassifier:
        """The final model, fitted on all rows."""
        if len(self._models) > 1:
            raise UserError(
                f"Each of {listing(map(quoted, self._models))} has a model. "
                f"Name one, as in `results.model_of({next(iter(self._models))!r})`."
            )
        return self.model_of(*self._models)

    def model_of(self, dataset: str) -> FinalClassifier:
        if dataset not in self._models:
            raise UserError(f"The data sets are {listing(map(quoted, self._models))}.")
        if isinstance(model := self._models[dataset], UserError):
            raise model
        return model

    def report(self, path: str | PathLike[str] = "report.html", overwrite: bool = False) -> Path:
        """Write the page. It replaces an earlier one that is unchanged, and nothing else."""
        file = Path(path).expanduser()
        if not overwrite and file.exists() and not _is_unchanged(file.read_bytes()):
            raise UserError(
                f"'{file}' exists, and is not a report as samefold wrote it. "
                "Name another file, or pass `overwrite=True`."
            )
        with replacing(file) as temporary:
            temporary.write_bytes(_sealed(self._page().encode()))
        return file

    def __repr__(self) -> str:
        return self.summary

    def _repr_html_(self) -> str:
        return self._html or f"<pre style='white-space: pre-wrap'>{escape(self.summary)}</pre>"


def as_stored(parts: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """With the types that the table has when it is read from its Parquet file."""
    return pd.DataFrame(as_arrow(pd.concat(parts, ignore_index=True)).to_pandas())


def _sealed(page: bytes) -> bytes:
    return page + f"<!-- {hashlib.sha256(page).hexdigest()} -->\n".encode()


def _is_unchanged(content: bytes) -> bool:
    return not content or _sealed(content[: -len(_sealed(b""))]) == content
