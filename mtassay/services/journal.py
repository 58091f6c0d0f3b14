"""Everything that one engine has translated in one pair of languages, kept as it arrives.

translations/<engine>/<source>-<target>/state.json
translations/<engine>/<source>-<target>/<version>.jsonl     ["segment", "translation"]
translations/<engine>/<source>-<target>/found/              files that others wrote
"""

import hashlib
import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from threading import Lock

import msgspec

from mtassay.core.errors import InputError
from mtassay.core.files import atomic_write, digest

FORMAT = 1
_ENTRY = msgspec.json.Decoder(tuple[str, str])


class State(msgspec.Struct):
    format: int = FORMAT
    # The oldest first; the last is the one that the engine now gives.
    versions: list[str] = []
    # A hash of the settings under which the last version was made.
    recipe: str = ""
    # When the engine was last known to give the last version, and a hash of its `url` then.
    probed_at: datetime | None = None
    address: str = ""
    # Whether it was ever seen to translate one segment in two ways.
    varies: bool = False
    # For "<corpus>/<digest of a file>", a hash of the source that the file goes with.
    files: dict[str, str] = {}
    # For each corpus, a hash of what it held when nothing was left to do for it.
    settled: dict[str, str] = {}


class Journal:
    def __init__(self, folder: Path, read_only: bool = False) -> None:
        """A `read_only` journal takes changes, but only in memory."""
        self.folder = folder
        self.read_only = read_only
        self.state = self._read_state()
        self._read: dict[str, dict[str, str]] = {}
        self._adding = Lock()

    def translations(self, version: str) -> dict[str, str]:
        """Each segment's translation, in the order in which they arrived."""
        if version not in self._read:
            self._read[version] = self._read_translations(self.folder / f"{version}.jsonl")
        return self._read[version]

    def add(self, version: str, translations: Mapping[str, str]) -> None:
        with self._adding:
            self.translations(version).update(translations)
            if self.read_only or not translations:
                return
            self.folder.mkdir(parents=True, exist_ok=True)
            with (self.folder / f"{version}.jsonl").open("ab") as file:
                # The line break comes first, to part these entries from one that a kill tore.
                file.writelines(b"\n" + msgspec.json.encode(pair) for pair in translations.items())
                file.flush()
                os.fsync(file.fileno())

    def keep_copy(self, path: Path) -> None:
        if not self.read_only:
            with atomic_write(
                self.folder / "found" / f"{digest(path)[:12]}-{path.name}"
            ) as scratch:
                shutil.copyfile(path, scratch)

    def save(self) -> None:
        if not self.read_only:
            with atomic_write(self.folder / "state.json") as scratch:
                scratch.write_bytes(msgspec.json.format(msgspec.json.encode(self.state)))

    def _read_state(self) -> State:
        path = self.folder / "state.json"
        if not path.exists():
            return State()
        try:
            state = msgspec.json.decode(path.read_bytes(), type=State)
        except msgspec.DecodeError as error:
            raise InputError(f"damaged ({error}); restore or delete it", path) from error
        if state.format > FORMAT:
            raise InputError("was written by a newer mtassay; upgrade this one", path)
        return state

    @staticmethod
    def _read_translations(path: Path) -> dict[str, str]:
        translations: dict[str, str] = {}
        with suppress(FileNotFoundError), path.open("rb") as file:
            for line in file:
                # A torn entry is simply not there, and so is translated again.
                with suppress(msgspec.DecodeError, UnicodeDecodeError):
                    segment, translation = _ENTRY.decode(line)
                    translations[segment] = translation
        return translations


def shuffled(segments: Iterable[str]) -> list[str]:
    """In an order that depends only on their text, so that the first few are a fair sample."""
    return sorted(segments, key=lambda segment: hashlib.sha256(segment.encode()).digest())
