"""Which classifier should I use on this table, and how sure can I be?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from samefold.api import (
        DriftWarning,
        Results,
        UserError,
        compare,
        load_model,
        load_results,
        validate,
    )

__version__ = "0.3.0"
__all__ = [
    "DriftWarning",
    "Results",
    "UserError",
    "compare",
    "load_model",
    "load_results",
    "validate",
]


def __getattr__(name: str) -> Any:
    """scikit-learn takes seconds to import, so it waits for the first use."""
    if name not in __all__:
        raise AttributeError(f"module 'samefold' has no attribute {name!r}")
    return getattr(import_module("samefold.api"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
