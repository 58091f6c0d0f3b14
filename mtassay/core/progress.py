"""Progress bars, on standard error, for work long enough to need one."""

from collections.abc import Iterable
from threading import RLock
from typing import Any

from tqdm import tqdm


class _Bar(tqdm):
    """tqdm with a lock of its own, so that other users of tqdm are not affected."""


# tqdm's default is a multiprocessing lock. Under `forkserver`, that starts a tracker process,
# which warns of a leaked semaphore whenever a run is killed.
_Bar.set_lock(RLock())


def progress(
    items: Iterable[Any] | None = None, *, label: str, unit: str, total: int | None = None
) -> tqdm:
    """A bar with the time left, which shows only on a terminal and only after a second."""
    return _Bar(items, desc=label, unit=f" {unit}", total=total, delay=1, leave=False, disable=None)
