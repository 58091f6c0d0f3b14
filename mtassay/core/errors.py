"""Exceptions for bad input and for uncomputable or deferred results; hints for misspelt names."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


class InputError(ValueError):
    """Input that the user must correct. Commands print it, with no traceback, and exit 2."""

    def __init__(self, cause: str, path: Path | str | None = None, line: int | None = None) -> None:
        location = f"{path}, line {line}" if path and line else path
        super().__init__(f"{location}: {cause}" if location else cause)
        self.path = path


class NotComputable(Exception):
    """A result that this project or machine cannot produce. It becomes a row in `skipped`."""

    def __init__(self, reason: str, remedy: str) -> None:
        super().__init__(reason, remedy)
        self.reason = reason
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.reason} {self.remedy}"


class Unavailable(NotComputable):
    """A temporary failure, such as a model hub that is down. The next run tries again."""


class Pending(Unavailable):
    """Slow work, put off until the quick results are published."""

    def __init__(
        self, reason: str = "Pending.", remedy: str = "Wait for the run's second pass."
    ) -> None:
        super().__init__(reason, remedy)


def unknown_name(kind: str, name: str, known: Iterable[str]) -> str:
    """Return the error message for an unknown name, with the nearest known one as a hint."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    nearest = get_close_matches(name.casefold(), by_folded, n=1, cutoff=0)
    advice = f"; the nearest known one is '{by_folded[nearest[0]]}'" if nearest else ""
    return f"unknown {kind} '{name}'{advice}"
