"""The paths inside a project's `out/` folder, and the lock that admits one run at a time."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class OutputFolder:
    folder: Path

    @classmethod
    def of(cls, project: Path, out: Path | None = None) -> OutputFolder:
        return cls((out or project / "out").absolute())

    @property
    def warehouse(self) -> Path:
        """The link to the newest file in `warehouses`."""
        return self.folder / "warehouse.duckdb"

    @property
    def warehouses(self) -> Path:
        return self.folder / "warehouses"

    @property
    def report(self) -> Path:
        return self.folder / "report" / "index.html"

    @property
    def history(self) -> Path:
        return self.folder / "history"

    @property
    def translations(self) -> Path:
        return self.folder / "translations"

    @property
    def dagster(self) -> Path:
        return self.folder / "dagster"

    @property
    def cache(self) -> Path:
        return self.folder / "cache"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the folder's lock, waiting for any other run first. The holder may re-enter."""
        if self.is_busy():
            logger.info("Waiting for another run in %s to end.", self.folder)
        with self._lock():
            yield

    def is_busy(self) -> bool:
        """Whether another run holds the lock."""
        try:
            with self._lock().acquire(blocking=False):
                return False
        except Timeout:
            return True

    def _lock(self) -> BaseFileLock:
        self.folder.mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder.resolve() / ".lock", is_singleton=True)
