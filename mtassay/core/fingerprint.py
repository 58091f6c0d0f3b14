"""Fingerprints for cache keys: hashes of values and files."""

import hashlib
from pathlib import Path

import msgspec

from mtassay.core.files import digest


def fingerprint(*parts: object) -> str:
    """A short hash of plain values, dataclasses and settings. A path stands for its content."""
    encoded = msgspec.json.encode(parts, enc_hook=digest, order="deterministic")
    return hashlib.sha256(encoded).hexdigest()[:24]


def paths_in(value: object) -> list[Path]:
    """The paths among plain values, dataclasses and settings, at any depth."""
    found: list[Path] = []
    msgspec.to_builtins(value, enc_hook=found.append)
    return found


def suffixes_in(value: object) -> list[str]:
    """For a key: a file's suffix decides how it is read, but is no part of its content."""
    return [path.suffix for path in paths_in(value)]
