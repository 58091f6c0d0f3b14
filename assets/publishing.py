"""The asset that computes any missing shards, and publishes them all as the warehouse.

It adds tables about the run, saves the history and the run manifest, and deletes unused shards.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime

import dagster as dg
import pyarrow as pa
from msgspec.structs import replace

import mtassay
from assets.building.build import Build
from assets.building.dagster_assets import table_spec
from assets.building.declaration import AssetDeclaration, assets_by_table, declared
from assets.building.partition import Partition
from mtassay.core.corpus import Corpus
from mtassay.core.errors import InputError
from mtassay.core.files import digest, stamp
from mtassay.core.fingerprint import code_version, fingerprint
from mtassay.project.archive import Archive
from mtassay.project.settings import Settings
from mtassay.project.state import input_hashes
from warehouse.files import reading
from warehouse.history import History, Run, Score
from warehouse.manifest import RunManifest, warehouse_name
from warehouse.master import Content, Piece
from warehouse.publishing import publish
from warehouse.shards import Shard
from warehouse.tables.runs import CORPORA, RUNS, SCORE_HISTORY, SKIPPED, WARNINGS
from warehouse.tables.texts import ERROR_ANNOTATIONS, JUDGEMENTS

type Shards = dict[tuple[AssetDeclaration, Partition], Shard]


def publishing_asset() -> dg.AssetsDefinition:
    sources = [t.name for asset in declared(AssetDeclaration) for t in asset.tables if t.published]
    own_tables = (CORPORA, SKIPPED, WARNINGS, RUNS, SCORE_HISTORY)
    spec = dg.AssetSpec(
        "warehouse",
        deps=sources,
        description="out/warehouse.duckdb: every table and view, replaced in one step.",
        group_name="publishing",
        code_version=code_version(),
        kinds={"duckdb"},
    )

    @dg.multi_asset(
        specs=[spec, *(table_spec(table, ["warehouse"], "publishing") for table in own_tables)],
        required_resource_keys={"build"},
    )
    def warehouse(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult]:
        """Publish a whole, consistent run, computing first whatever is not up to date."""
        build: Build = context.resources.build
        contents = _publish(build, context.run.run_id)
        yield dg.MaterializeResult(
            asset_key=spec.key, data_version=dg.DataVersion(build.state), metadata=_metadata(build)
        )
        for table in own_tables:
            rows = {"dagster/row_count": len(contents[table.name])}
            yield dg.MaterializeResult(asset_key=table.name, metadata=rows)

    return warehouse


def _publish(build: Build, run_id: str) -> dict[str, Content]:
    project, out = build.project, build.project.out
    shards = _build_all(build)
    build.drop_score_matrices()
    history = History(out.history)
    runs = [] if build.pending else [_run_record(build, shards, history, run_id)]
    corpora = _corpus_rows(build)
    contents = _cached_tables(build, shards) | _skipped_and_warnings(shards)
    contents.update(history.tables(*runs))
    contents[CORPORA.name] = pa.Table.from_pylist(corpora, CORPORA.schema)
    valid = list(build.valid_corpora.values())
    stale = [str(row["corpus"]) for row in corpora if row["stale"]]
    publish(out, contents, input_fingerprints(valid, project.settings), stale)

    for run in runs:
        history.save(run)
        for corpus in filter(build.is_unchanged, valid):
            Archive(out.history, corpus.name).record(corpus, judgements_by_system(build, corpus))
    if not build.errors and not build.pending:
        build.store.keep_only(shards.values())
    _manifest(build, shards).save(out)
    return contents


def input_fingerprints(corpora: list[Corpus], settings: Settings) -> set[str]:
    """Hashes of the user's files and settings. Adding an engine only adds hashes."""
    files = [digest(path) for corpus in corpora for path in corpus.files]
    sections = [*settings.engines.items(), replace(settings, engines={})]
    return {*files, *map(fingerprint, sections)}


def _build_all(build: Build) -> Shards:
    """Build every shard. An error in a corpus invalidates earlier work, so repeat after one."""
    error_count = -1
    while error_count != len(build.errors):
        error_count = len(build.errors)
        if build.errors.keys() >= build.project.corpora.keys():
            raise InputError("\n".join(map(str, build.errors.values())))
        shards = {
            (asset, partition): shard
            for asset in declared(AssetDeclaration)
            for partition, shard in build.make(asset, build.partitions(asset)).items()
        }
    return shards


def _cached_tables(build: Build, shards: Shards) -> dict[str, Content]:
    files: dict[str, list] = {table: [] for table in assets_by_table()}
    for (_, partition), shard in shards.items():
        for table, part in shard.parts.items():
            files[table].append(Piece(build.store.path(part), part.digest, partition.columns))
    return dict(files)


