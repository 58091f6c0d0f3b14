"""Splitting paragraphs into sentences by rules and sentencex, and marking doubtful boundaries."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import accumulate

from mtassay.text.languages import base_language
from mtassay.text.scripts import space_between


class Ending(IntEnum):
    # A full stop that may belong to an abbreviation or an ordinal number.
    DOUBTFUL = 0
    SENTENCE = 1
    PARAGRAPH = 2


@dataclass(frozen=True)
class SplitText:
    """An article's sentences. Each keeps the spaces after it, so joining them loses nothing."""

    sentences: list[str]
    endings: list[Ending]

    def __len__(self) -> int:
        return len(self.sentences)

    def join(self, indices: Iterable[int]) -> str:
        return "".join(self.sentences[index] for index in indices).strip()


_CLOSERS = "\"'”“’‘»«›‹)\\]」』）"
_STOPS, _WIDE_STOPS = ".!?…؟۔।॥։።။។;", "。！？"
# Thai and Lao end a sentence with a space, as they do a phrase.
_THAI = "\u0e00-\u0eff"
# Starting the pattern with a single character class makes the search several times faster.
_CANDIDATE = re.compile(
    rf"[{_STOPS}{_WIDE_STOPS}{_THAI}](?:(?<=[{_STOPS}])(?:[{_CLOSERS}]{{0,3}}|\s[»”])\s+"
    rf"|(?<=[{_WIDE_STOPS}])[”’」』）]{{0,3}}\s*|(?<=[{_THAI}]) +)"
    r"(?=[^\s.!?。！？,;:，、”」』）)])(?!»(?:\W|$)|(?<=[」』])[とっ])"
)
# Quotes and brackets are masked, because sentencex never splits inside a quotation.
_QUOTE = re.compile(r"""["„“”«»‹›「」『』()（）\[\]'‘’‚](?<!\w‚)(?<!\w['‘’](?=\w))""")
_INITIAL = re.compile(r"(?<![\w'’°])[^\W\d_]\.\s+$")
_ORDINAL = re.compile(r"(?<![\w:.,/–-])\d{1,3}\.\s+$")
_ORDINALS_HAVE_STOPS = re.compile("bs|cs|da|de|et|fi|hr|hu|is|lv|nb|nn|no|pl|sk|sl|sr|tr")
_LETTER = re.compile(r"[^\W\d_]")
_LOOK_BACK = 12
# sentencex can take quadratic time, so it gets one window at a time, with context on each side.
_WINDOW, _CONTEXT = 4000, 200
# Opening quotes are masked as spaces, so sentencex's boundary may be this many characters late.
_LONGEST_OPENING = 2


def split(paragraphs: Iterable[str], language: str, *, eagerly: bool = False) -> SplitText:
    """The sentences of some paragraphs; `eagerly` cuts at doubtful endings too."""
    sentences: list[str] = []
    endings: list[Ending] = []
    for paragraph in paragraphs:
        start = 0
        for end, ending in _boundaries(paragraph, base_language(language)):
            if eagerly or ending == Ending.SENTENCE:
                sentences.append(paragraph[start:end])
                endings.append(ending)
                start = end
        sentences.append(paragraph[start:] + space_between(paragraph, ""))
        endings.append(Ending.PARAGRAPH)
    return SplitText(sentences, endings)


def presplit(lines: Iterable[str]) -> SplitText:
    """Wrap lines that are already one sentence each."""
    sentences = [line + space_between(line, "") for line in lines]
    return SplitText(sentences, [Ending.SENTENCE] * len(sentences))


def _boundaries(paragraph: str, language: str) -> Iterator[tuple[int, Ending]]:
    # The Greek question mark is a semicolon.
    found = [m for m in _CANDIDATE.finditer(paragraph) if m[0][0] != ";" or language == "el"]
    has_full_stop = any(match[0][0] == "." for match in found)
    confirmed = _sentencex_ends(paragraph, language) if has_full_stop else set()
    uncased = paragraph.islower()
    first_letter = _first_letter(paragraph, 0)
    for match in found:
        end = match.end()
        sure = first_letter < end and (uncased or not paragraph[end].islower())
        if match[0][0] == ".":
            sure &= not confirmed.isdisjoint(range(match.start() + 1, end + _LONGEST_OPENING + 1))
            sure &= not _is_initial_or_ordinal(paragraph[max(end - _LOOK_BACK, 0) : end], language)
        if sure and match[0][0] in _STOPS + _WIDE_STOPS and match[0][0] != "…":
            yield end, Ending.SENTENCE
            first_letter = _first_letter(paragraph, end)
        else:
            yield end, Ending.DOUBTFUL


def _first_letter(paragraph: str, start: int) -> int:
    """A sentence needs a letter: a list number or a row of dots alone is not one."""
    letter = _LETTER.search(paragraph, start)
    return letter.start() if letter else len(paragraph)


def _is_initial_or_ordinal(tail: str, language: str) -> bool:
    if initial := _INITIAL.search(tail):
        return initial[0][0].isupper()
    return bool(_ORDINALS_HAVE_STOPS.fullmatch(language) and _ORDINAL.search(tail))


def _sentencex_ends(paragraph: str, language: str) -> set[int]:
    from sentencex import segment

    unquoted = _QUOTE.sub(" ", paragraph)
    ends: set[int] = set()
    for start in range(0, len(unquoted), _WINDOW):
        first, stop = max(start - _CONTEXT, 0), start + _WINDOW
        sizes = map(len, segment(language, unquoted[first : stop + _CONTEXT])[:-1])
        ends.update(end for end in accumulate(sizes, initial=first) if start < end <= stop)
    return ends
