"""Digests of whatever a result depends on. They name its file, so a stale one is never found."""

import hashlib
import json
from dataclasses import fields, is_dataclass
from pathlib import Path

from pydantic import BaseModel

from samefold.naming import slug

DIGEST = "[0-9a-f]{12}"
KEY = f"[a-z0-9_]+-{DIGEST}"


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(_canonical(parts), default=str).encode()).hexdigest()[:12]


def key(name: str, *parts: object) -> str:
    """A folder's name that is readable, and safe whatever the user called the thing."""
    return f"{slug(name).lower()}-{digest(name, *parts)}"


def _canonical(value: object) -> object:
    if isinstance(value, BaseModel):
        return _canonical(value.model_dump())
    if is_dataclass(value):
        return _canonical({at.name: getattr(value, at.name) for at in fields(value) if at.compare})
    if isinstance(value, dict):
        return {repr(name): _canonical(value[name]) for name in sorted(value, key=repr)}
    if isinstance(value, list | tuple):
        return [_canonical(item) for item in value]
    return value


def content_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
