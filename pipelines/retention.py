"""Deletes old runs from the Dagster instance in `out/`. A user's own instance is left alone."""

import time
from collections import Counter
from pathlib import Path

import dagster as dg

from mtassay.core.output_folder import OutputFolder

# Counted per job, so that nightly probes do not push out the last evaluation.
KEPT_RUNS = 20
# A run that has been silent for a day was killed.
SILENT_SECONDS = 24 * 60 * 60
# For dagster.yaml. Each sensor leaves a tick every five seconds.
TICK_RETENTION = {
    "sensor": {"purge_after_days": {"skipped": 1, "failure": 1, "success": 90}},
    "schedule": {"purge_after_days": 90},
}


def delete_old_runs(instance: dg.DagsterInstance, out: OutputFolder) -> None:
    """Delete all but each job's newest runs."""
    if Path(instance.root_directory).resolve() != out.dagster.resolve():
        return
    newer: Counter[str] = Counter()
    for record in instance.get_run_records():
        run = record.dagster_run
        newer[run.job_name] += 1
        is_silent = time.time() - record.update_timestamp.timestamp() > SILENT_SECONDS
        if (run.is_finished or is_silent) and newer[run.job_name] > KEPT_RUNS:
            instance.delete_run(run.run_id)
            # Dagster empties the file of the run's events, but leaves it at its full size.
            for file in (out.dagster / "history" / "runs").glob(f"{run.run_id}.db*"):
                file.unlink()
