"""Detecting that a project's input files have changed, or are still being written."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mtassay.core.errors import InputError
from mtassay.core.files import list_folder, stamp
from mtassay.core.fingerprint import fingerprint
from mtassay.project.settings import SETTINGS_FILE, read_settings


def watched_paths(folder: Path) -> list[Path]:
    paths = [folder / "corpora", folder / SETTINGS_FILE]
    with suppress(InputError):
        paths += read_settings(folder).named_files()
    return paths


def snapshot(paths: list[Path]) -> str:
    """A hash that changes whenever one of the files does. None of them is read."""
    return fingerprint([(os.fsencode(file), stamp(file)) for file in _files(paths)])


def open_for_writing(paths: list[Path]) -> Path | None:
    """One of the files that a process holds open for writing, if any. Linux only."""
    files = {str(file.resolve()) for file in _files(paths)}
    for process in Path("/proc").glob("[0-9]*"):
        # A process may end at any moment, and another user's cannot be inspected.
        with suppress(OSError):
            for link in (process / "fd").iterdir():
                with suppress(OSError):
                    if str(link.readlink()) in files and link.lstat().st_mode & stat.S_IWUSR:
                        return link.readlink()
    return None


def _files(paths: list[Path]) -> Iterator[Path]:
    # Folders' own stamps are left out, as an editor's scratch file changes them.
    for path in paths:
        if path.is_dir():
            yield from _files(list_folder(path))
        else:
            yield path
