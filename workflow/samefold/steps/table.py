"""A user's table as a step's argument. Its content counts, and not its place or its date."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Self

from samefold.datasets.limits import check_file_size
from samefold.messages import UserError
from samefold.steps.digests import content_digest

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Table:
    content: str
    """A file's digest. A frame lasts for one call, so its name will do."""
    suffix: str
    source: "Path | pd.DataFrame" = field(compare=False)
    name: str = field(compare=False)
    """Only for the message that refuses it."""

    @classmethod
    def of(cls, name: str, source: "Path | pd.DataFrame") -> Self:
        if not isinstance(source, Path):
            return cls(name, "", source, name)
        check_file_size(source)
        return cls(content_digest(source), source.suffix, source, name)

    def require_unchanged(self) -> None:
        if isinstance(self.source, Path) and content_digest(self.source) != self.content:
            raise UserError(f"The file '{self.source}' changed while it was read. Run again.")
