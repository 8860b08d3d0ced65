"""A text file as lines, within the limits on their number and length."""

import io
from collections.abc import Iterator

from bs4 import UnicodeDammit

from samefold.datasets import limits
from samefold.datasets.formats import NAMES
from samefold.messages import UserError

# The first that fits every byte wins. A table is no prose, from which to guess a language.
UNMARKED = ["utf-8", "windows-1252"]
MARKED = ["utf-16le", "utf-16be"]
# Other encodings can be mistaken for this one.
NOTES = {"windows-1252": ("The text is read as Windows-1252; `encoding` names another one.",)}


class Lines:
    """Each ends in a plain line feed. Every pass decodes them anew, as they are needed."""

    def __init__(self, data: bytes, encoding: str | None) -> None:
        self.data, self.count = data, data.count(b"\n")
        limits.check_shape(self.count, 1)  # Before decoding, which copies the text.
        self.encoding = encoding or _encoding_of(data)
        self.notes = () if encoding else NOTES.get(self.encoding, ())

    def __iter__(self) -> Iterator[str]:
        with io.TextIOWrapper(io.BytesIO(self.data), self.encoding) as text:
            number = 0
            try:
                while line := text.readline(limits.MOST_ROW_CHARACTERS + 1):
                    number += 1
                    limits.check_row_length(len(line), number)
                    if "\0" in line:
                        raise UserError(
                            f"Row {number} holds bytes that are not text. The file is damaged, or "
                            f"is neither text such as CSV or ARFF, nor {NAMES}. If it is UTF-16 "
                            "without a byte-order mark, set `encoding: utf-16-le`."
                        )
                    yield line.lstrip("\ufeff")
            except UnicodeError:
                raise _not_text(self.encoding) from None


def _encoding_of(data: bytes) -> str:
    found = UnicodeDammit(data, user_encodings=UNMARKED).original_encoding
    if found is None or found not in (*UNMARKED, *MARKED):
        raise _not_text("UTF-8, UTF-16 or Windows-1252")
    return found


def _not_text(encoding: str) -> UserError:
    return UserError(
        f"The file is not text in {encoding}, nor {NAMES}. Export the table as one of these, or "
        "name its encoding, as in `encoding: cp1250`."
    )
