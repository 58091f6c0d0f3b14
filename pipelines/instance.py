"""Writes dagster.yaml, opens the Dagster instance, prunes old runs, and runs jobs in process."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

import dagster as dg
import yaml
from platformdirs import user_cache_path

from mtassay.core.errors import InputError
from mtassay.core.files import atomic_write
from mtassay.core.fingerprint import fingerprint
from mtassay.core.output_folder import OutputFolder
from pipelines.retention import TICK_RETENTION, delete_old_runs

_MANAGED = "# mtassay rewrites this file, unless you remove this line.\n"
_PATTERN_OR_URL_SYNTAX = re.compile(r"[*?\[%]")
# Dagster's own messages are in the UI; the terminal gets our progress and results.
_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def dagster_home(out: OutputFolder) -> Path:
    """DAGSTER_HOME if it is set, and else a folder in `out` that has telemetry off."""
    if chosen := os.environ.get("DAGSTER_HOME"):
        return Path(chosen)
    home = _plain_path(out.dagster)
    file, wanted = out.dagster / "dagster.yaml", _MANAGED + yaml.safe_dump(_settings(home))
    found = file.read_text(encoding="utf-8") if file.exists() else _MANAGED
    if found != wanted and found.startswith(_MANAGED):
        with atomic_write(file) as scratch:
            scratch.write_text(wanted, encoding="utf-8")
    return home


def open_instance(out: OutputFolder) -> dg.DagsterInstance:
    """Open the instance and delete its old runs. Use the result in a `with` block."""
    instance = dg.DagsterInstance.from_config(str(dagster_home(out)))
    delete_old_runs(instance, out)
    return instance


def _plain_path(folder: Path) -> Path:
    """The folder, or a link to it if Dagster would misread its path and ignore its settings."""
    if not _PATTERN_OR_URL_SYNTAX.search(str(folder)):
        return folder
    link = user_cache_path("mtassay") / "dagster" / fingerprint(ascii(folder))
    with atomic_write(link, durable=False) as scratch:
        scratch.symlink_to(folder)
    return link


def _settings(home: Path) -> dict[str, object]:
    return {
        "telemetry": {"enabled": False},
        # Dagster's sign-up dialog.
        "nux": {"enabled": False},
        "retention": TICK_RETENTION,
        "event_log_storage": {
            "module": "pipelines.event_log",
            "class": "PooledEventLog",
            "config": {"base_dir": str(home / "history" / "runs")},
        },
        # Capturing a run's output would start four more processes, only to record progress bars.
        "compute_logs": {
            "module": "dagster._core.storage.noop_compute_log_manager",
            "class": "NoOpComputeLogManager",
        },
    }


def execute(
    job: dg.JobDefinition,
    instance: dg.DagsterInstance,
    tags: Mapping[str, str] | None = None,
    run_config: Mapping[str, object] | None = None,
) -> dg.ExecuteInProcessResult:
    """Run a job in this process. Input and disk errors are unwrapped from Dagster's own."""
    try:
        config = {**_QUIET, **(run_config or {})}
        return job.execute_in_process(config, instance=instance, tags=tags)
    except dg.DagsterError as error:
        if isinstance(error.__cause__, InputError | OSError):
            raise error.__cause__ from None
        raise
