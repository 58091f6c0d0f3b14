"""The Dagster instance in `out/` stays small, and the UI says why it cannot start."""

import socket

import dagster as dg
import pytest
from dagster._core.execution.backfill import BulkActionStatus, PartitionBackfill

from mtassay.core.output_folder import OutputFolder
from pipelines import retention
from pipelines.instance import execute, open_instance


@dg.asset(check_specs=[dg.AssetCheckSpec("sound", asset="scores")])
def scores():
    return dg.MaterializeResult(check_results=[dg.AssetCheckResult(passed=True)])


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.setattr(retention, "KEPT_RUNS", 1)
    return OutputFolder.of(tmp_path)


def add_run(instance, job, status=dg.DagsterRunStatus.SUCCESS):
    return instance.add_run(dg.DagsterRun(job, status=status)).run_id


def test_each_jobs_newest_runs_are_kept_and_nothing_is_left_of_the_rest(out, monkeypatch):
    definitions = dg.Definitions(assets=[scores], jobs=[dg.define_asset_job("evaluation")])
    job = definitions.resolve_job_def("evaluation")
    with open_instance(out) as instance:
        old, new = (execute(job, instance).run_id for _ in range(2))
        silent = add_run(instance, "translation", dg.DagsterRunStatus.STARTED)
        probes = [add_run(instance, "translation") for _ in range(3)]
    with open_instance(out) as instance:
        assert set(instance.get_run_ids()) == {new, silent, probes[-1]}
        assert not list(out.dagster.rglob(f"{old}*")) and instance.all_logs(new)
        events = instance.fetch_materializations(scores.key, limit=9).records
        checks = instance.event_log_storage.get_asset_check_execution_history(*scores.check_keys, 9)
        assert [record.run_id for record in [*events, *checks]] == [new, new]
        monkeypatch.setattr(retention, "SILENT_SECONDS", -1)
        backfill = PartitionBackfill("all", BulkActionStatus.REQUESTED, False, None, 0.0)
        instance.add_backfill(backfill)
        retention.delete_old_runs(instance, out)
        assert silent in instance.get_run_ids()
        instance.update_backfill(backfill.with_status(BulkActionStatus.COMPLETED_SUCCESS))
        retention.delete_old_runs(instance, out)
        assert silent not in instance.get_run_ids()


def test_a_users_own_instance_loses_nothing(out, tmp_path, monkeypatch):
    monkeypatch.setenv("DAGSTER_HOME", str(tmp_path))
    (tmp_path / "dagster.yaml").write_text("telemetry: {enabled: false}")
    with open_instance(out) as instance:
        runs = {add_run(instance, "evaluation") for _ in range(3)}
        retention.delete_old_runs(instance, out)
        assert set(instance.get_run_ids()) == runs


def test_the_ui_names_a_port_that_is_taken(tmp_path, cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} cannot be used" in cli("ui", tmp_path, "--port", port, status=2).stderr


@pytest.mark.parametrize("name", ["pilot [final]", "which?", "100%20"])
def test_telemetry_is_off_whatever_the_folder_is_called(tmp_path, name):
    out = OutputFolder.of(tmp_path / name)
    with open_instance(out) as instance:
        assert not instance.telemetry_enabled
        add_run(instance, "evaluation")
    assert (out.dagster / "history" / "runs.db").stat().st_size
    assert [path.name for path in tmp_path.iterdir()] == [name]
