"""The Dagster step that makes the selected assets and all they read, and reports what it did.

It is one step for all assets because Dagster skips every step after a failed one, while a broken
file in one corpus must both fail its assets and leave the other corpora to be published.
"""

import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import dagster as dg

from assets.building.build import Build
from assets.building.declaration import (
    TableAsset,
    WarehouseAsset,
    assets_by_table,
    declared,
    with_ancestors,
)
from assets.building.observing import DATA_VERSION_TAG, changed, observations, version_tags
from assets.building.partition import Partition
from assets.building.publishing import OWN_TABLES, publish_build
from assets.building.sources import Installed
from assets.building.specs import FILES_READABLE, UNIQUE_KEYS, WAREHOUSE, asset_specs, check_specs
from mtassay.core.errors import InputError
from mtassay.core.fingerprint import fingerprint
from resources.cluster import ClusterResource
from resources.project import ProjectResource
from warehouse.files import reading
from warehouse.lineage import view_lineage
from warehouse.shards import Shard
from warehouse.sql import identifier

FIRST_PASS_TAG = "mtassay/first_pass"
# Recorded as the version of an input that could not be read, so that its reader stays out of date.
_INCOMPLETE = "incomplete"
_MAX_SHOWN = 20

type Events = Iterator[object]
type Metadata = dict[str, Any]


def evaluation_assets() -> dg.AssetsDefinition:
    @dg.multi_asset(
        specs=list(asset_specs().values()), check_specs=list(check_specs()), can_subset=True
    )
    def evaluate(
        context: dg.AssetExecutionContext, project: ProjectResource, cluster: ClusterResource
    ) -> Events:
        """Bring the selected assets up to date, and first everything that they are made from."""
        try:
            with project.open_locked() as opened, cluster.connect() as workers:
                build = Build(opened, workers, FIRST_PASS_TAG in context.run.tags)
                yield from _Step(context, build).run()
        except InputError as error:
            raise dg.Failure(str(error), allow_retries=False) from error
        if build.errors:
            raise dg.Failure("\n".join(map(str, build.errors.values())), allow_retries=False)

    return evaluate


