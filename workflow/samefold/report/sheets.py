"""Put a user's text into a workbook as text."""

from typing import Any


def write_text(sheet: Any, row: int, column: int, text: str, *look: Any) -> None:
    if text.startswith("<r>"):  # XlsxWriter would take it for its own XML.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], *look)
    else:
        sheet.write_string(row, column, text, *look)
