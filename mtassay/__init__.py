"""Which machine translation engine is better, whether the difference is real, and why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mtassay.core.errors import InputError, NotComputable
from mtassay.core.version import __version__

if TYPE_CHECKING:
    from mtassay.metrics.scoring import score
    from mtassay.quality.checking import check

__all__ = ["InputError", "NotComputable", "__version__", "check", "score"]

_HOMES = {"score": "mtassay.metrics.scoring", "check": "mtassay.quality.checking"}


def __getattr__(name: str) -> Any:
    """Load the public functions on first use, which keeps the command line quick to start."""
    if name not in _HOMES:
        raise AttributeError(f"module 'mtassay' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
