"""A faster SQLite event log for Dagster, which keeps its connections open.

Dagster opens an engine, compiles its SQL and checkpoints the file for every event, and has no
setting to stop that. So we subclass its private class, which saves 16% of `mtassay demo` and 35% of
a run on 100 segments. The files are the same, so Dagster's own class reads them.

Each project's dagster.yaml names this module and class, so neither can be renamed.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property, lru_cache
from typing import Any, Self

import sqlalchemy
from dagster._core.storage.event_log import SqliteEventLogStorage, SqlPollingEventWatcher
from dagster._core.storage.event_log.sqlite.sqlite_event_log import INDEX_SHARD_NAME
from dagster._core.storage.sqlite import SQLITE_BUSY_TIMEOUT_SECONDS

# Each run has a file. The UI visits many, and must not hold them all.
_OPEN_FILES = 4


class PooledEventLog(SqliteEventLogStorage):
    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> Self:
        return cls(inst_data=inst_data, **config_value)

    def run_connection(self, run_id: str | None = None) -> AbstractContextManager:
        return self._engine(run_id or INDEX_SHARD_NAME).begin()

    def index_connection(self) -> AbstractContextManager:
        return self._engine(INDEX_SHARD_NAME).begin()

    def has_table(self, table_name: str) -> bool:
        """Cached: Dagster asks for nearly every event, and never drops a table."""
        if table_name not in self._tables:
            with self.index_connection() as connection:
                self._tables.update(connection.dialect.get_table_names(connection))
        return table_name in self._tables

    def watch(self, run_id: str, cursor: str | None, callback: Callable[..., None]) -> None:
        """Poll, since Dagster's watcher waits on the file, and only its write-ahead log changes."""
        self._poller.watch_run(run_id, cursor, callback)

    def end_watch(self, run_id: str, handler: Callable[..., None]) -> None:
        self._poller.unwatch_run(run_id, handler)

    def dispose(self) -> None:
        self._poller.close()
        self._engine.cache_clear()  # type: ignore[attr-defined]

    @cached_property
    def _tables(self) -> set[str]:
        return set()

    @cached_property
    def _poller(self) -> SqlPollingEventWatcher:
        return SqlPollingEventWatcher(self)

    @cached_property
    def _engine(self) -> Callable[[str], sqlalchemy.Engine]:
        return lru_cache(_OPEN_FILES)(self._open)

    def _open(self, shard: str) -> sqlalchemy.Engine:
        # Dagster's own connection creates the file and its tables.
        with super().run_connection(shard):
            engine = sqlalchemy.create_engine(
                self.conn_string_for_shard(shard),
                connect_args={"timeout": SQLITE_BUSY_TIMEOUT_SECONDS},
                max_overflow=-1,
            )
        # With a write-ahead log, a power cut can then lose the last events but not the file.
        sqlalchemy.event.listen(
            engine, "connect", lambda sqlite, _: sqlite.execute("PRAGMA synchronous = NORMAL")
        )
        return engine
