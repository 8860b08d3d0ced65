"""What a comparison found, whether it has just run or was read from a folder."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from html import escape
from os import PathLike
from pathlib import Path
from typing import Literal

import pandas as pd
from matplotlib.figure import Figure

from samefold.export.classifier import FinalClassifier
from samefold.library.plots import Plots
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
        html: Callable[[], str] | None = None,
        manuscript: Callable[[], bytes] | None = None,
        plots: Plots | None = None,
    ) -> None:
        self.summary = summary
        """The verdict, the ranking and the warnings, as text."""
        self.tables = tables
        """The frames of reports/tables/, such as `verdict`, `metrics` and `predictions`."""
        self._models, self._page, self._html = models, page, html
        self._manuscript, self._plots = manuscript, plots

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

    def plot(self, name: str, model: str | None = None) -> Figure:
        """One of the report's figures, such as "ranking", "roc", "confusion" or "surfaces".

        A figure of one model is the final model's, unless `model` names another.
        """
        if self._plots is None:
            raise UserError(
                "Only the results of `samefold.compare` can draw. These have their figures in "
                "their report, and a run's are in reports/figures/."
            )
        return self._plots.plot(name, model)

    @property
    def figures(self) -> list[str]:
        """The names that `plot` takes."""
        return self._plots.names() if self._plots else []

    def report(self, path: str | PathLike[str] = "report.html", overwrite: bool = False) -> Path:
        """Write the page. It replaces an earlier one that is unchanged, and nothing else."""
        return _write(
            path, lambda: _sealed(self._page().encode()), "report", overwrite or _is_sealed
        )

    def manuscript(
        self, path: str | PathLike[str] = "manuscript.docx", overwrite: bool = False
    ) -> Path:
        """Write the methods and the main tables for Word. It replaces no more than `report`."""
        if (make := self._manuscript) is None:
            raise UserError(
                "These results have no manuscript. It comes with a comparison's report."
            )
        from samefold.report.word import is_unedited  # Few callers need python-docx.

        return _write(path, make, "manuscript", overwrite or is_unedited)

    def __repr__(self) -> str:
        return self.summary

    def _repr_html_(self) -> str:
        plain = f"<pre style='white-space: pre-wrap'>{escape(self.summary)}</pre>"
        return self._html() if self._html else plain


def as_stored(parts: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """With the types that the table has when it is read from its Parquet file."""
    return pd.DataFrame(as_arrow(pd.concat(parts, ignore_index=True)).to_pandas())


def _write(
    path: str | PathLike[str],
    make: Callable[[], bytes],
    what: str,
    may_replace: Literal[True] | Callable[[bytes], bool],
) -> Path:
    file = Path(path).expanduser()
    held = file.read_bytes() if file.exists() else b""
    if held and not (may_replace is True or may_replace(held)):
        raise UserError(
            f"'{file}' exists, and is not a {what} as samefold wrote it. "
            "Name another file, or pass `overwrite=True`."
        )
    with replacing(file) as temporary:
        temporary.write_bytes(make())
    return file


def _sealed(page: bytes) -> bytes:
    return page + f"<!-- {hashlib.sha256(page).hexdigest()} -->\n".encode()


def _is_sealed(page: bytes) -> bool:
    return _sealed(page[: -len(_sealed(b""))]) == page
