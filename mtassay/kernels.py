"""Compiled loops: how they are declared, cached and spread over the cores."""

import logging
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

logger = logging.getLogger(__name__)

# Several ranges a thread, so that one slow row does not leave the other cores idle.
RANGES_PER_THREAD = 8
MIN_RANGE = 32
MAX_ITEMS_AT_ONCE = 4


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


def thread_count() -> int:
    """The cores that this process may use, or NUMBA_NUM_THREADS."""
    return max(1, int(os.environ.get("NUMBA_NUM_THREADS") or numba.config.NUMBA_NUM_THREADS))  # type: ignore[attr-defined]


def spread(work: Callable[..., object], rows: int, *arguments: Any) -> None:
    """Call `work(start, stop, *arguments)` on ranges that cover `rows`, on all cores."""
    threads = min(thread_count(), rows // MIN_RANGE)
    if threads <= 1:
        work(0, rows, *arguments)
        return
    step = max(MIN_RANGE, -(-rows // (threads * RANGES_PER_THREAD)))

    def work_from(start: int) -> None:
        work(start, min(start + step, rows), *arguments)

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(work_from, range(0, rows, step)))


def in_threads[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """`map` for work that frees the GIL. It runs only a few items ahead, to bound memory."""
    threads = min(thread_count(), MAX_ITEMS_AT_ONCE)
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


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
