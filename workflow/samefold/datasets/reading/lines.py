"""A text file as lines, within the limits on their number and length."""

import io
import re
from collections.abc import Iterator

from charset_normalizer import from_bytes

from samefold.datasets import limits
from samefold.datasets.formats import HEAD_BYTES, NAMES
from samefold.messages import UserError

# Other encodings can be mistaken for this one.
NOTES = {"cp1252": ("The text is read as Windows-1252; `encoding` names another one.",)}
CONTROL = "[\0-\x08\x0e-\x19\x1c-\x1f]"


class Lines:
    """Each ends in a plain line feed. Every pass decodes them anew, as they are needed."""

    def __init__(self, data: bytes, encoding: str | None) -> None:
        self.data, self.count = data, data.count(b"\n")
        limits.check_shape(self.count, 1)  # Before decoding, which copies the text.
        self.encoding = encoding or self._found_encoding()
        self.notes = () if encoding else NOTES.get(self.encoding, ())

    def __iter__(self) -> Iterator[str]:
        with io.TextIOWrapper(io.BytesIO(self.data), self.encoding) as text:
            number = 0
            try:
                while line := text.readline(limits.MOST_ROW_CHARACTERS + 1):
                    number += 1
                    limits.check_row_length(len(line), number)
                    if "\0" in line:
                        raise self._not_text(self.encoding, number)
                    yield line.lstrip("\ufeff")
            except UnicodeError:
                raise self._not_text(self.encoding) from None

    def _found_encoding(self) -> str:
        # A table is no prose. Judged as prose, valid UTF-8 with a lone € loses to Windows-1252, so
        # the sample is kept too small to judge, and the first encoding that fits every byte wins.
        usual = ["utf_8", "utf_16", "cp1252"]
        found = from_bytes(self.data, cp_isolation=usual, steps=1, chunk_size=1, threshold=100)
        if (match := found.best()) is None:
            raise self._not_text("UTF-8, UTF-16 or Windows-1252")
        return match.encoding

    def _not_text(self, encoding: str, row: int = 0) -> UserError:
        """Only text is advised to name its encoding."""
        head = self.data[:HEAD_BYTES]
        controls = len(re.findall(CONTROL.encode(), head))
        if not (row or controls):
            return UserError(
                f"The file is not text in {encoding}. Save it as UTF-8, or name its encoding, "
                "as in `encoding: cp1250`."
            )
        for order in ("utf-16-le", "utf-16-be"):
            text = head.decode(order, "replace")
            if "\n" in text and not re.search(CONTROL, text):
                return UserError(f"The file is text in UTF-16. Set `encoding: {order}`.")
        if row and 100 * controls < len(head):
            return UserError(f"Row {row} holds bytes that are not text. The file may be damaged.")
        return UserError(
            f"The file is not text such as CSV or ARFF, nor {NAMES}. "
            "Export the table as one of these."
        )
