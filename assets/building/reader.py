"""An asset's `Input`, and the `Reader` through which it gets what it declares, and no more."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Protocol

from assets.building.partition import Partition
from assets.building.restricted import UndeclaredInput
from assets.building.sources import SETTINGS, Installed, Source
from assets.building.stored_rows import StoredRows
from mtassay.core.memo import Memo
from mtassay.project.project import Project
from resources.cluster import Workers
from resources.models import Models, Taggers
from warehouse.schema import Table


class Run(Protocol):
    """The run in progress, as far as inputs need it. `Build` implements it."""

    project: Project
    workers: Workers
    first_pass: bool
    pending: bool
    models: Models
    taggers: Taggers
    # What several assets need, and is slow to find.
    shared: Memo

    def rows(self, table: Table, partition: Partition) -> StoredRows: ...

    def share[Item](
        self, partition: Partition, scores: int, load: Callable[[bool], Item]
    ) -> Item: ...


class Value(NamedTuple):
    # Everything that the value depends on. It is hashed into the cache key.
    key: object
    # Called only if the result is not in the cache.
    load: Callable[[], Any]


@dataclass(frozen=True)
class Reader:
    """Gives an input what it declares, for one partition, and refuses all else."""

    run: Run
    partition: Partition
    declared: tuple[Table | Source, ...]

    def rows(self, table: Table, partition: Partition | None = None) -> StoredRows:
        return self.run.rows(self._declared(table.name), partition or self.partition)

    def settings(self, section: str) -> Any:
        self._declared(SETTINGS[section][0].name)
        return getattr(self.run.project.settings, section)

    def installed(self) -> list[object]:
        """The versions of the declared models and dictionaries that this partition uses."""
        return [
            self.run.shared((source, corpus.name), partial(source.of, self.run.project, corpus))
            for source in self.declared
            if isinstance(source, Installed)
            for corpus in self.partition.corpora
        ]

    def _declared(self, name: str) -> Any:
        for each in self.declared:
            if each.name == name:
                return each
        raise UndeclaredInput(f"The input reads {name}, but does not declare it.")


@dataclass(frozen=True)
class Input:
    provide: Callable[[Reader], Value]
    upstream: tuple[Table | Source, ...] = ()

    def resolve(self, run: Run, partition: Partition) -> Value:
        return self.provide(Reader(run, partition, self.upstream))
