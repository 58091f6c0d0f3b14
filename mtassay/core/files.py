"""File helpers: listing without stray files, hashing, change stamps, atomic writes, deleting."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from uuid import uuid4

from mtassay.core.errors import InputError


def is_stray(path: Path) -> bool:
    """Whether an operating system or an editor, and not the user, left this file."""
    name = path.name.casefold()
    return (
        name.startswith((".", "~$"))
        or name.endswith(("~", ".bak", ".tmp", ".part", ".crdownload"))
        or name in {"thumbs.db", "desktop.ini", "__macosx"}
    )


def list_folder(folder: Path) -> list[Path]:
    """Return a folder's entries by name, without stray files; none if it does not exist."""
    return sorted(p for p in folder.iterdir() if not is_stray(p)) if folder.is_dir() else []


def digest(path: Path) -> str:
    """The SHA-256 of a file, or of the names and contents under a folder."""
    if path.is_dir():
        listing = "\n".join(f"{entry.name}\t{digest(entry)}" for entry in list_folder(path))
        return hashlib.sha256(os.fsencode(listing)).hexdigest()
    return _file_digest(path, stamp(path))


def stamp(path: Path) -> tuple[int, ...]:
    """Return sizes and times that change whenever a file or folder does, without reading it."""
    if not path.exists():
        return ()
    status = path.stat()
    inner = [number for entry in list_folder(path) for number in stamp(entry)]
    return (status.st_size, status.st_mtime_ns, status.st_ctime_ns, *inner)


@cache
def _file_digest(path: Path, _stamp: tuple[int, ...]) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from error


@contextmanager
def atomic_write(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """Yield a temporary path, which is renamed to `path` if the block raises no exception.

    `durable=False` skips the fsync, for files that can be validated and rebuilt.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{uuid4().hex}.tmp")
    try:
        yield temporary
        if durable and temporary.is_file():
            with temporary.open("rb+") as file:
                os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        remove(temporary)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
