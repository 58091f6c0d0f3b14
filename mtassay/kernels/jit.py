"""The decorators that declare Numba kernels, and the notice shown while they compile."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any

import numba
import numpy as np
from numba.core import event
from numba.extending import register_jitable

from mtassay.kernels.disk_cache import enable_cache

logger = logging.getLogger(__name__)


def kernel(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Compile with Numba, without the GIL, cached on disk: `@kernel` or `@kernel(inline=...)`."""
    if function is None:
        return partial(kernel, **options)
    compiled = numba.njit(nogil=True, **options)(function)
    enable_cache(compiled)
    return compiled


# `@kernel` for code that allocates nothing, without the cost of counting references to arrays.
in_place = kernel(_nrt=False)
# For a helper that only such kernels call. It has no Python wrapper, so it compiles faster.
inner = register_jitable(_nrt=False)
# Cast arguments with this: Numba recompiles a callee for each literal and each integer width.
int64: Any = np.int64


class _CompileNotice(event.Listener):
    """Logs once that kernels are compiling. Numba sends this event only on a cache miss."""

    logged = False

    def on_start(self, started: event.Event) -> None:
        module = started.data["dispatcher"].py_func.__module__ or ""
        if not self.logged and module.startswith("mtassay."):
            self.logged = True
            logger.info("Compiling kernels for this machine. Later runs reuse them.")

    def on_end(self, ended: event.Event) -> None:
        """Numba requires it."""


event.register("numba:compile", _CompileNotice())
