"""Opening Excel and Word files as ZIP archives, and reporting a damaged one as an input error."""

import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from mtassay.core.errors import InputError

# Which of these a damaged archive raises depends on where the damage is.
_ARCHIVE_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, KeyError, OSError, RuntimeError, ValueError),
)


@contextmanager
def open_archive(
    data: bytes, path: Path, message: str, parser_error: type[Exception]
) -> Iterator[zipfile.ZipFile]:
    """`parser_error` is what the caller's parser raises for a damaged member of the archive."""
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            yield archive
    except InputError:
        raise
    except (parser_error, *_ARCHIVE_ERRORS) as error:
        raise InputError(f"{message} ({error})", path) from None
