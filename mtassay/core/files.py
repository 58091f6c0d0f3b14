"""Fingerprinting files, and writing them so that nobody ever sees half of one."""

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
    """What the user put in a folder, by name; nothing if there is no such folder."""
    return sorted(p for p in folder.iterdir() if not is_stray(p)) if folder.is_dir() else []


def digest(path: Path) -> str:
    """The SHA-256 of a file, or of the names and contents under a folder."""
    if path.is_dir():
        listing = "\n".join(f"{entry.name}\t{digest(entry)}" for entry in list_folder(path))
        return hashlib.sha256(os.fsencode(listing)).hexdigest()
    return _file_digest(path, stamp(path))


def stamp(path: Path) -> tuple[int, ...]:
    """What changes whenever a file or a folder's content does, found without reading it."""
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
    """Give a scratch path, which becomes `path` by rename once the block has ended well.

    What can be checked and made again need not be `durable`, and saves a wait for the disk.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid4().hex}.tmp")
    try:
        yield scratch
        if durable and scratch.is_file():
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
        scratch.replace(path)
    finally:
        remove(scratch)


def remove(path: Path) -> None:
    """Delete a file or a folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
