"""Turns asset declarations into Dagster assets, with lineage, partitions, metadata and checks."""

import inspect
from collections.abc import Iterator, Mapping

import dagster as dg

from assets.building.build import Build
from assets.building.declaration import AssetDeclaration, Scope, declared
from assets.building.inputs import upstream_tables
from assets.building.partition import Partition
from mtassay.core.fingerprint import code_version, fingerprint
from mtassay.project.settings import Settings
from resources.versioned import resource_classes
from warehouse.schema import Table
from warehouse.shards import Shard

SYSTEMS = dg.DynamicPartitionsDefinition(name="mtassay_systems")
FIRST_PASS_TAG = "mtassay/first_pass"
SETTINGS = dg.AssetSpec("settings_file", description="mtassay.toml.", group_name="files")
# The check that every asset has.
INTEGRITY_CHECK = "sound"
_SHOWN_MESSAGES = 20


@dg.resource(
    required_resource_keys={"project", "cluster", *resource_classes()},
    description="Hashes each partition, and finds it in the cache or computes it.",
)
def build_resource(context: dg.InitResourceContext) -> Iterator[Build]:
    resources = context.resources
    first_pass = context.run is not None and FIRST_PASS_TAG in context.run.tags
    with resources.project.open_locked() as project, resources.cluster.connect() as workers:
        versioned = {name: getattr(resources, name) for name in resource_classes()}
        yield Build(project, versioned, workers, first_pass)


def file_specs() -> list[dg.AssetSpec]:
    kinds = {files.name: files for asset in declared(AssetDeclaration) for files in asset.files}
    return [SETTINGS] + [
        dg.AssetSpec(files.name, description=files.description, group_name=SETTINGS.group_name)
        for files in kinds.values()
    ]


def table_spec(table: Table, deps: list[str], group: str) -> dg.AssetSpec:
    columns = [dg.TableColumn(c.name, str(c.type), c.description) for c in table.columns]
    return dg.AssetSpec(
        table.name,
        deps=deps,
        description=table.description,
        group_name=group,
        code_version=code_version(),
        kinds={"duckdb" if table.published else "parquet"},
        metadata={"dagster/column_schema": dg.TableSchema(columns)},
    )


def dagster_asset(asset: AssetDeclaration) -> dg.AssetsDefinition:
    by_system = asset.scope is Scope.SYSTEM
    deps = [*upstream_tables(asset), *(files.name for files in asset.files)]
    if any(name in Settings.__struct_fields__ for name in asset.parameters):
        deps.append(SETTINGS.key.to_user_string())
    group = asset.function.__module__.rpartition(".")[2]
    checks = {
        INTEGRITY_CHECK: "Its input could be read, and no two rows share a key.",
        **asset.checks,
    }

    @dg.multi_asset(
        name=asset.name,
        description=inspect.getdoc(asset.function),
        specs=[table_spec(table, deps, group) for table in asset.tables],
        check_specs=[
            dg.AssetCheckSpec(name, asset=asset.name, description=description)
            for name, description in checks.items()
        ],
        partitions_def=SYSTEMS if by_system else None,
        backfill_policy=dg.BackfillPolicy.single_run() if by_system else None,
        required_resource_keys={"build"},
    )
    def materialise(context: dg.AssetExecutionContext) -> Iterator[object]:
        build: Build = context.resources.build
        partitions = build.partitions(asset)
        if by_system and (context.has_partition_key or context.has_partition_key_range):
            chosen = set(context.partition_keys)
            partitions = [partition for partition in partitions if partition.label in chosen]
        earlier_errors = set(build.errors) - set(build.project.errors)
        shards = build.make(asset, partitions)
        computed = [partition.label for partition in shards if (asset, partition) in build.computed]
        for table in asset.tables:
            yield _materialisation(table, shards, computed)
        errors = [str(error) for name, error in build.errors.items() if name not in earlier_errors]
        yield from _check_results(asset, shards, errors)

    return materialise


def _materialisation(
    table: Table, shards: Mapping[Partition, Shard], computed: list[str]
) -> dg.MaterializeResult:
    parts = [shard.parts[table.name] for shard in shards.values() if table.name in shard.parts]
    metadata: dict[str, int | float | str] = {
        "dagster/row_count": sum(part.rows for part in parts),
        "share reused": 1 - len(computed) / len(shards) if shards else 1.0,
        "computed": ", ".join(computed) or "nothing",
    }
    if reasons := {reason for shard in shards.values() for reason, _ in shard.skipped}:
        metadata["skipped"] = " ".join(sorted(reasons)[:_SHOWN_MESSAGES])
    version = dg.DataVersion(fingerprint([part.digest for part in parts]))
    return dg.MaterializeResult(asset_key=table.name, metadata=metadata, data_version=version)


def _check_results(
    asset: AssetDeclaration, shards: Mapping[Partition, Shard], errors: list[str]
) -> Iterator[dg.AssetCheckResult]:
    repeats = [
        f"{partition.label}: {part.repeated_keys} rows of {table} repeat a key"
        for partition, shard in shards.items()
        for table, part in shard.parts.items()
        if part.repeated_keys
    ]
    found = {INTEGRITY_CHECK: [*errors, *repeats]}
    for name in asset.checks:
        found[name] = [
            f"{partition.label}: {message}"
            for partition, shard in shards.items()
            for check, message in shard.check_failures
            if check == name
        ]
    for name, messages in found.items():
        is_severe = asset.severe or name == INTEGRITY_CHECK
        shown = messages[:_SHOWN_MESSAGES]
        yield dg.AssetCheckResult(
            asset_key=asset.name,
            check_name=name,
            passed=not messages,
            severity=dg.AssetCheckSeverity.ERROR if is_severe else dg.AssetCheckSeverity.WARN,
            metadata={"found": dg.MetadataValue.json(shown)} if shown else {},
        )
