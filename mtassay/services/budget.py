"""A cap on the characters that one run sends."""

from collections.abc import Iterable
from threading import Lock

from mtassay.services.errors import ServiceError

# Without a budget of the user's, a corpus dropped in by mistake must not run up a large bill.
SERVICES_BUDGET = 2_000_000


def characters(segments: Iterable[str]) -> int:
    """Code points, by which the services bill."""
    return sum(map(len, segments))


class Budget:
    def __init__(self, limit: int | None) -> None:
        self.covers_all = limit is not None
        self.limit = self.left = SERVICES_BUDGET if limit is None else limit
        self._lock = Lock()

    def grant(self, wanted: int, *, paid: bool) -> bool:
        """All or nothing: half a version is of no use, and later runs would creep past the cap."""
        if not (self.covers_all or paid):
            return True
        with self._lock:
            granted = wanted <= self.left
            self.left -= wanted * granted
        return granted

    def reserve(self, wanted: int, *, paid: bool) -> None:
        if not self.grant(wanted, paid=paid):
            raise ServiceError(
                f"it needs {wanted:,} characters, and {self.left:,} are left of the run's "
                f"budget of {self.limit:,}; raise [translation] budget"
            )
