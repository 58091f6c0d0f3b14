"""Limits on a segment's length and a file's sentences. Others are beside the code they guard."""

from pathlib import Path

from mtassay.core.errors import InputError

# About 15,000 words. The time of an edit distance is quadratic in a segment's length.
MAX_SEGMENT_CHARACTERS = 100_000
TOO_LONG = f"a segment is over the limit of {MAX_SEGMENT_CHARACTERS:,} characters; split or cut it"

MAX_SENTENCES = 500_000


def check_sentences(count: int, path: Path) -> None:
    if count > MAX_SENTENCES:
        raise InputError(f"has over {MAX_SENTENCES:,} sentences or lines; split it", path)
