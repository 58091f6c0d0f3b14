"""Limits on input that several packages share. Each other limit is beside the code it guards."""

from pathlib import Path

from mtassay.core.errors import InputError

# About 15,000 words. Edit distances take time by the square of a segment's length.
MAX_SEGMENT_CHARACTERS = 100_000
TOO_LONG = f"a segment is over the limit of {MAX_SEGMENT_CHARACTERS:,} characters; split or cut it"

MAX_SENTENCES = 500_000


def check_sentences(count: int, path: Path) -> None:
    if count > MAX_SENTENCES:
        raise InputError(f"has over {MAX_SENTENCES:,} sentences or lines; split it", path)
