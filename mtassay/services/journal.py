"""A journal of a service's replies, written as they arrive, so that none is paid for twice.

<folder>/state.json         the caller's own state
<folder>/<version>.jsonl    one ["request", "reply"] on each line
<folder>/found/             copies of files that the caller did not write itself
"""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from threading import Lock

import msgspec

from mtassay.core.errors import InputError
from mtassay.core.files import atomic_write, digest
from mtassay.core.memo import Memo

FORMAT = 1
_ENTRY = msgspec.json.Decoder(tuple[str, str])


class JournalState(msgspec.Struct):
    """The content of `state.json`. A subclass adds its own fields, each with a default."""

    format: int = FORMAT


class Journal[State: JournalState]:
    def __init__(self, folder: Path, state_type: type[State], read_only: bool = False) -> None:
        """A `read_only` journal accepts changes, but only in memory."""
        self.folder = folder
        self.read_only = read_only
        self.state = _read_state(folder / "state.json", state_type)
        self._replies = Memo()
        self._adding = Lock()

    def replies(self, version: str) -> dict[str, str]:
        """Return each request's reply from one version of the service, in order of arrival."""
        return self._replies(version, lambda: _read_replies(self.folder / f"{version}.jsonl"))

    def add(self, version: str, replies: Mapping[str, str]) -> None:
        with self._adding:
            self.replies(version).update(replies)
            if self.read_only or not replies:
                return
            self.folder.mkdir(parents=True, exist_ok=True)
            with (self.folder / f"{version}.jsonl").open("ab") as file:
                # The line break comes first, in case a killed run left half a line before it.
                file.writelines(b"\n" + msgspec.json.encode(pair) for pair in replies.items())
                file.flush()
                os.fsync(file.fileno())

    def keep_copy(self, path: Path) -> None:
        if not self.read_only:
            copy = self.folder / "found" / f"{digest(path)[:12]}-{path.name}"
            with atomic_write(copy) as scratch:
                shutil.copyfile(path, scratch)

    def save(self) -> None:
        if not self.read_only:
            with atomic_write(self.folder / "state.json") as scratch:
                scratch.write_bytes(msgspec.json.format(msgspec.json.encode(self.state)))


def _read_state[State: JournalState](path: Path, state_type: type[State]) -> State:
    if not path.exists():
        return state_type()
    try:
        state = msgspec.json.decode(path.read_bytes(), type=state_type)
    except msgspec.DecodeError as error:
        raise InputError(f"damaged ({error}); restore or delete it", path) from error
    if state.format > FORMAT:
        raise InputError("was written by a newer mtassay; upgrade this one", path)
    return state


def _read_replies(path: Path) -> dict[str, str]:
    replies: dict[str, str] = {}
    with suppress(FileNotFoundError), path.open("rb") as file:
        for line in file:
            # A half-written entry is skipped, so its request is sent again.
            with suppress(msgspec.DecodeError, UnicodeDecodeError):
                request, reply = _ENTRY.decode(line)
                replies[request] = reply
    return replies
