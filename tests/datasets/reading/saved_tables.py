"""One small table, and ways to save and read it."""

import csv
import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
import yaml

from samefold.config import DatasetSpec, Resampling
from samefold.datasets.reading import read_as_trained, read_dataset
from samefold.datasets.schema import ColumnSchema, Schema
from samefold.messages import UserError

HEADER = ["weight", "income", "city", "smoker", "outcome"]
ROWS = [
    [71.5, 1200, "Zürich", True, "ill"],
    [64.25, 980, "São Paulo", False, "well"],
    [None, 45000, "New York", False, "well"],
    [80.0, 3100, "Zürich", True, "ill"],
    [58.75, 1234567, "New York", False, "well"],
    [-9.5, 760, "São Paulo", True, "ill"],
]
FEATURES = pd.DataFrame([row[:4] for row in ROWS], columns=HEADER[:4]).astype(
    {"income": float, "smoker": float}
)


def as_csv(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def as_workbook(sheets, edit=None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if edit:
        edit(sheet)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def with_column(values, name="x", delimiter=","):
    """A table of the given column, an ordinary feature and a target."""
    rows = [[value, number % 3, "ab"[number % 2]] for number, value in enumerate(values)]
    return as_csv([[name, "other", "outcome"], *rows], delimiter=delimiter)


def save(folder, content):
    path = folder / "table"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(folder, content, resampling=None, **settings):
    spec = DatasetSpec(**{"path": str(save(folder, content)), "target": "outcome"} | settings)
    return read_dataset(spec, Resampling(**resampling or {}))


def refusal(folder, content, **settings):
    with pytest.raises(UserError) as error:
        read(folder, content, **settings)
    return str(error.value)


def advice(message, key):
    """The setting that a message recommends, as YAML reads it."""
    return yaml.safe_load(re.search(f"`({key}: [^`]*)`", message)[1])


def column_named(dataset, name):
    return next(column for column in dataset.columns if column.name == name)


def assert_is_the_table(dataset):
    pd.testing.assert_frame_equal(dataset.features, FEATURES, check_exact=True)
    assert [dataset.classes[code] for code in dataset.target] == [row[4] for row in ROWS]
    assert np.array_equal(dataset.rows, np.arange(len(ROWS)))


def read_new_rows(source, layout, roles, levels):
    """By a schema of just roles and levels."""
    columns = {name: ColumnSchema(roles[name], levels=(*levels.get(name, ()),)) for name in roles}
    return read_as_trained(source, Schema(columns, is_partial=True), layout)
