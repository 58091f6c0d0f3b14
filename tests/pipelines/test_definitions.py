"""The asset graph, resolved without running anything."""

import dagster as dg
import pytest

from assets.building.declaration import AssetDeclaration, Scope, declared
from mtassay.core.output_folder import OutputFolder
from pipelines.definitions import build_definitions
from pipelines.instance import dagster_home
from warehouse import catalog


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    definitions = build_definitions(tmp_path_factory.mktemp("empty"))
    dg.Definitions.validate_loadable(definitions)
    return definitions.resolve_asset_graph()


def ancestors(graph, name):
    keys = dg.AssetSelection.assets(name).upstream().resolve(graph)
    found = {key.to_user_string() for key in keys}
    return found | {p.to_user_string() for key in keys for p in graph.get(key).parent_keys}


def test_every_table_is_a_described_asset_that_comes_from_the_files(graph):
    for name in catalog.tables():
        assert graph.get(dg.AssetKey(name)).description
        assert any(parent.endswith("_files") for parent in ancestors(graph, name)), name


def test_lineage_is_true(graph):
    assert {"source_files", "translations", "segment_scores"} <= ancestors(graph, "anova")
    assert "judgements" not in ancestors(graph, "anova")
    assert "segment_scores" not in ancestors(graph, "text_composition")


def test_only_the_systems_assets_are_partitioned(graph):
    assert graph.get(dg.AssetKey("segment_scores")).is_partitioned
    assert not graph.get(dg.AssetKey("comparisons")).is_partitioned


def test_no_table_has_two_assets():
    names = [table.name for asset in declared(AssetDeclaration) for table in asset.tables]
    assert len(names) == len(set(names))


def test_a_published_row_names_the_partition_that_made_it_so_that_it_can_be_replaced():
    needed = {Scope.SYSTEM: {"corpus", "system"}, Scope.PROJECT: set()}
    for asset in declared(AssetDeclaration):
        for table in filter(lambda table: table.published, asset.tables):
            assert needed.get(asset.scope, {"corpus"}) <= set(table.schema.names), table.name


def test_the_uis_instance_sees_the_command_lines_run_with_telemetry_off(demo):
    with dg.DagsterInstance.from_config(str(dagster_home(OutputFolder.of(demo)))) as instance:
        run = instance.get_runs()[0]
        published = instance.get_latest_materialization_event(dg.AssetKey("warehouse"))
        partitions = instance.get_materialized_partitions(dg.AssetKey("segment_scores"))
        assert not instance.telemetry_enabled
        assert instance.all_logs(run.run_id)
    assert run.is_success
    assert "leaderboard" in published.asset_materialization.metadata
    assert "news.de-sk/birch-nmt@2026-06" in partitions
