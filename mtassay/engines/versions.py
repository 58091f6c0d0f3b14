"""Naming a live engine's versions, by label or date, to sort in order; recognising such names."""

import re
from collections.abc import Iterable
from datetime import date

from natsort import natsort_key

from mtassay.services.errors import ServiceError

# The end of every name that we make up: the day, and a count within the day.
_DATED = re.compile(r"(?:^|\.)(\d{4}-\d\d-\d\d)(?:\.(\d+))?$")


def is_generated_name(version: str, label: str | None) -> bool:
    """Whether mtassay could have given this name."""
    return version == label or bool(_DATED.search(version))


def matches_label(version: str, label: str | None) -> bool:
    """Whether this version was made while the setting `version` was `label`."""
    return label in (None, version, _DATED.sub("", version))


def next_version(taken: Iterable[str], label: str | None, today: date) -> str:
    """Return the label if it is new, or else the date, with any prefix it needs to sort last."""
    newest = max(taken, key=natsort_key, default="")
    if label and natsort_key(label) > natsort_key(newest):
        return label
    if not matches_label(newest, label):
        raise ServiceError(
            f"its `version`, {label}, would sort before {newest}; choose a later one"
        )
    stem = _DATED.sub("", newest) if newest != label else newest
    dated = _DATED.search(newest)
    candidates = [] if label else [str(today)]
    candidates.append(f"{stem}.{today}".lstrip("."))
    if dated and newest != label:
        candidates.append(f"{newest[: dated.end(1)]}.{int(dated[2] or 1) + 1}")
    return next(name for name in candidates if natsort_key(name) > natsort_key(newest))
