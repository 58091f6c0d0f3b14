"""Progress bars, on standard error, for work long enough to need one."""

from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(
    items: Iterable[Any] | None = None, *, label: str, unit: str, total: int | None = None
) -> tqdm:
    """A bar with the time left, which shows only on a terminal and only after a second."""
    return tqdm(items, desc=label, unit=f" {unit}", total=total, delay=1, leave=False, disable=None)
