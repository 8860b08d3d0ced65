"""Word commands and paths so that they work in the shell that started the run."""

import re
import shlex
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from samefold.engine.libraries import installed_behind
from samefold.engine.workers import PACKAGE_FOLDER
from samefold.steps import paths


@dataclass(frozen=True)
class Shell:
    cwd: Path
    folder: Path
    """The workflow's working directory, which `--directory` moves. Both are absolute."""

    def path(self, name: str | Path) -> str:
        """`name` starts from the workflow's folder."""
        path = self.folder / name
        return str(path.relative_to(self.cwd) if path.is_relative_to(self.cwd) else path)

    def samefold(self, command: str, *arguments: str) -> str:
        if self.folder != self.cwd and command == "ui":
            inside = Shell(self.folder, self.folder).samefold(command, *arguments)
            return f"(cd {shlex.quote(self.path(''))} && {inside})"
        if self.folder != self.cwd and command in ("run", "clean"):
            arguments = ("--directory", self.path(""), *arguments)
        return f"{self.program('samefold')} {shlex.join([command, *arguments])}"

    def this_command(self) -> str:
        started = Path(sys.argv[0])
        name = started.parent.name if started.name == "__main__.py" else started.name
        return f"{self.program(name)} {shlex.join(sys.argv[1:])}".strip()

    def reworded(self, text: str) -> str:
        """The steps word their advice for an activated environment, in the workflow's folder."""

        def reword(found: re.Match[str]) -> str:
            if not found["command"]:
                return f"{self.path(paths.REPORTS)}/"
            words = shlex.split(found["command"])
            moved = (self.path(at) if at.startswith(f"{paths.REPORTS}/") else at for at in words)
            return f"`{self.samefold(*moved)}`"

        command = r"`samefold (?P<command>\w(?:[^`'\"\\]|'[^'`]*')*)`"
        return re.sub(rf"{command}|(?<=[ `]){paths.REPORTS}/", reword, text)

    def program(self, name: str) -> str:
        """`make run` activates no environment, and a clone need not be installed."""
        script, on_path = Path(sys.executable).with_name(name), shutil.which(name)
        if not script.exists():
            place = "" if installed_behind([name]) else f"PYTHONPATH={shlex.quote(PACKAGE_FOLDER)} "
            return f"{place}{shlex.quote(sys.executable)} -m {name}"
        if on_path and script.samefile(on_path):
            return name
        is_below = self.cwd in script.parent.parents
        return shlex.quote(str(script.relative_to(self.cwd) if is_below else script))
