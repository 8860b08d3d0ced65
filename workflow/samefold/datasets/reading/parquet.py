"""Read Parquet."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from samefold.config.datasets import FileLayout
from samefold.datasets import limits
from samefold.datasets.reading.grid import Array, Declared, Grid
from samefold.datasets.reading.header import ExpectedNames
from samefold.datasets.reading.typed import Typed, from_arrow, typed_grid
from samefold.messages import UserError


def read_parquet(data: bytes, layout: FileLayout, wanted: ExpectedNames) -> Grid:
    pa.array(pd.PeriodIndex([], freq="D"))  # Makes pandas teach Arrow its periods and intervals.
    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        schema, metadata = file.schema_arrow, file.metadata
        limits.check_shape(metadata.num_rows, metadata.num_columns)
        parts = map(metadata.row_group, range(metadata.num_row_groups))
        limits.check_unpacked_size(sum(part.total_byte_size for part in parts))
        # A repeated text is stored once, so its full size shows only after reading it that way.
        flat = [field.name for field in schema if not pa.types.is_nested(field.type)]
        table = pq.ParquetFile(pa.BufferReader(data), read_dictionary=flat).read(use_threads=False)
        table.validate(full=True)
        limits.check_unpacked_size(sum(map(_text_bytes, table.columns)))
        columns = list(map(_as_declared, table.columns, schema.types))
    except (pa.ArrowException, OSError, ValueError) as error:
        raise UserError(f"The file cannot be opened as Parquet ({error}).") from None
    return typed_grid(schema.names, columns, layout.skip_rows)


def _as_declared(column: Array, kind: pa.DataType) -> Typed:
    """Text that was only read as a dictionary is no category."""
    stored, declared = from_arrow(column)
    is_text = declared.hint == "category" and not pa.types.is_dictionary(kind)
    return stored, Declared() if is_text else declared


def _text_bytes(column: Array) -> int:
    if not pa.types.is_dictionary(column.type):
        return 0
    lengths = (pc.binary_length(part.dictionary).take(part.indices) for part in column.chunks)
    return sum(pc.sum(length).as_py() or 0 for length in lengths)
