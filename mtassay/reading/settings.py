"""Settings for reading users' files."""

from mtassay.core.settings import Section


class ReadingSettings(Section, frozen=True):
    """`[reading]`."""

    encoding: str | None = None
    clean: bool = False
