"""Reading a bilingual dictionary for the aligner. No library reads Hunalign's format."""

import re
from pathlib import Path

from mtassay.core.errors import InputError
from mtassay.text.decoding import Language, read_lines

# Phrases of the source language, each with a translation.
type Dictionary = list[tuple[str, str]]
# Each word of an entry is paired with each word of its translation, so the cost is quadratic.
MAX_ENTRY_CHARACTERS = 2000
_SEPARATOR = re.compile(r"(?:^|\s)@(?:\s|$)")


def read_dictionary(path: Path, language: Language, encoding: str | None) -> Dictionary:
    """Each line is `target @ source`, the target first, as Hunalign has it."""
    entries = []
    for number, line in enumerate(read_lines(path, language, encoding), 1):
        target, *source = _SEPARATOR.split(line, maxsplit=1)
        if line and not source:
            raise InputError("should read 'target phrase @ source phrase'", path, number)
        if len(line) > MAX_ENTRY_CHARACTERS:
            cause = f"an entry is over the limit of {MAX_ENTRY_CHARACTERS:,} characters"
            raise InputError(cause, path, number)
        if target and source[0]:
            entries.append((source[0].strip(), target.strip()))
    return entries
