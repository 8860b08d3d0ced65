"""The config files that the commands write into config/. None is ever overwritten."""

import hashlib
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from samefold.cli import written
from samefold.cli.schema import SCHEMA_FILE, schema_text
from samefold.config.files import read_config
from samefold.messages import UserError
from samefold.naming import file_stem, numbered
from samefold.steps.files import write_text


def write_config(path: Path, text: str, folder: Path) -> None:
    schema = path.with_name(SCHEMA_FILE)
    files = {path: text}
    if not schema.exists() or written.is_unchanged(schema, folder):
        files[schema] = schema_text()
    for file, content in files.items():
        write_text(file, content)
        written.remember(file, folder)


def free_path(folder: Path, name: str) -> Path:
    files = (folder / "config" / f"{stem}.yaml" for stem in numbered(_stem(name), "-"))
    return next(file for file in files if not file.exists())


def earlier_config(
    folder: Path, name: str, text: str, is_about_it: Callable[[dict[str, Any]], bool]
) -> Path | None:
    """The file that this command wrote before, as `text`. Or else one that the user has edited."""
    pattern = re.compile(rf"{re.escape(_stem(name))}(-\d+)?\.yaml")
    files = [path for path in folder.glob("config/*.yaml") if pattern.fullmatch(path.name)]
    files.sort(key=lambda path: path.stat().st_mtime_ns, reverse=True)
    as_written = hashlib.sha256(text.encode()).hexdigest()
    for path in files:
        is_its_own = written.digest_as_written(path, folder) == as_written
        if (is_its_own and is_about_it(read_config(path))) or path.read_bytes() == text.encode():
            return path
    for path in files:
        with suppress(UserError):
            if not written.is_unchanged(path, folder) and is_about_it(read_config(path)):
                return path
    return None


def _stem(name: str) -> str:
    return "config-1" if name == "config" else file_stem(name)
