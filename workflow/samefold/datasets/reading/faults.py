"""Gather what is wrong with a table's columns, so that one message lists it all."""

from collections.abc import Iterator
from contextlib import contextmanager

from samefold.messages import MOST_LISTED, UserError


class Faults:
    def __init__(self) -> None:
        self._messages: list[str] = []

    def add(self, message: str) -> None:
        if message not in self._messages:
            self._messages.append(message)

    @contextmanager
    def collected(self) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            self.add(str(error))

    def refuse(self) -> None:
        """If there are any."""
        if (count := len(self._messages)) == 1:
            raise UserError(self._messages[0])
        if count:
            first = f", and these are the first {MOST_LISTED}" * (count > MOST_LISTED)
            lines = [f"The table leaves {count} things to settle{first}:"]
            for number, text in enumerate(self._messages[:MOST_LISTED], 1):
                lines.append(f"{number}. " + text.replace("\n", "\n   "))
            raise UserError("\n".join(lines))
