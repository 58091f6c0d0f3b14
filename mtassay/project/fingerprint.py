"""Hashes that tell whether anything that decides a result has changed."""

import hashlib
import os
import re
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgspec

from mtassay.files import digest
from mtassay.project.project import Project

_OUR_PACKAGES = ("mtassay", "warehouse", "resources", "assets")
_PLUG_IN_GROUP = "[mtassay.metrics]"
# The libraries whose upgrade can move a number. The models' libraries are in their signatures.
_DECISIVE_LIBRARY = re.compile(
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
        for path in _distributions()
        if _DECISIVE_LIBRARY.fullmatch(path.name) or _registers_metrics(path)
    ]
    return fingerprint(sources, libraries)


def input_hashes(project: Project) -> dict[str, str]:
    """The SHA-256 of each input, by its path in the project."""
    return {
        path.relative_to(project.folder).as_posix(): digest(path)
        for corpus in project.corpora.values()
        for path in corpus.files
        if not path.is_relative_to(project.out.history)
    }


def project_state(project: Project) -> str:
    """One hash of the inputs, the settings, the code and what is installed beside it."""
    switches = {name: value for name, value in os.environ.items() if name == "MTASSAY_MODELS"}
    return fingerprint(
        input_hashes(project),
        [[system.name for system in corpus.systems] for corpus in project.corpora.values()],
        msgspec.to_builtins(project.settings, enc_hook=str),
        code_version(),
        [path.name for path in _distributions()],
        switches,
    )


@cache
def _distributions() -> list[Path]:
    """What is installed. Folder names hold the versions, and are far quicker than metadata."""
    return sorted({path for folder in sys.path for path in Path(folder).glob("*.dist-info")})


def _registers_metrics(distribution: Path) -> bool:
    entry_points = distribution / "entry_points.txt"
    return entry_points.exists() and _PLUG_IN_GROUP in entry_points.read_text(encoding="utf-8")
