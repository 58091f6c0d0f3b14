"""Tunes the process for speed and memory: garbage collection, BLAS threads and allocators.

These settings are global, so only the command line makes them, and never the library.
"""

import atexit
import gc
import os
import sys

_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000
# From glibc's malloc.h.
_M_ARENA_MAX = -8


def tune() -> None:
    """Call it before NumPy and Arrow are imported."""
    # Our matrices are small. On a busy machine, BLAS threads would slow a run severalfold.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Arrow's own allocator keeps the memory that it frees, so nothing else can use it.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Looking for cycles among Dagster's and pandas' objects, mostly at exit, takes 2 s.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(_skip_final_collection)


def _skip_final_collection() -> None:
    # Triton, which torch may import, would report each of its uncollected objects as a leak.
    if "triton" not in sys.modules:
        gc.freeze()


def share_one_heap() -> None:
    """Limit glibc to one heap. Per-thread heaps are never wholly freed: 450 MB in a large run."""
    if sys.platform == "linux":
        import ctypes

        # Other C libraries have neither this function nor the problem.
        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
            mallopt(_M_ARENA_MAX, 1)
