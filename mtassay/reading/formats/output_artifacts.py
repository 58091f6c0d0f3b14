"""Detecting and undoing tokenisation, subword marks and HTML entities left in an MT output."""

import html
import re
from collections.abc import Sequence

from mtassay.text.languages import base_language

# With fewer lines than this, a space before a full stop is just a typo.
_MIN_TOKENISED_SHARE = 0.05
_MIN_TOKENISED_LINES = 3
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
# No language's typography, not even French, puts a space before these.
_SPACED_STOP = re.compile(r" [.,](?<![.,] [.,])(?= |$)(?! \.)")
_SPACED = re.compile(r" (?=(?:[.,)\]]|\.\.\.)(?: |$))|(?<=(?<![^ ])[(\[¿¡]) ")
_SPACED_HIGH_MARK = re.compile(r" (?=[?!:;]+(?: |$))")
_SPACED_QUOTATION = re.compile(r'(?<![^ ])(["„“]) ([^"„“”]*) (["“”])(?![^ ])')
_SPACED_CLITIC = re.compile(r" (?=(?:['’](?:s|d|m|re|ve|ll|t)|n['’]t)\b)")
_SPACED_ELISION = re.compile(r"(?<=\w['’]) (?=\w)")
_SUBWORD_MARKS = {"@@ ": "", " @-@ ": "-"}


def describe_artifacts(texts: Sequence[str]) -> list[str]:
    """Describe the artifacts in one system's texts, each in a phrase to follow its name."""
    counts = {
        "looks tokenised": _count_tokenised(texts),
        "holds HTML entities": sum(unescape(text) != text for text in texts if "&" in text),
    }
    return [
        f"{artifact} ({count:,} of {len(texts):,} segments); it is scored as given, "
        "unless you set [reading] clean = true"
        for artifact, count in counts.items()
        if count
    ]


def remove_artifacts(texts: Sequence[str], language: str) -> list[str]:
    """Resolve HTML entities and, if the texts look tokenised, detokenise them."""
    texts = [unescape(text).strip() if "&" in text else text for text in texts]
    if not _count_tokenised(texts):
        return texts
    return [_detokenise(text, base_language(language)) for text in texts]


def unescape(text: str) -> str:
    return _ENTITY.sub(_entity_text, text)


def _entity_text(entity: re.Match[str]) -> str:
    # html.unescape alone would also read the start of "&copyright;" as an entity.
    character = html.unescape(entity[0])
    return entity[0] if len(character) > 1 and character.endswith(";") else character


def _count_tokenised(texts: Sequence[str]) -> int:
    suspects = (text for text in texts if " ." in text or " ," in text or "@@ " in text)
    count = sum("@@ " in text or bool(_SPACED_STOP.search(text)) for text in suspects)
    minimum = max(min(_MIN_TOKENISED_LINES, len(texts)), _MIN_TOKENISED_SHARE * len(texts))
    return count if count >= minimum else 0


def _detokenise(text: str, language: str) -> str:
    for mark, joint in _SUBWORD_MARKS.items():
        text = text.replace(mark, joint)
    gaps = [_SPACED] if language == "fr" else [_SPACED, _SPACED_HIGH_MARK]
    if language == "en":
        gaps.append(_SPACED_CLITIC)
    elif language in {"fr", "ca"}:
        gaps.append(_SPACED_ELISION)
    # All gaps are found before any is closed, since the patterns rely on the spaces nearby.
    closed = {gap.start() for pattern in gaps for gap in pattern.finditer(text)}
    for quotation in _SPACED_QUOTATION.finditer(text):
        closed |= {quotation.end(1), quotation.end(2)}
    return "".join(letter for index, letter in enumerate(text) if index not in closed)
