"""Whether two files, or folders of articles, hold the same text, however they were saved."""

import codecs
import hashlib
from pathlib import Path

from mtassay.core.files import digest, list_folder

# A source that keeps this share of its lines or articles is the same test set, corrected.
_SAME_TEST_SET = 0.9


def text_digest(path: Path) -> str:
    """A hash that line ends, a byte-order mark and spaces around lines do not change."""
    return hashlib.sha256(b"\n".join(_pieces(path))).hexdigest()


def still_translates(output: Path, old_source: Path, source: Path) -> bool:
    """Whether an output of the old source can be scored against the source as it is now."""
    if digest(old_source) == digest(source):
        return True
    old, new = _pieces(old_source), _pieces(source)
    if old == new:
        return True
    if old_source.is_dir() or source.is_dir():
        kept = len(set(old) & set(new)) if output.is_dir() else 0
    else:
        kept = sum(map(bytes.__eq__, old, new, strict=True)) if len(old) == len(new) else 0
    # One corrected line or article is always allowed, however small the corpus.
    return kept > 0 and kept >= min(_SAME_TEST_SET * len(old), len(old) - 1)


def _pieces(path: Path) -> list[bytes]:
    """A file's lines, or a name and a hash for each article of a folder."""
    if path.is_dir():
        return [f"{entry.stem!a} {text_digest(entry)}".encode() for entry in list_folder(path)]
    text = path.read_bytes().removeprefix(codecs.BOM_UTF8).rstrip()
    return [line.strip() for line in text.split(b"\n")]
