"""Opening the ZIP archives that workbooks and Word files are."""

import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from mtassay.core.errors import InputError

# A damaged archive raises whatever its damage runs into.
_FAULTS = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, KeyError, OSError, RuntimeError, ValueError),
)


@contextmanager
def opened(
    data: bytes, path: Path, refusal: str, fault: type[Exception]
) -> Iterator[zipfile.ZipFile]:
    """`fault` is what the reader of the archive's parts raises."""
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            yield archive
    except InputError:
        raise
    except (fault, *_FAULTS) as error:
        raise InputError(f"{refusal} ({error})", path) from None
