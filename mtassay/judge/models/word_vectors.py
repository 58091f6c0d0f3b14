"""Reading pretrained word vectors in the text format of word2vec and fastText.

gensim has no build for this Python, and readers of tables fail on words that contain spaces.
"""

import unicodedata
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path

import numpy as np

from mtassay.core.errors import InputError
from mtassay.core.files import stamp
from mtassay.metrics.matching.words import fold

_ADVICE = (
    "give an unpacked text file (.vec or .txt) in UTF-8, with a word and its numbers on each line"
)


def read_vectors(path: Path, limit: int) -> tuple[list[str], np.ndarray]:
    """The file's first words in lower case, and their vectors. A word's first spelling wins."""
    return _read(path, stamp(path), limit)


@lru_cache(maxsize=1)
def _read(path: Path, _stamp: tuple[int, ...], limit: int) -> tuple[list[str], np.ndarray]:
    vectors: dict[str, np.ndarray] = {}
    try:
        for word, vector in islice(_entries(path), limit):
            vectors.setdefault(fold(unicodedata.normalize("NFC", word)), vector)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from error
    if not vectors:
        raise InputError(f"holds no word vectors; {_ADVICE}", path)
    return list(vectors), np.stack(list(vectors.values()))


def _entries(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    # Published files run to gigabytes, of which only the beginning is wanted. They are split as
    # bytes, because their words may hold spaces that are not ASCII, or end in half a character.
    width = 0
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            fields = line.removeprefix(BOM_UTF8).split()
            is_header = not width and len(fields) == 2 and all(map(bytes.isdigit, fields))
            if is_header:
                width = int(fields[1])
            elif fields:
                width = width or len(fields) - 1
                word = b" ".join(fields[:-width]).decode(errors="replace")
                yield word, _vector(fields, width, path, number)


def _vector(fields: list[bytes], width: int, path: Path, line: int) -> np.ndarray:
    with suppress(ValueError):
        vector = np.array(fields[-width:], np.float32)
        if 0 < width < len(fields) and np.isfinite(vector).all():
            return vector
    raise InputError(f"is not a word with {width or 'its'} numbers; {_ADVICE}", path, line)
