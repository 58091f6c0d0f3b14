"""The sensor and the schedule, tick by tick."""

import subprocess
import sys
from types import SimpleNamespace

import dagster as dg
import pytest

from mtassay.core.errors import InputError
from pipelines import automation
from pipelines.instance import open_instance
from pipelines.running import translate
from resources.project import ProjectResource
from tests.fixtures.live_projects import configure, sentences, service, write


class Daemon:
    def __init__(self, folder, instance):
        self.project = ProjectResource(folder=str(folder), out=str(folder / "out"))
        self.instance = instance
        self.cursor = None
        self.now = 0

    def tick(self, after=automation.QUIET_SECONDS):
        self.now += after
        with dg.build_sensor_context(
            instance=self.instance, cursor=self.cursor, resources={"project": self.project}
        ) as context:
            result = automation.changed_files(context)
            self.cursor = context.cursor
        return result

    def launches(self, after=automation.QUIET_SECONDS, status=dg.DagsterRunStatus.FAILURE):
        """The job that this tick starts, if any. Its run is recorded, but does nothing."""
        request = self.tick(after)
        if isinstance(request, dg.SkipReason):
            return None
        self.instance.add_run(dg.DagsterRun(request.job_name, tags=request.tags, status=status))
        return request.job_name


@pytest.fixture
def corpus(tmp_path):
    return write(tmp_path / "corpora/news.en-sk/source.txt", sentences(3)).parent


@pytest.fixture
def daemon(tmp_path, corpus, monkeypatch):
    with dg.DagsterInstance.ephemeral() as instance:
        ticking = Daemon(tmp_path, instance)
        monkeypatch.setattr(automation, "time", SimpleNamespace(time=lambda: ticking.now))
        yield ticking


def test_a_batch_of_changes_starts_one_run_once_it_is_over(daemon, corpus):
    for name in "abc":
        write(corpus / f"engines/{name}.txt", sentences(3))
        assert [daemon.launches(), daemon.launches(after=5)] == [None, None]
    write(corpus / "engines/d.txt.part", ["still coming"])
    assert [daemon.launches(after=5), daemon.launches()] == ["evaluation", None]
    write(corpus / "engines/a.txt", sentences(3, seed=1))
    assert [daemon.launches(), daemon.launches()] == [None, "evaluation"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who has a file open")
def test_a_writer_that_pauses_is_waited_for_but_a_reader_is_not(daemon, corpus):
    with write(corpus / "engines/a.txt", ["one"]).open("a"):
        daemon.tick()
        assert "a.txt is still open" in daemon.tick(after=60).skip_message
    with (corpus / "engines/a.txt").open():
        assert daemon.launches() == "evaluation"


def test_translation_comes_first_and_a_failed_one_does_not_block(daemon, tmp_path, server):
    configure(tmp_path, mt=service(server))
    assert [daemon.launches() for _ in range(4)] == [None, "translation", "evaluation", None]
    assert translate(daemon.project.read(), probe=False) == []
    assert [daemon.launches() for _ in range(3)] == [None, "evaluation", None]


def test_a_run_in_progress_is_waited_for_and_a_killed_one_replaced(daemon, monkeypatch):
    monkeypatch.setattr(automation, "START_SECONDS", -float("inf"))
    daemon.tick()
    holder = """if True:
        import pathlib, sys
        from mtassay.core.output_folder import OutputFolder
        with OutputFolder(pathlib.Path(sys.argv[1])).locked():
            print(flush=True)
            sys.stdin.read()
    """
    command = [sys.executable, "-c", holder, daemon.project.out]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        run.stdout.readline()
        assert "Waiting for a run" in daemon.tick().skip_message
    launched = [daemon.launches(status=dg.DagsterRunStatus.STARTED) for _ in range(4)]
    assert launched == ["evaluation"] * 3 + [None]


def test_a_users_job_of_the_same_name_does_not_hide_our_waiting_run(daemon):
    daemon.tick()
    assert daemon.launches(status=dg.DagsterRunStatus.NOT_STARTED) == "evaluation"
    daemon.instance.add_run(dg.DagsterRun("evaluation", status=dg.DagsterRunStatus.SUCCESS))
    assert "Waiting for a run" in daemon.tick().skip_message


def test_wrong_settings_are_a_failed_tick(daemon, tmp_path):
    configure(tmp_path, "[translation]\nshedule = 1")
    assert automation.definitions(daemon.project).sensors
    daemon.tick()
    with pytest.raises(InputError, match="the nearest known one is 'schedule'"):
        daemon.tick()


@pytest.mark.parametrize("status", [dg.DagsterRunStatus.SUCCESS, dg.DagsterRunStatus.FAILURE])
def test_deleting_a_file_that_was_just_evaluated_starts_a_run(daemon, corpus, status):
    assert [daemon.launches(status=status) for _ in range(2)] == [None, "evaluation"]
    added = write(corpus / "engines/a.txt", sentences(3))
    assert [daemon.launches(status=status) for _ in range(2)] == [None, "evaluation"]
    added.unlink()
    assert [daemon.launches(status=status) for _ in range(2)] == [None, "evaluation"]


def test_a_cancelled_run_is_not_repeated_and_the_results_are_called_out_of_date(daemon):
    daemon.tick()
    assert daemon.launches(status=dg.DagsterRunStatus.CANCELED) == "evaluation"
    message = daemon.tick().skip_message
    assert "out of date" in message and "was cancelled" in message


def test_the_schedule_follows_the_settings_and_is_on(daemon, tmp_path, server):
    configure(tmp_path, '[translation]\nschedule = "5 4 * * 1"', mt=service(server))
    (schedule,) = automation.definitions(daemon.project).schedules
    assert schedule.cron_schedule == "5 4 * * 1"
    assert schedule.default_status.name == automation.changed_files.default_status.name == "RUNNING"
    resources = {"project": daemon.project}
    with (
        open_instance(daemon.project.read().out) as instance,
        dg.build_schedule_context(instance, resources=resources) as context,
    ):
        assert schedule(context).run_config["ops"]["call_engines"]["config"] == {"probe": True}
        configure(tmp_path, '[translation]\nschedule = "off"', mt=service(server))
        assert isinstance(schedule(context), dg.SkipReason)
    assert not automation.definitions(daemon.project).schedules
