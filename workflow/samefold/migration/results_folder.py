"""Recognise samefold's files in a results folder without a manifest, as version 0.1.0 left it."""

import base64
from pathlib import Path

FOOTER_BYTES = 1_000_000


def released_files(folder: Path) -> list[str]:
    tables = [file for file in folder.glob("tables/*.parquet") if is_our_table(file)]
    page = _content(folder / "index.html")
    page = page if b"samefold run --configfile" in page else b""
    if not (tables or page):
        return []
    figures = folder.glob("figures/*.svg")
    shown = [file for file in figures if (svg := _content(file)) and base64.b64encode(svg) in page]
    models = folder.glob("models/*.skops")
    files = [
        *(folder / name for name in ("summary.txt", "config.yaml", *["index.html"] * bool(page))),
        *(file.with_suffix(suffix) for file in tables for suffix in (".parquet", ".csv")),
        *(file.with_suffix(suffix) for file in shown for suffix in (".svg", ".png", ".pdf")),
        *(file for file in models if f"models/{file.name}".encode() in page),
    ]
    return [file.relative_to(folder).as_posix() for file in files if file.is_file()]


def _content(file: Path) -> bytes:
    return file.read_bytes() if file.is_file() else b""


def is_our_table(table: Path) -> bool:
    """Snakemake's process does without pyarrow, and a Parquet file ends with its metadata."""
    if not table.is_file():
        return False
    with table.open("rb") as file:
        file.seek(max(0, table.stat().st_size - FOOTER_BYTES))
        return b"samefold_format" in file.read()
