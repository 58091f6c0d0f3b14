"""Settings of the interpreter and its libraries that suit our work. The library sets none."""

import atexit
import gc
import os
import sys

_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000
# From glibc's malloc.h.
_M_ARENA_MAX = -8


def tune() -> None:
    """Call it before NumPy and Arrow are imported."""
    # Our matrices are small. On a busy machine, threads that spin over them slow a run severalfold.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Arrow's own allocator keeps what its threads have freed, from everything else.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Looking for cycles among Dagster's and pandas' objects, above all on the way out, takes 2 s.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(_skip_final_collection)


def _skip_final_collection() -> None:
    # Triton, which torch may import, would report each of its uncollected objects as a leak.
    if "triton" not in sys.modules:
        gc.freeze()


def share_one_heap() -> None:
    """glibc gives each thread a heap that it never wholly returns: 450 MB in a large run."""
    if sys.platform == "linux":
        import ctypes

        # Other C libraries lack the call, and the habit.
        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
            mallopt(_M_ARENA_MAX, 1)
