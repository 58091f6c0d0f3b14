"""A lazy handle on a table's rows in the cache, which can be hashed without being read."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa

from assets.building.restricted import UndeclaredInput
from warehouse.schema import Table
from warehouse.shards import Part, ShardStore


@dataclass(frozen=True)
class StoredRows:
    store: ShardStore
    table: Table
    # Each part with its system, which is None unless the table is made for each system.
    by_system: tuple[tuple[str | None, Part], ...]

    @property
    def parts(self) -> list[Part]:
        return [part for _, part in self.by_system]

    @property
    def digests(self) -> list[str]:
        return [part.digest for part in self.parts]

    @property
    def paths(self) -> list[Path]:
        return [self.store.path(part) for part in self.parts]

    def __len__(self) -> int:
        return sum(part.rows for part in self.parts)

    def __add__(self, other: StoredRows) -> StoredRows:
        return replace(self, by_system=self.by_system + other.by_system)

    def of(self, systems: Iterable[str]) -> StoredRows:
        wanted = set(systems)
        return replace(self, by_system=tuple(pair for pair in self.by_system if pair[0] in wanted))

    def read(self, columns: list[str] | None = None) -> pa.Table:
        if undeclared := set(columns or ()) - set(self.table.schema.names):
            raise UndeclaredInput(f"The asset does not declare {undeclared} of {self.table.name}.")
        return self.store.read(self.table, self.parts, columns)
