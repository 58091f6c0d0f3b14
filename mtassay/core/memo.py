"""A per-object cache of computed results, which is freed together with its owner."""

from collections.abc import Callable
from typing import Any


class Memo(dict[object, Any]):
    """For results that belong to one object. `functools.cache` would keep that object alive."""

    def __call__[Result](self, key: object, compute: Callable[[], Result]) -> Result:
        """Return what `compute` gave for this key the first time. Callers must not change it."""
        if key not in self:
            self[key] = compute()
        return self[key]
