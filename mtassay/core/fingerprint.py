"""Fingerprints for cache keys: hashes of values, files, our own code and library versions."""

import hashlib
import re
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgspec

from mtassay.core.files import digest

_OUR_PACKAGES = ("mtassay", "warehouse", "resources", "assets")
_PLUG_IN_GROUP = "[mtassay.metrics]"
# Libraries whose upgrade can change a result. Those of the models are in the models' signatures.
_AFFECTS_RESULTS = re.compile(
    r"(sacrebleu|mecab\w*|ipadic|sentencex|charset_normalizer|simplemma|pystemmer"
    r"|numpy|scipy|scikit_learn|wordfreq)-.*\.dist-info",
    re.IGNORECASE,
)


def fingerprint(*parts: object) -> str:
    """A short hash of plain values, dataclasses and settings. A path stands for its content."""
    encoded = msgspec.json.encode(parts, enc_hook=digest, order="deterministic")
    return hashlib.sha256(encoded).hexdigest()[:24]


@cache
def code_version() -> str:
    """A hash of our code, of the libraries that decide results, and of metric plug-ins."""
    specs = [find_spec(package) for package in _OUR_PACKAGES]
    folders = [Path(spec.origin).parent for spec in specs if spec and spec.origin]
    sources = [path for folder in folders for path in sorted(folder.rglob("*.py"))]
    libraries = [
        path.name
        for path in installed_distributions()
        if _AFFECTS_RESULTS.fullmatch(path.name) or _registers_metrics(path)
    ]
    return fingerprint(sources, libraries)


@cache
def installed_distributions() -> list[Path]:
    """List the `.dist-info` folders. Their names give versions far faster than their metadata."""
    return sorted({path for folder in sys.path for path in Path(folder).glob("*.dist-info")})


def _registers_metrics(distribution: Path) -> bool:
    entry_points = distribution / "entry_points.txt"
    return entry_points.exists() and _PLUG_IN_GROUP in entry_points.read_text(encoding="utf-8")