def _skipped_and_warnings(shards: Shards) -> dict[str, Content]:
    skipped, warnings = {}, {}
    for (asset, partition), shard in shards.items():
        labels: dict[str, object] = {"corpus": partition.name, "asset": asset.name}
        system = partition.system and partition.system.name
        for reason, remedy in shard.skipped:
            row = labels | {"reason": reason, "remedy": remedy, "partly": bool(shard.parts)}
            skipped[partition.name, asset.name, reason] = row
        for check, message in shard.check_failures:
            row = labels | {"system": system, "check": check, "message": message}
            warnings[partition.label, check, message] = row
    return {
        SKIPPED.name: pa.Table.from_pylist(list(skipped.values()), SKIPPED.schema),
        WARNINGS.name: pa.Table.from_pylist(list(warnings.values()), WARNINGS.schema),
    }


def _corpus_rows(build: Build) -> list[dict[str, object]]:
    project = build.project
    rows: list[dict[str, object]] = [
        {"corpus": name, "source_language": c.source_language, "target_language": c.target_language}
        for name, c in project.corpora.items()
    ]
    rows += [{"corpus": name} for name in project.errors]
    rows += [{"corpus": n, "members": ", ".join(g.members)} for n, g in project.groups.items()]
    for row in rows:
        name = str(row["corpus"])
        members = project.groups[name].members if name in project.groups else (name,)
        errors = [str(build.errors[member]) for member in members if member in build.errors]
        row |= {"stale": bool(errors), "fault": "\n".join(errors) or None}
    return rows


def _run_record(build: Build, shards: Shards, history: History, run_id: str) -> Run:
    computed = len(shards.keys() & build.computed)
    return Run(
        run_id=run_id,
        evaluated_at=datetime.now(UTC).replace(tzinfo=None),
        mtassay_version=mtassay.__version__,
        input_hashes=input_hashes(build.project),
        computed=computed,
        reused=len(shards) - computed,
        scores=list(history.changes(_scores(build, shards))),
    )


def _scores(build: Build, shards: Shards) -> Iterator[Score]:
    """Corpus scores for the history, except those of overwritten outputs, which it has already."""
    for (_, partition), shard in shards.items():
        if "system_scores" not in shard.parts:
            continue
        test_set = fingerprint(
            [[c.source, *(r.path for r in c.with_role("reference"))] for c in partition.corpora]
        )
        engines = {
            s.name: s.engine for c in partition.corpora for s in c.systems if not s.former_name
        }
        columns = ["corpus", "reference", "metric", "system", "score", "signature"]
        for row in build.rows("system_scores", partition).read().select(columns).to_pylist():
            if (engine := engines.get(row["system"])) and row["score"] is not None:
                yield Score(**row, engine=engine, test_set=test_set)


def judgements_by_system(build: Build, corpus: Corpus) -> dict[str, list[str]]:
    identities = defaultdict(list)
    for table in (JUDGEMENTS, ERROR_ANNOTATIONS):
        rows = build.rows(table.name, Partition.of(corpus)).read(["system", "identity"]).to_pydict()
        for system, identity in zip(rows["system"], rows["identity"], strict=True):
            identities[system].append(identity)
    return identities


def _manifest(build: Build, shards: Shards) -> RunManifest:
    project = build.project
    # Stamped after the run, so that a model that it downloaded does not count as a change.
    watched = [path for each in build.resources.values() for path in each.watched_paths(project)]
    computed: dict[str, list[str]] = {}
    for asset, partition in shards:
        if (asset, partition) in build.computed:
            computed.setdefault(asset.name, []).append(partition.label)
    return RunManifest(
        state=build.state,
        watched={str(path): stamp(path) for path in watched} | build.named_files,
        warehouse=warehouse_name(project.out),
        computed=computed,
        reused=len(shards.keys() - build.computed),
        errors=[str(error) for error in build.errors.values()],
        pending=build.pending,
        cacheable=not build.errors and all(shard.cacheable for shard in shards.values()),
    )


def _metadata(build: Build) -> dict[str, dg.MetadataValue]:
    with reading(build.project.out) as connection:
        leaders = connection.sql("FROM leaderboard").to_arrow_table()
    records = [dg.TableRecord(row) for row in leaders.to_pylist()]
    return {
        "path": dg.MetadataValue.path(build.project.out.warehouse),
        "share reused": dg.MetadataValue.float(1 - len(build.computed) / len(build.shards)),
        **({"leaderboard": dg.MetadataValue.table(records)} if records else {}),
    }
