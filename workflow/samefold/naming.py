"""Make users' names safe for a file name or a terminal."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from itertools import chain, count


def slug(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.sub(r"[^A-Za-z0-9]+", "_", letters)[:40].strip("_") or "x"


def file_stem(name: str) -> str:
    """The name itself if it is harmless. Different names get different stems."""
    if re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_-]{0,59}", name):
        return name
    return f"{slug(name)}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"


def printable(text: str) -> str:
    """Control characters steer a terminal and break an SVG file."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]", " ", text)


def numbered(name: str, separator: str = "_") -> Iterator[str]:
    """The name, then the name with 2, 3 and so on: take the first that is free."""
    return chain([name], (f"{name}{separator}{number}" for number in count(2)))
