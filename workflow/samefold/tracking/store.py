"""What samefold needs of a place for runs. Times are milliseconds since 1970, as in MLflow."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol

Texts = Mapping[str, str]
KEY = "samefold.key"
DATASET_SOURCE = ("code", '{"tags": {}}')


class Point(NamedTuple):
    metric: str
    value: float
    time: int
    step: int = 0


@dataclass
class StoredExperiment:
    id: str
    is_active: bool
    tags: dict[str, str]


@dataclass
class StoredRun:
    id: str
    name: str
    start: int
    status: str = "RUNNING"
    is_active: bool = True
    tags: dict[str, str] = field(default_factory=dict)
    params: dict[str, str] = field(default_factory=dict)
    metrics: dict[str, Point] = field(default_factory=dict)
    """The last point of each."""


@dataclass
class StoredModel:
    id: str
    is_ready: bool = False
    points: set[Point] = field(default_factory=set)


class Store(Protocol):
    def find_experiment(self, name: str) -> StoredExperiment | None: ...

    def create_experiment(self, name: str, location: str | None, tags: Texts) -> None:
        """Unless another process has just done so."""

    def tag_experiment(self, experiment: str, key: str, value: str) -> None: ...

    def find_runs(self, experiment: str, tag: str, value: str) -> list[StoredRun]:
        """Deleted ones too."""

    def create_run(self, experiment: str, name: str, start: int, tags: Texts) -> str: ...

    def log(self, run: str, params: Texts, points: Iterable[Point], tags: Texts) -> None: ...

    def log_dataset(self, experiment: str, run: str, name: str, digest: str) -> None: ...

    def log_file(self, run: str, file: Path, folder: str) -> None: ...

    def delete_tag(self, run: str, key: str) -> None: ...

    def rename(self, run: str, name: str) -> None: ...

    def finish(self, run: str, status: str, end: int) -> None: ...

    def find_model(self, experiment: str, run: str) -> StoredModel | None: ...

    def create_model(self, experiment: str, run: str, name: str, params: Texts) -> str: ...

    def finish_model(self, run: str, model: str, folder: Path) -> None:
        """Give the model its files, and make it the run's output."""

    def score_model(self, experiment: str, run: str, model: str, points: Iterable[Point]) -> None:
        """The points are among the run's."""
