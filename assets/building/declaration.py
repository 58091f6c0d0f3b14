"""The decorators that declare assets, and the order in which the declared assets are made."""

import pkgutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache, cached_property
from graphlib import TopologicalSorter
from importlib import import_module
from typing import Any, Literal, get_type_hints

import assets
from assets.building.parameters import input_of
from assets.building.partition import Partition
from assets.building.reader import Input, Run
from assets.building.sources import SETTINGS, CorpusFiles, Source
from mtassay.core.code_version import code_version
from mtassay.core.corpus import Role
from mtassay.core.errors import NotComputable
from warehouse.schema import Rows, Table
from warehouse.shards import ShardStore

# The steps on the data's way from the inputs to the warehouse. Dagster groups the assets by them.
type Stage = Literal["texts", "scores", "analyses"]
type Results = Iterable[Rows | CheckFailure | NotComputable]

# These only hand inputs over. They mention every kind, and would bring in the code of all assets.
_WIRING = (
    __name__,
    "assets.building.reader",
    "assets.building.restricted",
    "assets.building.sources",
    "mtassay.project.project",
)


class Scope(Enum):
    """What an asset's function is called for. Each call has its own entry in the cache."""

    SYSTEM = auto()
    CORPUS = auto()
    CORPUS_AND_GROUP = auto()
    PROJECT = auto()


@dataclass(frozen=True)
class CheckFailure:
    """A row of `warnings`. It fails the asset's check of this name, or else is only a note."""

    check: str
    message: str


@dataclass(frozen=True, eq=False)
class Declaration:
    """An asset's function. The types of its parameters are all that it may read."""

    function: Callable[..., Any]

    @cached_property
    def inputs(self) -> Mapping[str, Input]:
        types = get_type_hints(self.function, include_extras=True)
        return {name: input_of(kind) for name, kind in types.items() if name != "return"}

    @property
    def upstream(self) -> list[Table | Source]:
        return [each for declared in self.inputs.values() for each in declared.upstream]

    def arguments(self, run: Run, partition: Partition) -> dict[str, Any]:
        return {name: each.resolve(run, partition).load() for name, each in self.inputs.items()}

    @cached_property
    def code_version(self) -> str:
        providers = [each.provide for each in self.inputs.values()]
        return code_version(self.function, *providers, ShardStore, skip=_WIRING)


@dataclass(frozen=True, eq=False)
class TableAsset(Declaration):
    tables: tuple[Table, ...]
    stage: Stage = "analyses"
    scope: Scope = Scope.CORPUS
    # The systems that it is called for, in `Scope.SYSTEM`.
    roles: tuple[Role, ...] = ("reference", "engine", "post_edit")
    # The description of each check, by its name. A failed one is a warning, unless `severe`.
    checks: Mapping[str, str] = field(default_factory=dict)
    severe: bool = False

    @property
    def name(self) -> str:
        return self.tables[0].name

    @property
    def upstream(self) -> list[Table | Source]:
        groups = SETTINGS["groups"] if self.scope is Scope.CORPUS_AND_GROUP else ()
        return [*super().upstream, *groups]

    @property
    def reads_files(self) -> bool:
        return any(isinstance(each, CorpusFiles) for each in self.upstream)


@dataclass(frozen=True, eq=False)
class WarehouseAsset(Declaration):
    """Made from the published warehouse, on every run. Its function returns Dagster's metadata."""

    kind: str

    @property
    def name(self) -> str:
        return self.function.__name__


def table_asset(*tables: Table, **options: Any) -> Callable[[Callable[..., Any]], TableAsset]:
    """Make a function the asset that fills `tables`. It returns a frame, or yields `Results`."""
    return lambda function: TableAsset(function, tables, **options)


def warehouse_asset(kind: str) -> Callable[[Callable[..., Any]], WarehouseAsset]:
    return lambda function: WarehouseAsset(function, kind)


@cache
def declared(kind: type) -> tuple:
    """Every instance of `kind` that a module of `assets` defines."""
    names = [found.name for found in pkgutil.iter_modules(assets.__path__) if not found.ispkg]
    modules = [import_module(f"{assets.__name__}.{name}") for name in names]
    values = (value for module in modules for value in vars(module).values())
    return tuple({id(value): value for value in values if isinstance(value, kind)}.values())


@cache
def assets_by_table() -> dict[str, TableAsset]:
    return {table.name: asset for asset in declared(TableAsset) for table in asset.tables}


def with_ancestors(wanted: Iterable[TableAsset]) -> list[TableAsset]:
    """These assets and all that they are made from, each after those that it reads."""
    parents: dict[TableAsset, list[TableAsset]] = {}
    pending = list(wanted)
    for asset in pending:
        if asset not in parents:
            tables = [each for each in asset.upstream if isinstance(each, Table)]
            parents[asset] = [assets_by_table()[table.name] for table in tables]
            pending += parents[asset]
    ordered = TopologicalSorter(parents).static_order()
    # Project-wide results leave out the corpora with bad input, which the others must find first.
    return sorted(ordered, key=lambda asset: asset.scope is Scope.PROJECT)


@cache
def all_sources() -> list[Source]:
    upstream = (each for asset in declared(Declaration) for each in asset.upstream)
    return list(dict.fromkeys(each for each in upstream if isinstance(each, Source)))
