"""Text as a reader wants it: three significant digits, and a dash where there is no number."""

from collections.abc import Callable
from math import floor, isfinite, isnan, log10

NONE = "–"


def score(value: float) -> str:
    """Three decimals, so that a column of scores lines up."""
    return number(value) if abs(value) >= 10 else decimals(value, 3)


def number(value: float) -> str:
    if not isfinite(value):
        return NONE if isnan(value) else "∞" if value > 0 else "−∞"
    if value == 0 or not 1e-4 <= abs(value) < 1e9:
        return f"{value:z.3g}".replace("-", "−")
    grouping = "," if abs(value) >= 10_000 else ""  # A year has no comma.
    text = f"{value:{grouping}.{max(0, 2 - floor(log10(abs(value))))}f}"
    return (text.rstrip("0").rstrip(".") if "." in text else text).replace("-", "−")


def span(low: float, high: float, shown: Callable[[float], str] = score) -> str:
    return NONE if isnan(low) or isnan(high) else f"{shown(low)} to {shown(high)}"


def seconds(value: float) -> str:
    if isnan(value):
        return NONE
    return f"{number(value * 1000)} ms" if value < 1 else f"{number(value)} s"


def p_value(value: float) -> str:
    return "< 0.001" if value < 0.001 else score(value)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def decimals(value: float, places: int) -> str:
    return NONE if isnan(value) else f"{value:z.{places}f}".replace("-", "−")


def sentences(*parts: object) -> str:
    """Join those that are text. `condition and "Sentence."` is left out where it does not apply."""
    return " ".join(part for part in parts if isinstance(part, str) and part)