class _Step:
    def __init__(self, context: dg.AssetExecutionContext, build: Build) -> None:
        self.context = context
        self.build = build
        # The data version of each source and asset, as this run read or made it.
        self.versions: dict[str, str] = {}
        self._reported_errors: set[str] = set()

    def run(self) -> Events:
        observed = observations(self.build.project)
        for each in changed(self.context.instance, observed):
            self.context.instance.report_runless_asset_event(each)
        self.versions |= {o.asset_key.to_user_string(): o.tags[DATA_VERSION_TAG] for o in observed}

        checked = (key.asset_key for key in self.context.selected_asset_check_keys)
        selected = {key.to_user_string() for key in [*self.context.selected_asset_keys, *checked]}
        by_table = assets_by_table()
        publishes = not selected <= by_table.keys()
        for asset in with_ancestors(a for n, a in by_table.items() if publishes or n in selected):
            yield from self._make(asset)
        if publishes:
            yield from self._publish()
        for output in declared(WarehouseAsset):
            if output.name in selected:
                yield from self._write(output)

    def _make(self, asset: TableAsset) -> Events:
        build, start = self.build, time.perf_counter()
        shards = build.make(asset)
        metadata = _work_done(build, asset, shards) | _seconds_since(start)
        messages = [(p.label, s.skipped, s.check_failures) for p, s in shards.items()]
        # What waits for a model is out of date even though no input has changed.
        waiting = not all(shard.cacheable for shard in shards.values())
        missing = [each.name for each in asset.upstream if waiting and isinstance(each, Installed)]
        for table in asset.tables:
            parts = [s.parts[table.name] for s in shards.values() if table.name in s.parts]
            rows = {"dagster/row_count": sum(part.rows for part in parts)}
            version = fingerprint([part.digest for part in parts], messages)
            yield from self._materialised(table.name, version, rows | metadata, missing)

        if asset.reads_files:
            new = build.errors.keys() - self._reported_errors
            self._reported_errors |= new
            yield from self._checked(
                asset.name, FILES_READABLE, [str(build.errors[n]) for n in new]
            )
        for name in asset.checks:
            failures = [
                f"{partition.label}: {message}"
                for partition, shard in shards.items()
                for check, message in shard.check_failures
                if check == name
            ]
            yield from self._checked(asset.name, name, failures, asset.severe)

    def _publish(self) -> Events:
        build, start, version = self.build, time.perf_counter(), self.context.run.run_id
        errors = list(map(str, build.errors.values()))
        if not build.valid_corpora:
            yield from self._checked(WAREHOUSE, FILES_READABLE, errors)
            raise InputError("\n".join(errors))
        publish_build(build, version)
        metadata = {"path": dg.MetadataValue.path(build.project.out.warehouse)}
        metadata |= _seconds_since(start)
        if errors:
            # The file has changed, and Dagster must know. Within the run it would hide the failure.
            tags = self._provenance(WAREHOUSE, version)
            text = "Only the sound corpora were published."
            event = dg.AssetMaterialization(WAREHOUSE, text, metadata, tags=tags)
            self.context.instance.report_runless_asset_event(event)
        else:
            yield from self._published_relations(version, metadata)
        repeats = [
            f"{partition.label}: {part.repeated_keys} rows of {table} repeat a key"
            for (_, partition), shard in build.shards.items()
            for table, part in shard.parts.items()
            if part.repeated_keys
        ]
        yield from self._checked(WAREHOUSE, FILES_READABLE, errors)
        yield from self._checked(WAREHOUSE, UNIQUE_KEYS, repeats)

    def _published_relations(self, version: str, metadata: Metadata) -> Events:
        with reading(self.build.project.out) as connection:
            if leaders := connection.sql("FROM leaderboard").to_arrow_table().to_pylist():
                metadata["leaderboard"] = dg.MetadataValue.table(list(map(dg.TableRecord, leaders)))
            yield from self._materialised(WAREHOUSE, version, metadata)
            for name in [*(table.name for table in OWN_TABLES), *view_lineage()]:
                start = time.perf_counter()
                ((rows,),) = connection.sql(f"SELECT count(*) FROM {identifier(name)}").fetchall()
                counted = {"dagster/row_count": rows} | _seconds_since(start)
                yield from self._materialised(name, version, counted)

    def _write(self, asset: WarehouseAsset) -> Events:
        start = time.perf_counter()
        metadata = asset.function(**asset.arguments(self.build, Partition(None, ())))
        metadata |= _seconds_since(start)
        yield from self._materialised(asset.name, self.context.run.run_id, metadata)

    def _materialised(
        self, name: str, version: str, metadata: Metadata, missing: Sequence[str] = ()
    ) -> Events:
        """Report an asset, unless a corpus is left out of it: Dagster then shows it as failed."""
        if self.build.errors:
            return
        self.versions[name] = version
        tags = self._provenance(name, version, missing)
        # A result costs three times what an event does, and only a user's later step needs one.
        has_later_steps = len(self.context.job_def.nodes) > 1
        if has_later_steps and dg.AssetKey(name) in self.context.selected_asset_keys:
            data_version = dg.DataVersion(version)
            yield dg.MaterializeResult(name, metadata, data_version=data_version, tags=tags)
        else:
            yield dg.AssetMaterialization(name, metadata=metadata, tags=tags)

    def _provenance(self, name: str, version: str, missing: Sequence[str] = ()) -> dict[str, str]:
        """The tags by which Dagster tells whether an asset is out of date."""
        spec = asset_specs()[name]
        tags = version_tags(version) | {"dagster/code_version": spec.code_version or ""}
        for parent in (dep.asset_key.to_user_string() for dep in spec.deps):
            read = _INCOMPLETE if parent in missing else self.versions.get(parent, _INCOMPLETE)
            tags[f"dagster/input_data_version/{parent}"] = read
            # Dagster requires this one, but reads its value only for partitions.
            tags[f"dagster/input_event_pointer/{parent}"] = "NULL"
        return tags

    def _checked(self, owner: str, name: str, failures: list[str], severe: bool = True) -> Events:
        # A corpus that was left out may be the one that fails the check.
        if self.build.errors and not failures:
            return
        result: dict[str, Any] = {
            "asset_key": dg.AssetKey(owner),
            "check_name": name,
            "passed": not failures,
            "severity": dg.AssetCheckSeverity.ERROR if severe else dg.AssetCheckSeverity.WARN,
            "description": _short_list(failures, "\n") or None,
        }
        selected = (
            dg.AssetCheckKey(dg.AssetKey(owner), name) in self.context.selected_asset_check_keys
        )
        yield dg.AssetCheckResult(**result) if selected else dg.AssetCheckEvaluation(**result)


def _work_done(build: Build, asset: TableAsset, shards: Mapping[Partition, Shard]) -> Metadata:
    computed = [p.label for p in shards if (asset, p) in build.computed]
    reused = [p.label for p in shards if (asset, p) not in build.computed]
    reasons = sorted({reason for shard in shards.values() for reason, _ in shard.skipped})
    notes = [
        f"{partition.label}: {message}"
        for partition, shard in shards.items()
        for check, message in shard.check_failures
        if check not in asset.checks
    ]
    lists = {
        "computed": _short_list(computed, ", "),
        "reused": _short_list(reused, ", "),
        "skipped": _short_list(reasons, " "),
        "notes": _short_list(notes, " "),
    }
    return {name: text or "none" for name, text in lists.items()}


def _short_list(items: Sequence[str], separator: str) -> str:
    more = [f"and {len(items) - _MAX_SHOWN:,} more"] if len(items) > _MAX_SHOWN else []
    return separator.join([*items[:_MAX_SHOWN], *more])


def _seconds_since(start: float) -> Metadata:
    return {"seconds": round(time.perf_counter() - start, 3)}
