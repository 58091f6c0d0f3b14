"""Inferring roles and languages from headers and file names, and making names safe as paths."""

import re
from pathlib import Path

from mtassay.reading.options import SystemKey
from mtassay.text.decoding import nfc
from mtassay.text.languages import known_language

_MAX_NAME_BYTES = 120
# The range holds the vowel signs of Indic scripts, which \w leaves out.
_UNSAFE = re.compile(r"(?:[^\w@+.\u0900-\u0dff-]|\.(?=\.))+")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d", re.IGNORECASE)
_SOURCE = re.compile(r"(?<![a-z])(?:source|src|original)s?(?:text)?(?![a-z])", re.IGNORECASE)
_REFERENCE = re.compile(
    r"(?<![a-zA-Z])(?:(?i:(?:reference|ref)s?|human|gold|ht)(?![a-z])|(?i:ref[a-d])(?![a-zA-Z]))"
)
_POST_EDIT = re.compile(
    r"(?<![a-z])(?:(?:mt)?pe|post[\W_]?edit(?:ed|s|ing)?|edited)(?:[\W_]text)?(?![a-z0-9])",
    re.IGNORECASE,
)
_CODE = r"[a-z]{2}(?:[-_](?:[A-Z]{2}|[A-Z][a-z]{3}))?"
_PAIR = re.compile(rf"(?<![^\W_])({_CODE})[-_]({_CODE})(?![^\W_])")
_ONE_CODE = re.compile(rf"(?<![^\W_]){_CODE}(?![^\W_])")


def safe_name(name: str, fallback: str = "unnamed") -> str:
    """A file name that is valid on any OS. It keeps the `@` of a version and the `+` of a label."""
    name = _UNSAFE.sub("-", nfc(name))
    name = name.encode()[:_MAX_NAME_BYTES].decode(errors="ignore").lstrip("+-_@.").rstrip("-_@.")
    return f"_{name}" if _WINDOWS_DEVICE.fullmatch(name.partition(".")[0]) else name or fallback


def names_source(label: str) -> bool:
    return bool(_SOURCE.search(label)) and not _REFERENCE.search(label)


def system_key(label: str) -> SystemKey:
    """`ref2` is a reference, `google_pe` the post-edit of `google`, anything else an engine."""
    if _POST_EDIT.search(label):
        engine = _POST_EDIT.sub("", label).replace(".+", "+")
        return SystemKey("post_edit", safe_name(engine, fallback=""))
    return SystemKey("reference" if _REFERENCE.search(label) else "engine", safe_name(label))


def pair_in_name(stem: str) -> tuple[str, str] | None:
    """The languages of `news.en-sk`."""
    for found in _PAIR.finditer(stem):
        source, target = map(known_language, found.groups())
        if source and target:
            return source, target
    return None


def without_pair(stem: str) -> str:
    return _PAIR.sub("", stem) if pair_in_name(stem) else stem


def language_in_name(path: Path) -> str | None:
    """The language of `sk.po`, `app_pt_BR.po` or `sk/LC_MESSAGES/app.po`."""
    if pair := pair_in_name(path.stem):
        return pair[1]
    if path.parent.name == "LC_MESSAGES":
        return known_language(path.parent.parent.name)
    codes = set(map(known_language, _ONE_CODE.findall(path.stem))) - {None}
    return codes.pop() if len(codes) == 1 else None
