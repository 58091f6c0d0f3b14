"""Compiled loops: how they are declared, cached and spread over the cores."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

logger = logging.getLogger(__name__)


def kernel(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Compile with Numba, free of the GIL and cached on disk: `@kernel` or `@kernel(inline=...)`.

    The cache notices edits to a kernel's own file only, not to the kernels that it calls.
    """
    if function is None:
        return partial(kernel, **options)
    compiled = numba.njit(nogil=True, **options)(function)
    # Numba tries the package's folder, then the user's cache, and raises if neither is writable.
    with suppress(RuntimeError):
        compiled._cache = _QuickCache(function)
    return compiled


class _QuickCache(FunctionCache):
    """Loads compiled code without waking the compiler, which imports SciPy and takes 0.3 s."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # These two define the symbols that compiled code links to.
        rtsys.initialize(target_context)
        import_module("numba.cpython.hashing")
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


class _CompileNotice(event.Listener):
    """Explains the wait, once. Numba sends this event only when its cache has missed."""

    told = False

    def on_start(self, started: event.Event) -> None:
        module = started.data["dispatcher"].py_func.__module__ or ""
        if not self.told and module.startswith("mtassay."):
            self.told = True
            logger.info("Compiling kernels for this machine. Later runs reuse them.")

    def on_end(self, ended: event.Event) -> None:
        """Numba requires it."""


event.register("numba:compile", _CompileNotice())
