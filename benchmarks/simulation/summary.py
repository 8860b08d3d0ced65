"""What an experiment found, as Markdown."""

from dataclasses import dataclass

import pandas as pd

CASE = ["method", "table"]


@dataclass(frozen=True)
class Summary:
    tables: dict[str, pd.DataFrame]
    misses: list[str]
    """A sentence for each target that is missed."""

    def __str__(self) -> str:
        parts = [f"### {title}\n\n{_markdown(t.reset_index())}" for title, t in self.tables.items()]
        if self.misses:
            parts.append("\n- ".join(["### Targets missed\n", *self.misses]))
        return "\n\n".join(parts)


def missed(rates: "pd.Series[float]", subject: str) -> list[str]:
    """`rates` are those that miss, with an index that says where."""
    return [f"{subject} is {value:.3f} for {place}." for place, value in rates.items()]


def percent(shares: "pd.Series[float]") -> "pd.Series[str]":
    return shares.map("{:.1%}".format).where(shares.notna(), "–")


def _markdown(table: pd.DataFrame) -> str:
    header = [name[0].upper() + name[1:] for name in table.columns]
    rows = [header, ["---"] * len(header), *table.astype(str).to_numpy().tolist()]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
