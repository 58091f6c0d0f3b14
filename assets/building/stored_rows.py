"""A lazy handle on a table's rows in the cache, which can be hashed without being read."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path

import pyarrow as pa

from warehouse.schema import Table
from warehouse.shards import Part, ShardStore


@dataclass(frozen=True)
class StoredRows:
    store: ShardStore
    table: Table
    parts: tuple[Part, ...]
    # The system of each part, in a table that is made for each system.
    systems: tuple[str | None, ...]

    @property
    def digests(self) -> list[str]:
        return [part.digest for part in self.parts]

    @property
    def paths(self) -> list[Path]:
        return [self.store.path(part) for part in self.parts]

    def __len__(self) -> int:
        return sum(part.rows for part in self.parts)

    def __add__(self, other: StoredRows) -> StoredRows:
        return replace(self, parts=self.parts + other.parts, systems=self.systems + other.systems)

    def of(self, systems: Iterable[str]) -> StoredRows:
        """Only the rows that were made for these systems."""
        wanted = set(systems)
        chosen = [system in wanted for system in self.systems]
        return replace(
            self,
            parts=tuple(compress(self.parts, chosen)),
            systems=tuple(compress(self.systems, chosen)),
        )

    def read(self, columns: list[str] | None = None) -> pa.Table:
        return self.store.read(self.table, self.parts, columns)
