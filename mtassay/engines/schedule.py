"""Validating the cron schedule for probing live engines, and working out when a probe is due."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cronsim import CronSim, CronSimError

_FIELDS = 5
# The last weekday of a month, and its last Friday: CronSim reads them, but Dagster does not.
_BEYOND_DAGSTER = re.compile(r"LW|\dL", re.IGNORECASE)
_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
}


def check_schedule(cron: str, timezone: str) -> None:
    try:
        now = datetime.now(ZoneInfo(timezone))
    except ZoneInfoNotFoundError, ValueError, OSError:
        raise ValueError(f"unknown `timezone` '{timezone}'; write it as Europe/Prague") from None
    line = _SHORTHANDS.get(cron, cron)
    try:
        is_valid = len(line.split()) == _FIELDS and next(CronSim(line, now), None)
    except CronSimError:
        is_valid = False
    if not is_valid or _BEYOND_DAGSTER.search(line):
        raise ValueError('`schedule` must be a cron line of five fields, as "0 3 * * *", or "off"')


def is_due(cron: str, timezone: str, last: datetime, now: datetime) -> bool:
    """Whether the schedule has had a tick since `last`."""
    ticks = CronSim(_SHORTHANDS.get(cron, cron), last.astimezone(ZoneInfo(timezone)))
    return next(ticks) <= now
