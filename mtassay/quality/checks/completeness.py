"""What must come over from the source: some text, in a new language, with the same markup."""

from collections import Counter
from collections.abc import Iterator
from itertools import starmap, zip_longest
from operator import eq
from re import Match

import numpy as np
import regex

from mtassay.quality.context import CheckContext, Fault
from mtassay.quality.lines import count_words
from mtassay.quality.span import Span
from mtassay.quality.spelling.frequency_list import COMMON
from mtassay.text.words import CHECKED_WORD

# A shorter copy is often right: a name, a title, a loan.
FEWEST_WORDS = 2
# In a copy, at least this share of the words is not of the language.
FOREIGN_SHARE = 1 / 3
_MARKS = 3
_TAG_NAME = regex.compile(r"</?[^\s/>]+")
_ARGUMENT_NUMBER = regex.compile(r"(?<=^%)\d+\$")


def empty(delivery: CheckContext) -> Iterator[Fault]:
    lines, sources = delivery.lines, delivery.need_source().texts
    for row in np.flatnonzero(lines.count(lines.stripped) == 0).tolist():
        text = lines.texts[row]
        if not any(map(str.isalnum, text)) and any(map(str.isalnum, sources[row])):
            yield Fault(Span(row, 0, len(text), text), "there is no translation")


def untranslated(delivery: CheckContext) -> Iterator[Fault]:
    pairs = zip(delivery.lines.texts, delivery.need_source().texts, strict=True)
    if delivery.source_language == delivery.language:
        return
    for row, (text, source) in enumerate(pairs):
        if abs(len(text) - len(source)) > _MARKS or not _is_copy(text, source):
            continue
        if _needs_translating(delivery.lines.prose[row], delivery):
            yield Fault(Span(row, 0, len(text), text), "the source is copied, not translated")


def _is_copy(text: str, source: str) -> bool:
    """Punctuation and capitals aside."""
    letters = (filter(str.isalpha, each.lower()) for each in (text, source))
    return all(starmap(eq, zip_longest(*letters)))


def _needs_translating(prose: str, delivery: CheckContext) -> bool:
    found = CHECKED_WORD.findall(prose)
    ordinary = [word for word in found if word == word.lower()]
    if count_words(prose) < FEWEST_WORDS or not ordinary:
        return False
    if delivery.source_language and len(ordinary) > FEWEST_WORDS:
        return True
    # The source may be in the same language, or the words may be the same in both.
    speller = delivery.speller
    foreign = sum(
        not (speller.knows(word) if speller.dictionaries else speller.usage(word) > COMMON + 1)
        for word in ordinary
    )
    return foreign >= FOREIGN_SHARE * len(ordinary)


def placeholders(delivery: CheckContext) -> Iterator[Fault]:
    return _compare(delivery, "placeholder")


def tags(delivery: CheckContext) -> Iterator[Fault]:
    return _compare(delivery, "tag")


def addresses(delivery: CheckContext) -> Iterator[Fault]:
    return _compare(delivery, "url")


def _compare(delivery: CheckContext, sort: str) -> Iterator[Fault]:
    lines, in_sources = delivery.lines, delivery.need_source().markup
    what = "address" if sort == "url" else sort
    for row in sorted(in_sources.keys() | lines.markup.keys()):
        wanted = [match for match in in_sources.get(row, ()) if match.lastgroup == sort]
        given = [match for match in lines.markup.get(row, ()) if match.lastgroup == sort]
        lost = _beyond(wanted, given)
        for old, new in zip_longest(lost, _beyond(given, wanted)):
            if new is None:
                yield Fault(row, f"the {what} '{old[0]}' is lost")
                continue
            place = Span(row, new.start(), new.end(), lines.texts[row])
            if old is None:
                yield Fault(place, f"the {what} '{new[0]}' is not in the source", "")
            else:
                yield Fault(place, f"the {what} '{old[0]}' has become '{new[0]}'", old[0])


def _beyond(matches: list[Match[str]], others: list[Match[str]]) -> list[Match[str]]:
    """What is left of some markup when other markup is taken away. A pair of tags is one fault."""
    spare = Counter(map(_identity, others))
    beyond = []
    for match in matches:
        identity = _identity(match)
        spare[identity] -= 1
        if spare[identity] < 0:
            beyond.append(match)
            if match.lastgroup == "tag":
                spare[identity.replace("<", "</")] += 1
    return beyond


def _identity(match: Match[str]) -> str:
    """A tag's attributes may be translated, and placeholders numbered to change their order."""
    if match.lastgroup == "tag":
        return _TAG_NAME.match(match[0])[0].lower()
    return _ARGUMENT_NUMBER.sub("", match[0]).replace(" ", "")
