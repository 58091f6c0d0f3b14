"""The one asset that writes the warehouse, with the tables that describe the run itself."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime

import dagster as dg
import pyarrow as pa
from msgspec.structs import replace

import mtassay
from assets.building.build import Build
from assets.building.dagster_assets import table_spec
from assets.building.declaration import AssetDeclaration, declared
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

type Made = dict[tuple[AssetDeclaration, Partition], Shard]


def publishing_asset() -> dg.AssetsDefinition:
    sources = [
        t.name for recipe in declared(AssetDeclaration) for t in recipe.tables if t.published
    ]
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
    made = _make_everything(build)
    build.drop_sheets()
    history = History(out.history)
    runs = [] if build.pending else [_run(build, made, history, run_id)]
    corpora = _corpora(build)
    contents = {**_cached_tables(build, made), **_accounts(made), **history.tables(*runs)}
    contents[CORPORA.name] = pa.Table.from_pylist(corpora, CORPORA.schema)
    sound = [corpus for name, corpus in project.corpora.items() if name not in build.faults]
    stale = [str(row["corpus"]) for row in corpora if row["stale"]]
    publish(out, contents, input_marks(sound, project.settings), stale)

    for run in runs:
        history.save(run)
        for corpus in filter(build.is_unchanged, sound):
            Archive(out.history, corpus.name).record(corpus, verdicts_by_system(build, corpus))
    if not build.faults and not build.pending:
        build.store.keep_only(made.values())
    _receipt(build, made).save(out)
    return contents


def input_marks(corpora: list[Corpus], settings: Settings) -> set[str]:
    """Hashes of all that the user wrote. A new engine adds to them, and takes none away."""
    files = [digest(path) for corpus in corpora for path in corpus.files]
    sections = [*settings.engines.items(), replace(settings, engines={})]
    return {*files, *map(fingerprint, sections)}


def _make_everything(build: Build) -> Made:
    """Every shard, once it is known which corpora are sound: a late fault voids earlier work."""
    faults = -1
    made: Made = {}
    while faults != len(build.faults):
        faults = len(build.faults)
        if build.faults.keys() >= build.project.corpora.keys():
            raise InputError("\n".join(map(str, build.faults.values())))
        made = {
            (recipe, unit): shard
            for recipe in declared(AssetDeclaration)
            for unit, shard in build.make(recipe, build.units(recipe)).items()
        }
    return made


def _cached_tables(build: Build, made: Made) -> dict[str, Content]:
    files: dict[str, list] = {
        t.name: [] for recipe in declared(AssetDeclaration) for t in recipe.tables
    }
    for (_, unit), shard in made.items():
        for table, part in shard.parts.items():
            files[table].append(Piece(build.store.path(part), part.digest, unit.columns))
    return dict(files)


def _accounts(made: Made) -> dict[str, Content]:
    """`skipped` and `warnings`."""
    skipped, warnings = {}, {}
    for (recipe, unit), shard in made.items():
        place: dict[str, object] = {"corpus": unit.name, "asset": recipe.name}
        system = unit.system and unit.system.name
        for reason, remedy in shard.skipped:
            row = place | {"reason": reason, "remedy": remedy, "partly": bool(shard.parts)}
            skipped[unit.name, recipe.name, reason] = row
        for check, message in shard.flags:
            row = place | {"system": system, "check": check, "message": message}
            warnings[unit.label, check, message] = row
    return {
        SKIPPED.name: pa.Table.from_pylist(list(skipped.values()), SKIPPED.schema),
        WARNINGS.name: pa.Table.from_pylist(list(warnings.values()), WARNINGS.schema),
    }


def _corpora(build: Build) -> list[dict[str, object]]:
    project = build.project
    rows: list[dict[str, object]] = [
        {"corpus": name, "source_language": c.source_language, "target_language": c.target_language}
        for name, c in project.corpora.items()
    ]
    rows += [{"corpus": name} for name in project.faults]
    rows += [{"corpus": n, "members": ", ".join(g.members)} for n, g in project.groups.items()]
    for row in rows:
        name = str(row["corpus"])
        members = project.groups[name].members if name in project.groups else (name,)
        faults = [str(build.faults[member]) for member in members if member in build.faults]
        row |= {"stale": bool(faults), "fault": "\n".join(faults) or None}
    return rows


def _run(build: Build, made: Made, history: History, run_id: str) -> Run:
    computed = len(made.keys() & build.computed)
    return Run(
        run_id=run_id,
        evaluated_at=datetime.now(UTC).replace(tzinfo=None),
        mtassay_version=mtassay.__version__,
        input_hashes=input_hashes(build.project),
        computed=computed,
        reused=len(made) - computed,
        scores=list(history.changes(_scores(build, made))),
    )


def _scores(build: Build, made: Made) -> Iterator[Score]:
    """The corpus scores of the user's files; an overwritten output has its history already."""
    for (_, unit), shard in made.items():
        if "system_scores" not in shard.parts:
            continue
        test_set = fingerprint(
            [[c.source, *(r.path for r in c.with_role("reference"))] for c in unit.corpora]
        )
        engines = {s.name: s.engine for c in unit.corpora for s in c.systems if not s.former_name}
        columns = ["corpus", "reference", "metric", "system", "score", "signature"]
        for row in build.rows("system_scores", unit).read().select(columns).to_pylist():
            if (engine := engines.get(row["system"])) and row["score"] is not None:
                yield Score(**row, engine=engine, test_set=test_set)


def verdicts_by_system(build: Build, corpus: Corpus) -> dict[str, list[str]]:
    """The identities of people's judgements and error marks, by system."""
    verdicts = defaultdict(list)
    for table in (JUDGEMENTS, ERROR_ANNOTATIONS):
        rows = build.rows(table.name, Partition.of(corpus)).read()
        for system, identity in zip(
            *rows.select(["system", "identity"]).to_pydict().values(), strict=True
        ):
            verdicts[system].append(identity)
    return verdicts


def _receipt(build: Build, made: Made) -> RunManifest:
    project = build.project
    # What a model's download adds during the run is no news to the next.
    watched = [path for tool in build.tools.values() for path in tool.watched(project)]
    computed: dict[str, list[str]] = {}
    for recipe, unit in made:
        if (recipe, unit) in build.computed:
            computed.setdefault(recipe.name, []).append(unit.label)
    return RunManifest(
        state=build.state,
        watched={str(path): stamp(path) for path in watched} | build.named_files,
        warehouse=warehouse_name(project.out),
        computed=computed,
        reused=len(made.keys() - build.computed),
        faults=[str(fault) for fault in build.faults.values()],
        pending=build.pending,
        settled=not build.faults and all(shard.lasting for shard in made.values()),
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
