"""reports/ holds one comparison, and samefold removes only what it wrote there and is unchanged.

Steps write into a staging folder. A manifest then records each file that is moved into place, so
that samefold's own can be told from the user's, however a run was interrupted.
"""

import os
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from os.path import lexists
from pathlib import Path

from samefold.messages import UserError, listing
from samefold.migration.results_folder import released_files
from samefold.naming import numbered
from samefold.steps import paths
from samefold.steps.digests import content_digest
from samefold.steps.files import read_json, write_json

MANIFEST = ".samefold.json"
STAGING = ".samefold-staging"
FIXED_NAMES = (paths.PAGE, paths.MANUSCRIPT, paths.SUMMARY, paths.CONFIG_USED, *paths.TABLE_FILES)
# `samefold predict` and `samefold validate` write these, with the saved model.
MODEL_OUTPUTS = (paths.NEW_PREDICTIONS, paths.VALIDATION)


@dataclass
class Written:
    stage: str
    digest: str
    modified: int

    def matches(self, file: Path) -> bool:
        return file.is_file() and not file.is_symlink() and content_digest(file) == self.digest

    def seems_to_match(self, file: Path) -> bool:
        """Quick on a large table, but no ground for removing a file."""
        return (file.is_file() and file.stat().st_mtime_ns == self.modified) or self.matches(file)


@dataclass
class Manifest:
    format: int = 1
    comparison: str | None = None
    """The digest of all that decides the results."""
    outcome: str | None = None
    """The digest of the results themselves, which change when failed fits are tried again."""
    keys: dict[str, str] = field(default_factory=dict)
    """What each stage was made from."""
    files: dict[str, Written] = field(default_factory=dict)
    moving_to: str | None = None
    """Set while the files move to earlier/, so that an interrupted move ends in the same folder."""


class ResultsFolder:
    def __init__(self, folder: Path, inputs: Iterable[Path] = ()) -> None:
        """`inputs` are the comparison's tables, which must stay where they are."""
        self.folder = folder
        self._inputs = {path.resolve() for path in inputs}

    def manifest(self) -> Manifest:
        with suppress(FileNotFoundError, NotADirectoryError, ValueError):
            manifest = read_json(self.folder / MANIFEST, Manifest)
            names = map(Path, [*manifest.files, manifest.moving_to or ""])
            if not any(name.is_absolute() or ".." in name.parts for name in names):
                return manifest
        return Manifest()

    def holds(self, stage: str, key: str) -> bool:
        manifest = self.manifest()
        return manifest.keys.get(stage) == key and all(
            written.seems_to_match(self.folder / name)
            for name, written in manifest.files.items()
            if written.stage == stage or name == paths.SUMMARY  # Both stages write it.
        )

    def require_room(self, names: Iterable[str] = FIXED_NAMES) -> None:
        for file in (self.folder / name for name in (*names, *self.manifest().files)):
            if file.resolve() in self._inputs:
                raise UserError(
                    f"The table '{file}' lies where samefold writes its results. Copy it out of "
                    f"{self.folder}/ and use the copy, or name another folder with --directory."
                )

    @contextmanager
    def staging(self) -> Iterator[Path]:
        staging = self.folder / STAGING
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir(parents=True)
        try:
            yield staging
        finally:
            shutil.rmtree(staging, ignore_errors=True)

    def publish(self, stage: str, key: str, comparison: str, outcome: str) -> list[str]:
        """Move the staged files into place. Return a line for whatever had to make room."""
        staging, manifest, lines = self.folder / STAGING, self.manifest(), []
        staged = {file.relative_to(staging).as_posix(): file for file in _files_in(staging)}
        if manifest.comparison is None and not manifest.files:
            manifest.files = {name: Written("", "", 0) for name in released_files(self.folder)}
        self.require_room([*staged, *manifest.files])
        if manifest.comparison != comparison or manifest.moving_to:
            lines += self._archive(manifest, manifest.files)
            manifest = Manifest(comparison=comparison)
        replaced = {stage} if manifest.outcome == outcome else {stage, *manifest.keys}
        kept = {name: file for name, file in manifest.files.items() if file.stage not in replaced}
        if stage == "tables":  # The report's config and summary say more.
            whole = {
                name for name in staged.keys() & kept if kept[name].matches(self.folder / name)
            }
            staged = {name: file for name, file in staged.items() if name not in whole}
        leaving = {name: file for name, file in manifest.files.items() if name not in kept}
        if _loses_a_model(leaving, staged) and self._model_outputs():
            lines += self._archive(manifest, leaving)
        lines += self._clear(sorted({*staged, *leaving}), manifest)
        manifest.outcome = outcome
        manifest.keys = {at: old for at, old in manifest.keys.items() if at not in replaced}
        manifest.keys[stage] = key
        manifest.files = kept | {
            name: Written(stage, content_digest(file), file.stat().st_mtime_ns)
            for name, file in staged.items()
        }
        write_json(self.folder / MANIFEST, manifest)
        _move(staged, staging, self.folder)
        return lines

    def _archive(self, manifest: Manifest, names: Collection[str]) -> list[str]:
        """What the saved models have made goes with them, or it would pass for the next ones'."""
        outputs = self._model_outputs() if names else []
        present = [*outputs, *(name for name in names if lexists(self.folder / name))]
        if not (present or manifest.moving_to):
            return []
        moving_to = manifest.moving_to or self._free_name()
        write_json(self.folder / MANIFEST, replace(manifest, moving_to=moving_to, keys={}))
        archive = self.folder / paths.EARLIER / moving_to
        _move(present, self.folder, archive)
        for folder in {parent for name in outputs for parent in Path(name).parents[:-1]}:
            with suppress(OSError):  # It holds something that stays.
                os.removedirs(self.folder / folder)
        folders = sorted({f"{self.folder / Path(name).parts[0]}/" for name in outputs})
        along = f", and with them {listing(folders)}" * bool(folders)
        return [f"The results of the previous comparison have moved to {archive}/{along}."]

    def _model_outputs(self) -> list[str]:
        """A link, and a table that is being compared, stay where the user has put them."""
        folders = [self.folder / name for name in MODEL_OUTPUTS]
        return [
            file.relative_to(self.folder).as_posix()
            for folder in folders
            if not folder.is_symlink()
            for file in _files_in(folder)
            if not (file.is_symlink() or file.resolve() in self._inputs)
        ]

    def _clear(self, names: Sequence[str], manifest: Manifest) -> list[str]:
        for name in names:
            if name in manifest.files and manifest.files[name].matches(self.folder / name):
                (self.folder / name).unlink()
        if not (theirs := [name for name in names if lexists(self.folder / name)]):
            return []
        archive = self.folder / paths.EARLIER / self._free_name()
        _move(theirs, self.folder, archive)
        return [
            f"Your own {listing(theirs, 5)} moved from {self.folder}/ to {archive}/, to make room."
        ]

    def _free_name(self) -> str:
        names = numbered(f"{datetime.now():%Y-%m-%d_%H-%M-%S}")
        return next(name for name in names if not lexists(self.folder / paths.EARLIER / name))


def _loses_a_model(leaving: Mapping[str, Written], staged: Mapping[str, Path]) -> bool:
    return any(
        name not in staged or not written.matches(staged[name])
        for name, written in leaving.items()
        if name.startswith(f"{paths.MODELS}/")
    )


def _files_in(folder: Path) -> list[Path]:
    return sorted(filter(Path.is_file, folder.rglob("*")))


def _move(names: Iterable[str], source: Path, destination: Path) -> None:
    for name in names:
        (destination / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(source / name, destination / name)
