"""Describes each source, table, view and output to Dagster: edges, columns, lineage and checks."""

import inspect
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

import dagster as dg

from assets.building.declaration import TableAsset, WarehouseAsset, all_sources, declared
from assets.building.publishing import OWN_TABLES, publish_build
from assets.building.sources import SETTINGS, Source
from mtassay.core.code_version import code_version
from mtassay.core.fingerprint import fingerprint
from warehouse import catalog
from warehouse.lineage import Lineage, table_lineage, view_lineage
from warehouse.schema import Table, View

WAREHOUSE = "warehouse"
FILES_READABLE = "files_readable"
UNIQUE_KEYS = "unique_keys"
_FILES_READABLE = "Every file could be read. A corpus with a broken one keeps its last good rows."


def source_specs() -> list[dg.AssetSpec]:
    return [
        dg.AssetSpec(source.name, description=source.description, group_name=source.group)
        for source in all_sources()
    ]


@cache
def asset_specs() -> dict[str, dg.AssetSpec]:
    """All that a run can make, by name."""
    specs = [
        *(spec for asset in declared(TableAsset) for spec in _table_specs(asset)),
        *_warehouse_specs(),
        *map(_view_spec, catalog.views().values()),
        *map(_output_spec, declared(WarehouseAsset)),
    ]
    return {spec.key.to_user_string(): spec for spec in specs}


def check_specs() -> Iterator[dg.AssetCheckSpec]:
    checks = {WAREHOUSE: {FILES_READABLE: _FILES_READABLE, UNIQUE_KEYS: "No two rows share a key."}}
    for asset in declared(TableAsset):
        readable = {FILES_READABLE: _FILES_READABLE} if asset.reads_files else {}
        checks[asset.name] = {**readable, **asset.checks}
    for owner, own in checks.items():
        yield from (dg.AssetCheckSpec(name, asset=owner, description=own[name]) for name in own)


def _table_specs(asset: TableAsset) -> Iterator[dg.AssetSpec]:
    read = [each for each in asset.upstream if isinstance(each, Table)]
    topic = asset.function.__module__.rpartition(".")[2]
    for table in asset.tables:
        yield dg.AssetSpec(
            table.name,
            deps=_names(asset.upstream),
            description=f"{table.description}\n\n{inspect.getdoc(asset.function) or ''}",
            group_name=f"analyses/{topic}" if asset.stage == "analyses" else asset.stage,
            code_version=asset.code_version,
            kinds={"duckdb" if table.published else "parquet"},
            metadata=_columns(_schema(table), table_lineage(table, read)),
        )


def _warehouse_specs() -> Iterator[dg.AssetSpec]:
    # Each asset's first table also stands for its rows of `skipped` and `warnings`.
    tables = [t for a in declared(TableAsset) for t in a.tables if t.published or t is a.tables[0]]
    own = code_version(publish_build, skip=["assets.building.build", "assets.building.declaration"])
    version = fingerprint(own, repr(catalog.tables()), repr(catalog.views()))
    yield dg.AssetSpec(
        WAREHOUSE,
        deps=_names([*tables, *SETTINGS["groups"]]),
        description="out/warehouse.duckdb: every table and view, replaced in one step.",
        group_name="warehouse",
        code_version=version,
        kinds={"duckdb"},
    )
    for table in OWN_TABLES:
        yield dg.AssetSpec(
            table.name,
            deps=[WAREHOUSE],
            description=table.description,
            group_name="warehouse",
            code_version=version,
            kinds={"duckdb"},
            metadata=_columns(_schema(table), {}),
        )


def _view_spec(view: View) -> dg.AssetSpec:
    found = view_lineage()[view.name]
    columns = [dg.TableColumn(name, found.types[name], text) for name, text in view.columns.items()]
    return dg.AssetSpec(
        view.name,
        deps=[*found.relations, WAREHOUSE],
        description=f"{view.description}\n\n```sql\n{inspect.cleandoc(view.query)}\n```",
        group_name="results/views",
        code_version=fingerprint(view.query),
        kinds={"duckdb", "view"},
        metadata=_columns(columns, found.columns),
        is_virtual=True,
    )


def _output_spec(asset: WarehouseAsset) -> dg.AssetSpec:
    return dg.AssetSpec(
        asset.name,
        deps=[WAREHOUSE, *_names(asset.upstream)],
        description=inspect.getdoc(asset.function),
        group_name="results/outputs",
        code_version=asset.code_version,
        kinds={asset.kind},
    )


def _names(upstream: Iterable[Table | Source]) -> list[str]:
    return list(dict.fromkeys(each.name for each in upstream))


def _schema(table: Table) -> list[dg.TableColumn]:
    cached = " Only in the cache, not in the warehouse."
    return [
        dg.TableColumn(c.name, c.sql_type, c.description + ("" if c.published else cached))
        for c in table.columns
    ]


def _columns(columns: list[dg.TableColumn], lineage: Lineage) -> Mapping[str, object]:
    parents = {
        name: [dg.TableColumnDep(dg.AssetKey(table), column) for table, column in found]
        for name, found in lineage.items()
        if found
    }
    schema = {"dagster/column_schema": dg.TableSchema(columns)}
    return schema | ({"dagster/column_lineage": dg.TableColumnLineage(parents)} if parents else {})
