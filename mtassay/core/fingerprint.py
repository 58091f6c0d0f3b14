"""Fingerprints for cache keys: hashes of values and files."""

import hashlib

import msgspec

from mtassay.core.files import digest


def fingerprint(*parts: object) -> str:
    """A short hash of plain values, dataclasses and settings. A path stands for its content."""
    encoded = msgspec.json.encode(parts, enc_hook=digest, order="deterministic")
    return hashlib.sha256(encoded).hexdigest()[:24]
