"""The `[reading]` settings: the files' encoding, and whether to undo tokenisation and entities."""

from mtassay.core.settings import Section


class ReadingSettings(Section, frozen=True):
    """`[reading]`."""

    encoding: str | None = None
    clean: bool = False
