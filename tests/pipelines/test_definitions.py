"""The asset graph, resolved without running anything, and the fresh demo's run."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

import dagster as dg
import pytest

from assets.building.declaration import Scope, TableAsset, declared
from mtassay.core.output_folder import OutputFolder
from pipelines.definitions import build_definitions
from pipelines.instance import open_instance
from warehouse import catalog

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="module")
def definitions(tmp_path_factory):
    definitions = build_definitions(tmp_path_factory.mktemp("empty"))
    dg.Definitions.validate_loadable(definitions)
    return definitions


@pytest.fixture(scope="module")
def specs(definitions):
    return {spec.key.to_user_string(): spec for spec in definitions.resolve_all_asset_specs()}


def parents(spec):
    return {dep.asset_key.to_user_string() for dep in spec.deps}


def lineage(spec, column):
    found = spec.metadata["dagster/column_lineage"].deps_by_column[column]
    return {(dep.asset_key.to_user_string(), dep.column_name) for dep in found}


def columns(spec):
    return [column.name for column in spec.metadata["dagster/column_schema"].columns]


def test_every_table_and_view_is_a_described_asset_with_columns(specs):
    for name in [*catalog.tables(), *catalog.views()]:
        assert specs[name].description and columns(specs[name]) and parents(specs[name])
        assert specs[name].is_virtual == (name in catalog.views())
        assert specs[name].code_version


def test_column_lineage_names_real_columns_of_direct_parents(specs):
    for name, spec in specs.items():
        traced = spec.metadata.get("dagster/column_lineage")
        assert traced or name not in catalog.views()
        for column in traced.deps_by_column if traced else ():
            assert column in columns(spec)
            for parent, read in lineage(spec, column):
                assert parent in parents(spec) and read in columns(specs[parent]), (name, column)
    assert lineage(specs["outliers"], "z") == {("residuals", "z")}
    assert ("residual_series", "residuals") in lineage(specs["residuals"], "residual")
    assert ("lexical_scores", "score") in lineage(specs["segment_scores"], "score")
    assert ("lexical_scores", "statistics") in lineage(specs["system_scores"], "score")


def test_the_edges_are_what_is_read(specs):
    assert {"reference_files", "translation_files"} <= parents(specs["translations"])
    assert {"quality_settings", "quality_glossary", "spelling_dictionaries"} <= parents(
        specs["quality"]
    )
    assert "scoring_thesaurus" in parents(specs["lexical_scores"])
    assert "lexical_scores" in parents(specs["anova"])
    assert "segment_scores" not in parents(specs["anova"])


@pytest.mark.parametrize("depth", [1, 2])
def test_the_groups_follow_the_data_without_a_circle(specs, depth):
    group = {name: tuple(spec.group_name.split("/")[:depth]) for name, spec in specs.items()}
    graph = {}
    for name, spec in specs.items():
        graph.setdefault(group[name], set()).update(
            {group[p] for p in parents(spec)} - {group[name]}
        )
    stages = [path[0] for path in TopologicalSorter(graph).static_order()]
    assert depth > 1 or stages == ["inputs", "texts", "scores", "analyses", "warehouse", "results"]


def test_materialising_all_is_one_run_and_every_sensor_is_described(definitions, specs):
    assert not any(spec.partitions_def for spec in specs.values())
    assert all(sensor.description for sensor in definitions.sensors)


def test_no_table_has_two_assets_and_only_project_wide_assets_read_project_wide_tables():
    assets = declared(TableAsset)
    names = [table.name for asset in assets for table in asset.tables]
    assert len(names) == len(set(names))
    wide = {
        table.name for asset in assets if asset.scope is Scope.PROJECT for table in asset.tables
    }
    for asset in assets:
        assert asset.scope is Scope.PROJECT or wide.isdisjoint(each.name for each in asset.upstream)


def test_a_published_row_names_the_partition_that_made_it_so_that_it_can_be_replaced():
    needed = {Scope.SYSTEM: {"corpus", "system"}, Scope.PROJECT: set()}
    for asset in declared(TableAsset):
        for table in filter(lambda table: table.published, asset.tables):
            assert needed.get(asset.scope, {"corpus"}) <= set(table.schema.names), table.name


def test_nothing_is_imported_from_dagsters_private_modules():
    private = re.compile(r"^\s*(from|import) dagster\w*\._", re.MULTILINE)
    sources = list(ROOT.glob("[a-z]*/**/*.py"))
    assert sources
    assert [path for path in sources if private.search(path.read_text(encoding="utf-8"))] == []


def test_the_uis_instance_shows_a_fresh_demo_all_green_with_telemetry_off(demo, definitions):
    with open_instance(OutputFolder.of(demo)) as instance:
        run = instance.get_runs()[0]
        published = instance.get_latest_materialization_event(dg.AssetKey("warehouse"))
        logs = instance.all_logs(run.run_id, of_type=dg.DagsterEventType.ASSET_CHECK_EVALUATION)
        assert not instance.telemetry_enabled
    checks = [entry.dagster_event.event_specific_data for entry in logs]
    assert run.is_success
    assert len(checks) == len(definitions.resolve_asset_graph().asset_check_keys)
    assert [check.check_name for check in checks if not check.passed] == []
    assert "leaderboard" in published.asset_materialization.metadata
