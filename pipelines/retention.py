"""Deletes old runs from the Dagster instance in `out/`. A user's own instance is left alone.

This needs Dagster's private classes. Its public `delete_run` leaves the run's SQLite file and asset
check results behind, and it has no public way to ask whether a backfill is in progress.
"""

import time
from collections import Counter
from pathlib import Path

import dagster as dg
from dagster._core.execution.backfill import BulkActionsFilter, BulkActionStatus
from dagster._core.storage.event_log import SqliteEventLogStorage
from dagster._core.storage.event_log.schema import AssetCheckExecutionsTable

from mtassay.core.output_folder import OutputFolder

# Counted per job, so that nightly probes do not push out the last evaluation.
KEPT_RUNS = 20
# A run that has been silent for a day was killed.
SILENT_SECONDS = 24 * 60 * 60
# For dagster.yaml. The sensor leaves a tick every five seconds.
TICK_RETENTION = {
    "sensor": {"purge_after_days": {"skipped": 1, "failure": 7, "success": 90}},
    "schedule": {"purge_after_days": 90},
}


def delete_old_runs(instance: dg.DagsterInstance, out: OutputFolder) -> None:
    """Delete all but each job's newest runs, and the files of all deleted runs."""
    events = instance.event_log_storage
    is_ours = Path(instance.root_directory).resolve() == out.dagster.resolve()
    if not (is_ours and isinstance(events, SqliteEventLogStorage)):
        return
    # A backfill reads its finished runs to learn what is left to do.
    if instance.get_backfills(BulkActionsFilter(statuses=[BulkActionStatus.REQUESTED])):
        return
    # Listed before the runs are, so that the file of a run that starts meanwhile is not among them.
    deleted = set(events.get_all_run_ids())
    newer: Counter[str] = Counter()
    for record in instance.get_run_records():
        run = record.dagster_run
        newer[run.job_name] += 1
        is_silent = time.time() - record.update_timestamp.timestamp() > SILENT_SECONDS
        if (run.is_finished or is_silent) and newer[run.job_name] > KEPT_RUNS:
            instance.delete_run(run.run_id)
            deleted.add(run.run_id)
        else:
            deleted.discard(run.run_id)
    checks = AssetCheckExecutionsTable
    for run_id in deleted:
        with events.index_connection() as connection:
            connection.execute(checks.delete().where(checks.c.run_id == run_id))
        for suffix in ("-wal", "-shm", ""):
            Path(events.path_for_shard(run_id) + suffix).unlink(missing_ok=True)
