"""Caches compiled kernels on disk, through Numba's private cache class.

Numba's public `cache=True` misses edits to the kernels that a kernel calls. It also initialises
the whole compiler, and so imports SciPy, even when every kernel is cached. That would add a third
to the time of `mtassay score` on 1,000 lines.
"""

from contextlib import suppress
from importlib import import_module
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from mtassay.core.code_version import code_version


def enable_cache(dispatcher: Any) -> None:
    # Numba tries the package's folder, then the user's cache, and raises if neither is writable.
    with suppress(RuntimeError):
        dispatcher._cache = _FastLoadingCache(dispatcher.py_func)


class _FastLoadingCache(FunctionCache):
    def _index_key(self, sig: Any, codegen: Any) -> Any:
        return *super()._index_key(sig, codegen), code_version(self._py_func)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # These two define the symbols that compiled code links to.
        rtsys.initialize(target_context)
        import_module("numba.cpython.hashing")
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)
