"""Write a table twice: exact as Parquet, and as a CSV that is safe to open in a spreadsheet."""

import codecs
import shutil
from collections.abc import Iterable
from contextlib import ExitStack
from operator import is_not
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from samefold.steps.files import replacing

TABLES_VERSION = 1
FORMULA = r"^[=+\-@\t\r]"
# A signed number or amount, or signs alone, as in a test's result.
HARMLESS = r"^([+-][$€£]?[\d.,]+([eE][+-]?\d+)? ?[%$€£]?|[+-]+)$"


def write_table(folder: Path, name: str, parts: Iterable[pd.DataFrame]) -> None:
    """The parts share their columns, and they are never all in memory."""
    write_parquet(exact := folder / f"{name}.parquet", parts)
    with exact.open("rb") as file:
        stored = pq.ParquetFile(file)
        tables = map(stored.read_row_group, range(stored.num_row_groups))
        write_csv(folder / f"{name}.csv", stored.schema_arrow, tables)


def write_parquet(path: Path, parts: Iterable[pd.DataFrame]) -> None:
    with replacing(path) as temporary, temporary.open("wb") as file, ExitStack() as stack:
        writer = None
        for table in map(as_arrow, parts):
            # Numbers seldom repeat, and a dictionary of them takes half the time of writing.
            texts = [field.name for field in table.schema if _is_text(field)]
            writer = writer or stack.enter_context(
                pq.ParquetWriter(file, table.schema, use_dictionary=texts)
            )
            writer.write_table(table)


def as_arrow(frame: pd.DataFrame) -> pa.Table:
    """`Table.from_pandas` takes longer to describe a small frame than to convert it."""
    columns = [pa.array(column, from_pandas=True) for _, column in frame.items()]
    table = pa.table(columns, names=list(map(str, frame.columns)))
    return table.replace_schema_metadata({"samefold_format": str(TABLES_VERSION)})


def write_csv(path: Path, schema: pa.Schema, parts: Iterable[pa.Table]) -> bool:
    """Returns whether any text needed an apostrophe."""
    names = _defused(pa.array(schema.names)).to_pylist()
    is_defused = names != schema.names
    header = pa.schema([field.with_name(name) for field, name in zip(schema, names, strict=True)])
    is_ascii = "".join(names).isascii()
    with replacing(path) as temporary:
        with temporary.open("wb") as file, pyarrow.csv.CSVWriter(file, header) as writer:
            for part in parts:
                originals = part.columns
                texts = [column for column in originals if _is_text(column)]
                is_ascii &= all(pc.all(pc.string_is_ascii(text), min_count=0) for text in texts)
                columns = [_defused(item) if _is_text(item) else item for item in originals]
                is_defused |= any(map(is_not, columns, originals))
                writer.write_table(pa.table(columns, schema=header))
        if not is_ascii:
            _prepend_bom(temporary)
    return bool(is_defused)


def _is_text(column: pa.ChunkedArray | pa.Field) -> bool:
    return bool(pa.types.is_string(column.type) or pa.types.is_large_string(column.type))


def _defused(texts: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """A leading apostrophe keeps a spreadsheet from running the text as a formula."""
    distinct = pc.unique(texts).drop_null()
    is_harmless = pc.match_substring_regex(distinct, HARMLESS)
    risky = distinct.filter(pc.and_not(pc.match_substring_regex(distinct, FORMULA), is_harmless))
    if not len(risky):
        return texts
    return pc.if_else(pc.is_in(texts, risky), pc.utf8_replace_slice(texts, 0, 0, "'"), texts)


def _prepend_bom(path: Path) -> None:
    """Without one, Excel garbles accents. With one, some programs garble the first name."""
    with replacing(path) as temporary, temporary.open("wb") as marked, path.open("rb") as plain:
        marked.write(codecs.BOM_UTF8)
        shutil.copyfileobj(plain, marked)
