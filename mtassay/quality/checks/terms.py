"""Terms and names that do not follow the glossary."""

from collections import defaultdict
from collections.abc import Iterator

from mtassay.quality.checks.names import Spellings
from mtassay.quality.context import CheckContext, Fault
from mtassay.quality.glossary import Term
from mtassay.quality.spelling.letters import LONGEST_WORD
from mtassay.text.words import CHECKED_WORD, UNSPACED_WORD

# Inflection changes up to this many last letters of a word, and leaves at least this many.
_ENDING, _STEM = 2, 3


def glossary_spellings(delivery: CheckContext) -> Iterator[Fault]:
    """A word that is nearly, but not quite, a word of the glossary."""
    if not delivery.glossary:
        return
    written = {word for term in delivery.glossary for word in CHECKED_WORD.findall(term.target)}
    spellings = Spellings(written)
    slips = {
        word: near[0]
        for word in delivery.lines.words
        if word not in written
        and len(word) <= LONGEST_WORD
        and (near := spellings.near(word))
        and _is_slip(word, near[0], delivery)
    }
    for place in delivery.lines.find_words(slips):
        meant = slips[place.text]
        yield Fault(place, f"the glossary spells '{place.text}' as '{meant}'", meant)


def _is_slip(word: str, meant: str, delivery: CheckContext) -> bool:
    speller = delivery.speller
    if word.lower() == meant.lower():
        # Only a brand with a capital inside has a case of its own.
        return not meant[1:].islower() and not word.isupper() and not speller.knows(word.lower())
    if speller.knows(word) or (not speller.dictionaries and speller.usage(word)):
        return False
    stem = meant if delivery.language == "en" else meant.rstrip("aeiouy")
    return not word.startswith(stem) or word == meant + meant[-1]


def glossary_terms(delivery: CheckContext) -> Iterator[Fault]:
    """A term of the source that has none of its agreed translations."""
    targets: dict[tuple[str, ...], list[Term]] = defaultdict(list)
    for term in delivery.glossary:
        if key := tuple(CHECKED_WORD.findall(term.source.lower())):
            targets[key].append(term)
    if not targets:
        return
    # A misspelt term has its finding already.
    misspelt: dict[int, str] = defaultdict(str)
    for fault in glossary_spellings(delivery):
        misspelt[fault.row] += f" {fault.fix}"
    for row, source in enumerate(delivery.need_source().texts):
        for terms in _terms_in(source, targets, delivery):
            text = (delivery.lines.texts[row] + misspelt[row]).lower()
            if not any(_is_used(term.target, text) for term in terms):
                wanted = "' or '".join(term.target for term in terms)
                yield Fault(row, f"the glossary translates '{terms[0].source}' as '{wanted}'")


def _terms_in(
    source: str, targets: dict[tuple[str, ...], list[Term]], delivery: CheckContext
) -> list[list[Term]]:
    """Each term once, and of two that overlap only the longer."""
    firsts, longest, unspaced = delivery.shared(_shapes)
    words = CHECKED_WORD.findall(source.lower())
    found = {key: targets[key] for key in unspaced if key[0] in source}
    done = 0
    for start, word in enumerate(words):
        if start < done or firsts.isdisjoint(_bases(word)):
            continue
        for end in range(min(start + longest, len(words)), start, -1):
            keys = [(*words[start : end - 1], last) for last in _bases(words[end - 1])]
            if key := next((key for key in keys if key in targets), None):
                found[key], done = targets[key], end
                break
    return list(found.values())


def _shapes(delivery: CheckContext) -> tuple[set[str], int, list[tuple[str, ...]]]:
    """The terms' first words, the most words in one, and those in scripts with no spaces."""
    keys = [
        key
        for term in delivery.glossary
        if (key := tuple(CHECKED_WORD.findall(term.source.lower())))
    ]
    unspaced = [key for key in keys if UNSPACED_WORD.match(key[0])]
    return {key[0] for key in keys}, max(map(len, keys)), unspaced


def _bases(word: str) -> list[str]:
    return [word, word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("'s")]


def _is_used(target: str, text: str) -> bool:
    """In any inflected form, or within a compound."""
    words = CHECKED_WORD.findall(target.lower()) or [target.lower()]
    return all(word[: max(_STEM, len(word) - _ENDING)] in text for word in words)
