"""Running kernels, and other work that releases the GIL, on all cores."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numba

# Several ranges a thread, so that one slow row does not leave the other cores idle.
RANGES_PER_THREAD = 8
MIN_RANGE = 32
MAX_ITEMS_AT_ONCE = 4


def thread_count() -> int:
    """The cores that this process may use, or NUMBA_NUM_THREADS."""
    return max(1, int(os.environ.get("NUMBA_NUM_THREADS") or numba.config.NUMBA_NUM_THREADS))  # type: ignore[attr-defined]


def parallel_for(work: Callable[..., object], rows: int, *arguments: Any) -> None:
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


def parallel_map[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """`map` in threads. It runs only a few items ahead, to bound memory."""
    threads = min(thread_count(), MAX_ITEMS_AT_ONCE)
    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(work, items, buffersize=threads)
