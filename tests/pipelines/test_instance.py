"""The Dagster instance in `out/` stays small, and the UI says why it cannot start."""

import socket

import dagster as dg
import pytest
import yaml

from mtassay.core.output_folder import OutputFolder
from pipelines import retention
from pipelines.instance import execute, open_instance


@dg.asset
def scores():
    return dg.MaterializeResult()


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
        assert [record.run_id for record in events] == [new]
        monkeypatch.setattr(retention, "SILENT_SECONDS", -1)
        retention.delete_old_runs(instance, out)
        assert silent not in instance.get_run_ids()


@pytest.mark.parametrize("managed", [True, False])
def test_an_instance_of_format_1_opens_with_its_runs(out, managed):
    job = dg.Definitions(assets=[scores]).resolve_implicit_global_asset_job_def()
    with open_instance(out) as instance:
        run = execute(job, instance).run_id
    file = out.dagster / "dagster.yaml"
    first_line = file.read_text().splitlines()[0] if managed else "# Our own."
    storage = {
        "module": "pipelines.event_log",
        "class": "PooledEventLog",
        "config": {"base_dir": str(out.dagster / "history" / "runs")},
    }
    file.write_text(f"{first_line}\n{yaml.safe_dump({'event_log_storage': storage})}")
    with open_instance(out) as instance:
        assert instance.get_run_by_id(run).is_success and instance.all_logs(run)
    assert file.read_text().startswith(first_line)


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
