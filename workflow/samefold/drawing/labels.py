"""Shorten users' names for a figure, so that they can still be told apart."""

import re
from collections import Counter
from collections.abc import Iterable
from contextvars import ContextVar
from os.path import commonprefix

from samefold.naming import printable

# The titles of the built-in models fit, and so need no key.
LONGEST_LABEL = 34
SHORTENED: ContextVar[dict[str, str]] = ContextVar("shortened")
"""By label, the names that a panel has shortened. Its figures make their keys from them."""


def labels(texts: Iterable[str], longest: int = LONGEST_LABEL) -> list[str]:
    """For names that stand together. Different names get different labels."""
    texts = list(texts)
    short = {text: _cut(text, longest) for text in texts}
    for alike in _alike(short):
        for text in alike:
            starts = (commonprefix([text, other]) for other in alike if other != text)  # noqa: RUF071
            short[text] = _cut(_from_difference(text, max(map(len, starts)), longest), longest)
    for alike in _alike(short):
        for number, text in enumerate(alike, 1):
            short[text] = f"{_cut(short[text], longest - 4)} ({number})"
    SHORTENED.get({}).update({short[text]: text for text in texts if short[text] != text})
    return [short[text] for text in texts]


def _cut(text: str, longest: int = LONGEST_LABEL) -> str:
    """A long name loses its middle, where names differ least."""
    text, tail = printable(text), longest // 3
    return text if len(text) <= longest else f"{text[: longest - tail - 1]}…{text[-tail:]}"


def _alike(short: dict[str, str]) -> list[list[str]]:
    repeated = [stub for stub, count in Counter(short.values()).items() if count > 1]
    return [[text for text in short if short[text] == stub] for stub in repeated]


def _from_difference(text: str, shared: int, longest: int) -> str:
    """The name's start, and the word in which it parts from the names that are most like it."""
    if len(text) <= longest:
        return text
    head = longest // 4
    start = max(len(re.sub(r"[^\W_]*\Z", "", text[:shared])), shared - head)
    kept = text if start <= head else f"{text[:head]}…{text[start:]}"
    return kept if len(kept) <= longest else f"{kept[: longest - 1]}…"
