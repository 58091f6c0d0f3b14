"""The sensor that translates and evaluates when files change, and the schedule of engine probes."""

import time
import warnings
from contextlib import suppress
from pathlib import Path

import dagster as dg

from mtassay.core.errors import InputError
from mtassay.core.fingerprint import code_version, fingerprint
from mtassay.core.output_folder import OutputFolder
from mtassay.engines.settings import TranslationSettings
from mtassay.project import file_changes
from mtassay.project.project import Project
from mtassay.project.settings import read_settings
from mtassay.project.translation.tasks import translation_tasks
from pipelines.jobs import EVALUATION, evaluation_tags
from pipelines.retention import delete_old_runs
from pipelines.translation_job import translation_config, translation_job
from resources.engines import EnginesResource
from resources.project import ProjectResource
from warehouse.manifest import is_finished, last_manifest

# Dagster's daemon polls every five seconds. An interval of five would miss every other poll.
TICK_SECONDS = 1
# How long the files must stay unchanged: two polls.
QUIET_SECONDS = 9
# The longest wait for a file that is open for writing, as a spreadsheet on screen always is.
OPEN_FILE_SECONDS = 600
# A run that was launched this long ago and does not hold the lock has been killed.
START_SECONDS = 60
# A step is given up after this many killed runs.
MAX_KILLED_RUNS = 3
STEP_TAG = "mtassay/step"
# A run's hundreds of events are in the UI; the terminal gets what went wrong.
_QUIET: dict[str, object] = {"loggers": {"console": {"config": {"log_level": "WARNING"}}}}
_IN_PROGRESS = [
    dg.DagsterRunStatus.QUEUED,
    dg.DagsterRunStatus.NOT_STARTED,
    dg.DagsterRunStatus.STARTING,
    dg.DagsterRunStatus.STARTED,
]


def definitions(project: ProjectResource) -> dg.Definitions:
    # Dagster itself passes the beta `owners` when it copies an asset job's sensor, and then warns.
    warnings.filterwarnings("ignore", "Parameter `owners` of initializer", dg.BetaWarning)
    timing = TranslationSettings()
    # Settings that are wrong must not keep the UI from starting; the sensor reports them.
    with suppress(InputError):
        timing = read_settings(Path(project.folder)).translation
    return dg.Definitions(
        jobs=[translation_job],
        sensors=[changed_files],
        schedules=[_probe_schedule(timing.cron, timing.timezone)] if timing.cron else [],
        resources={"engines": EnginesResource(project=project)},
    )


def _probe_schedule(cron: str, timezone: str) -> dg.ScheduleDefinition:
    @dg.schedule(
        job=translation_job,
        cron_schedule=cron,
        execution_timezone=timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def probe_engines(
        context: dg.ScheduleEvaluationContext, project: ProjectResource
    ) -> dg.RunRequest | dg.SkipReason:
        """Have each live engine translate its probe set. The sensor evaluates a new version."""
        settings = read_settings(Path(project.folder))
        if not settings.translation.cron:
            return dg.SkipReason("mtassay.toml has turned the schedule off.")
        if not any(engine.live_kind for engine in settings.engines.values()):
            return dg.SkipReason("mtassay.toml declares no live engine.")
        delete_old_runs(context.instance, OutputFolder(Path(project.out)))
        return dg.RunRequest(run_config=_QUIET | translation_config(probe=True))

    return probe_engines


@dg.sensor(
    jobs=[translation_job, EVALUATION],
    minimum_interval_seconds=TICK_SECONDS,
    default_status=dg.DefaultSensorStatus.RUNNING,
)
def changed_files(
    context: dg.SensorEvaluationContext, project: ProjectResource
) -> dg.RunRequest | dg.SkipReason:
    """Once the project's files stop changing, translate what is new, and then evaluate."""
    try:
        paths = file_changes.watched_paths(Path(project.folder))
        files = file_changes.snapshot(paths)
        quiet = _seconds_unchanged(context, files)
        if quiet < QUIET_SECONDS:
            return dg.SkipReason("Waiting for the files to stop changing.")
        opened = project.read()
        step = _next_step(context.instance, opened, files)
    except (InputError, OSError) as error:
        return dg.SkipReason(str(error))
    if step is None:
        return dg.SkipReason("Nothing has changed since the last run.")
    if _is_busy(context.instance, opened):
        return dg.SkipReason("Waiting for a run to end.")
    if quiet < OPEN_FILE_SECONDS and (path := file_changes.open_for_writing(paths)):
        return dg.SkipReason(f"{path} is still open for writing.")
    delete_old_runs(context.instance, opened.out)
    tags = {STEP_TAG: _step_tag(step, files)}
    if step == "translation":
        return dg.RunRequest(job_name=translation_job.name, tags=tags, run_config=_QUIET)
    tags |= evaluation_tags(context.instance, opened, first_pass=step == "evaluation")
    return dg.RunRequest(job_name=EVALUATION.name, tags=tags, run_config=_QUIET)


def _seconds_unchanged(context: dg.SensorEvaluationContext, files: str) -> float:
    seen, _, since = (context.cursor or "").partition(" ")
    if seen != files:
        context.update_cursor(f"{files} {time.time()}")
        return 0
    return time.time() - float(since)


def _next_step(instance: dg.DagsterInstance, project: Project, files: str) -> str | None:
    """Each step is tried once on the same files, so that an error does not start run after run."""

    def untried(step: str) -> bool:
        runs = instance.get_runs(dg.RunsFilter(tags={STEP_TAG: _step_tag(step, files)}))
        return len(runs) < MAX_KILLED_RUNS and not any(run.is_finished for run in runs)

    behind = (
        not task.is_up_to_date() or task.url_changed()
        for task in translation_tasks(project, read_only=True)
    )
    if any(behind) and untried("translation"):
        return "translation"
    if not is_finished(project):
        return "evaluation" if untried("evaluation") else None
    manifest = last_manifest(project.out)
    return "models" if manifest and manifest.pending and untried("models") else None


def _step_tag(step: str, files: str) -> str:
    return f"{step}-{fingerprint(files, code_version())}"


def _is_busy(instance: dg.DagsterInstance, project: Project) -> bool:
    for job in (translation_job.name, EVALUATION.name):
        # Check every run: the newest may belong to another code location's job of the same name.
        for record in instance.get_run_records(dg.RunsFilter(job_name=job, statuses=_IN_PROGRESS)):
            age = time.time() - record.update_timestamp.timestamp()
            if record.dagster_run.status is dg.DagsterRunStatus.QUEUED or age < START_SECONDS:
                return True
    return project.out.is_busy()
