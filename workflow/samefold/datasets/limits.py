"""How large a table may be. Readers check before they allocate. Imports nothing heavy."""

from pathlib import Path

from samefold.messages import UserError

MOST_BYTES = 2_000_000_000
MOST_UNPACKED_BYTES = 2_000_000_000
MOST_ROW_CHARACTERS = 5_000_000
# That of Python's csv module, by which it notices a quotation mark that is never closed.
MOST_CSV_CELL_CHARACTERS = 131_072
MOST_ROWS = 10_000_000
MOST_COLUMNS = 100_000
MOST_CELLS = 200_000_000
# A sheet is held in memory whole, empty cells included.
MOST_SHEET_CELLS = 30_000_000


def check_file_size(path: Path) -> None:
    """Reads none of the file, so it can come before hashing."""
    try:
        size = path.stat().st_size
    except OSError as error:
        raise unreadable(path, error) from None
    if size > MOST_BYTES:
        raise _past_limit(f"The file '{path}' has more than {MOST_BYTES:,} bytes")


def unreadable(path: Path, error: OSError) -> UserError:
    return UserError(f"The file '{path}' cannot be read: {error.strerror}.")


def check_unpacked_size(size: int) -> None:
    if size > MOST_UNPACKED_BYTES:
        raise _past_limit(f"The file unpacks to more than {MOST_UNPACKED_BYTES:,} bytes")


def check_shape(rows: int, columns: int) -> None:
    for amount, limit, noun in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if amount > limit:
            raise _past_limit(f"The table has more than {limit:,} {noun}")


def check_row_length(characters: int, line: int) -> None:
    if characters > MOST_ROW_CHARACTERS:
        raise UserError(
            f"Row {line} has more than {MOST_ROW_CHARACTERS:,} characters, which is the limit."
        )


def _past_limit(fault: str) -> UserError:
    return UserError(f"{fault}, which is the limit. Use a part of it.")
