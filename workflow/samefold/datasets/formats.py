"""The file formats, told apart by content. Imports nothing heavy, so that plans can ask."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from samefold.datasets import limits
from samefold.messages import UserError

HEAD_BYTES = 1 << 20
NAMES = "a workbook, Parquet, or a file of SPSS, Stata, SAS or R"
PACKED: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}


@dataclass(frozen=True)
class Format:
    signature: bytes
    """A pattern for the file's start without its zero bytes, which lets UTF-16 match too."""
    reader: str
    """A function from the content, a `FileLayout` and the `ExpectedNames` to a `Grid`."""


# The first that matches reads the file.
FORMATS = {
    "workbook": Format(
        rb"PK\x03\x04|\xd0\xcf\x11\xe0", "samefold.datasets.reading.workbook:read_workbook"
    ),
    # A header of text may start with PAR1 too, but not go on with a control character.
    "parquet": Format(
        rb"PAR1[\x01-\x08\x0e-\x1f]", "samefold.datasets.reading.parquet:read_parquet"
    ),
    "spss": Format(rb"\$FL[23]@\(#\)", "samefold.datasets.reading.packages:read_spss"),
    # Before version 13, a file starts with its version, its byte order and a 1.
    "stata": Format(
        rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01", "samefold.datasets.reading.packages:read_stata"
    ),
    "sas": Format(rb"\xc2\xea\x81\x60\xb3\x14", "samefold.datasets.reading.packages:read_sas"),
    "sas_transport": Format(
        rb"HEADER RECORD\*{7}LIB", "samefold.datasets.reading.packages:read_sas_transport"
    ),
    "r": Format(
        rb"(?:RD[ABX][23]\r?\n)?(?:[BX]\n[\x02\x03]|A\r?\n[23]\r?\n\d{6}\r?\n)",
        "samefold.datasets.reading.r_data:read_r",
    ),
    "arff": Format(
        rb"(?is)[\s\xef\xbb\xbf\xfe\xff]*+(?:%.*?[\r\n][ \t]*+)?@relation",
        "samefold.datasets.reading.weka:read_arff",
    ),
    "delimited": Format(rb"", "samefold.datasets.reading.delimited:read_delimited"),
}


def format_of(path: Path) -> Format:
    with _opened(path) as stream:
        head = stream.read(HEAD_BYTES).replace(b"\0", b"")
    return next(entry for entry in FORMATS.values() if re.match(entry.signature, head))


def content_of(path: Path) -> bytes:
    with _opened(path) as stream:
        if not isinstance(stream, io.BufferedReader):
            # A packed file need not state its size, so measure first and keep nothing.
            limits.check_unpacked_size(stream.seek(limits.MOST_UNPACKED_BYTES + 1))
            stream.seek(0)
        return stream.read()


@contextmanager
def _opened(path: Path) -> Iterator[io.BufferedIOBase]:
    limits.check_file_size(path)
    try:
        file = path.open("rb")
        start = file.peek()
    except OSError as error:
        raise limits.unreadable(path, error) from None
    unpackers = (unpack for signature, unpack in PACKED.items() if re.match(signature, start))
    try:
        with file, next(unpackers, lambda plain: plain)(file) as stream:
            yield stream
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise UserError(f"The file is damaged ({error}).") from None
