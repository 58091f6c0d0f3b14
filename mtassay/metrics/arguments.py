"""Checking and normalising `mtassay.score`'s arguments, and detecting Chinese or Japanese text."""

import logging
import re
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from typing import Any
from unicodedata import normalize

import msgspec

from mtassay.core.errors import InputError, unknown_name
from mtassay.metrics.settings import ScoringSettings

logger = logging.getLogger(__name__)

DEFAULT_SYSTEM_NAME = "system"
# The fields of `[scoring]` that choose what a project scores, and not how.
NOT_OPTIONS = ("metrics", "references")
SAMPLED_LINES = 50
# Japanese has far more kana than this among its characters, and Chinese far fewer.
MIN_KANA_SHARE = 0.1


def parallel_texts(
    outputs: Any, references: Any, source: Any
) -> tuple[dict[str, list[str]], list[list[str]], list[str] | None]:
    """Systems, streams of references and the source, as equally long lists of NFC strings."""
    named = outputs.items() if _has_names(outputs) else [(DEFAULT_SYSTEM_NAME, outputs)]
    systems = {str(name): _lines(lines, f"system '{name}'", strict=True) for name, lines in named}
    if not any(systems.values()):
        raise InputError("there are no outputs to score")
    first, count = next((name, len(lines)) for name, lines in systems.items())
    streams = [
        _lines(lines, f"reference {number}") for number, lines in enumerate(_streams(references), 1)
    ]
    if len(streams) == count and any(len(stream) != count for stream in streams):
        raise InputError(
            f"references has {count:,} lists and system '{first}' has {count:,} lines, but "
            "the lists have other lengths; give a list for each reference, not for each segment: "
            "references=list(itertools.zip_longest(*references))"
            if count > 1
            else f"reference 1 has {len(streams[0]):,} lines, but system '{first}' has 1"
        )
    sources = None if source is None else _lines(source, "the source")
    others = {f"system '{name}'": lines for name, lines in systems.items()}
    others |= {f"reference {number}": lines for number, lines in enumerate(streams, 1)}
    for what, lines in (others | {"the source": sources}).items():
        if lines is not None and len(lines) != count:
            raise InputError(f"{what} has {len(lines):,} lines, but system '{first}' has {count:,}")
    return systems, streams, sources


def metric_names(metrics: Iterable[str] | str) -> list[str]:
    """Names from a list, in which any entry may itself list several: "bleu,chrf"."""
    listed = metrics if isinstance(metrics, str) else ",".join(metrics)
    if not (names := re.findall(r"[^,;\s]+", listed)):
        raise InputError("no metric is named")
    return names


def scoring_settings(options: Mapping[str, Any]) -> ScoringSettings:
    known = [name for name in ScoringSettings.__struct_fields__ if name not in NOT_OPTIONS]
    for name in options:
        if name not in known:
            raise InputError(unknown_name("option", name, known))
    try:
        return msgspec.convert(options, ScoringSettings, dec_hook=lambda kind, value: kind(value))
    except msgspec.ValidationError as error:
        raise InputError(str(error).replace("`$.", "`")) from None


def guess_language(streams: list[list[str]]) -> str | None:
    """Return zh or ja if the references are in that script, which needs its own tokeniser."""
    sample = "".join("".join(lines[:: len(lines) // SAMPLED_LINES + 1]) for lines in streams)
    kana, ideographs = (len(re.findall(block, sample)) for block in ("[ぁ-ヿ]", "[一-鿿]"))
    # Compare with the count of words, so that a Latin name in a Chinese line counts only once.
    if not kana + ideographs or kana + ideographs <= len(sample.split()):
        return None
    language = "ja" if kana > MIN_KANA_SHARE * (kana + ideographs) else "zh"
    logger.warning("No language is given, and the references look like '%s'.", language)
    return language


def _has_names(value: Any) -> bool:
    """Whether it is a dictionary or a data frame."""
    return isinstance(value, Mapping) or hasattr(value, "columns")


def _streams(references: Any) -> list[Any]:
    if _has_names(references):
        return [lines for _, lines in references.items()]
    streams = [] if references is None else _as_list(references, "references")
    # Strings can only be the lines of a single reference.
    return [streams] if any(isinstance(stream, str) for stream in streams) else streams


def _as_list(values: Any, what: str) -> list[Any]:
    if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
        raise InputError(f"{what} must be a list of lines, not a {type(values).__name__}")
    return values.to_pylist() if hasattr(values, "to_pylist") else list(values)


def _lines(values: Any, what: str, strict: bool = False) -> list[str]:
    """A missing cell is an empty line, unless `strict`: in an output it is likelier a mistake."""
    lines = _as_list(values, what)
    if lines and isinstance(lines[0], str):
        # Python's `open` leaves a byte-order mark on the first line.
        lines[0] = lines[0].removeprefix("\ufeff")
    with suppress(TypeError):
        return [normalize("NFC", line) for line in lines]
    import pandas as pd

    for number, line in enumerate(lines, 1):
        if isinstance(line, str):
            continue
        if pd.isna(line) is not True:
            raise InputError(f"{what}, segment {number}: {type(line).__name__} instead of a string")
        if strict:
            raise InputError(f"{what}, segment {number}: {line}; give '' for an empty output")
    return [normalize("NFC", line) if isinstance(line, str) else "" for line in lines]
