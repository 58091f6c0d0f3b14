"""Evaluate machine translation: which engine is better, whether the difference is real, and why.

This is the library, with the public functions `score` and `check`. It knows nothing of Dagster or
DuckDB: see the packages `pipelines`, `assets`, `resources` and `warehouse`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mtassay.core.errors import InputError, NotComputable
from mtassay.core.version import __version__

if TYPE_CHECKING:
    from mtassay.metrics.scoring import score
    from mtassay.quality.checking import check

__all__ = ["InputError", "NotComputable", "__version__", "check", "score"]

_LAZY_FUNCTIONS = {"score": "mtassay.metrics.scoring", "check": "mtassay.quality.checking"}


def __getattr__(name: str) -> Any:
    """Load the public functions on first use, which keeps the command line quick to start."""
    if name not in _LAZY_FUNCTIONS:
        raise AttributeError(f"module 'mtassay' has no attribute {name!r}")
    return getattr(import_module(_LAZY_FUNCTIONS[name]), name)
