"""Checking that the user's glossary is followed: its translations used, its words spelt right."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from mtassay.quality.checks.names import NameIndex
from mtassay.quality.context import CheckContext, Findings, RawFinding
from mtassay.quality.glossary import Term
from mtassay.quality.spelling.letters import LONGEST_WORD
from mtassay.text.words import CHECKED_WORD, UNSPACED_WORD

# Inflection changes up to this many last letters of a word, and leaves at least this many.
_ENDING, _STEM = 2, 3


def glossary_spellings(context: CheckContext) -> Findings:
    """A word that is nearly, but not quite, a word of the glossary."""
    if not context.glossary:
        return
    written = {word for term in context.glossary for word in CHECKED_WORD.findall(term.target)}
    index = NameIndex(written)
    typos = {
        word: near[0]
        for word in context.lines.words
        if word not in written
        and len(word) <= LONGEST_WORD
        and (near := index.near(word))
        and _is_typo(word, near[0], context)
    }
    for span in context.lines.find_words(typos):
        meant = typos[span.text]
        yield RawFinding(span, f"the glossary spells '{span.text}' as '{meant}'", meant)


def _is_typo(word: str, meant: str, context: CheckContext) -> bool:
    speller = context.speller
    if word.lower() == meant.lower():
        # Only a brand with a capital inside has a case of its own.
        return not meant[1:].islower() and not word.isupper() and not speller.knows(word.lower())
    if speller.knows(word) or (not speller.dictionaries and speller.zipf(word)):
        return False
    stem = meant if context.language == "en" else meant.rstrip("aeiouy")
    return not word.startswith(stem) or word == meant + meant[-1]


def glossary_terms(context: CheckContext) -> Findings:
    """A term of the source that has none of its agreed translations."""
    targets: dict[tuple[str, ...], list[Term]] = defaultdict(list)
    for term in context.glossary:
        if key := tuple(CHECKED_WORD.findall(term.source.lower())):
            targets[key].append(term)
    if not targets:
        return
    # A misspelt term has its finding already.
    misspelt: dict[int, str] = defaultdict(str)
    for finding in glossary_spellings(context):
        misspelt[finding.row] += f" {finding.fix}"
    for row, terms in _terms_in(context.require_source().texts, targets):
        text = (context.lines.texts[row] + misspelt[row]).lower()
        if not any(_is_used(term.target, text) for term in terms):
            wanted = "' or '".join(term.target for term in terms)
            yield RawFinding(row, f"the glossary translates '{terms[0].source}' as '{wanted}'")


def _terms_in(
    sources: Sequence[str], targets: dict[tuple[str, ...], list[Term]]
) -> Iterator[tuple[int, list[Term]]]:
    """Yield each term of each source once, with its row; of two that overlap, the longer."""
    firsts, longest = {key[0] for key in targets}, max(map(len, targets))
    unspaced = [key for key in targets if UNSPACED_WORD.match(key[0])]
    for row, source in enumerate(sources):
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
        yield from ((row, terms) for terms in found.values())


def _bases(word: str) -> list[str]:
    return [word, word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("'s")]


def _is_used(target: str, text: str) -> bool:
    """Whether the text has the term, in any inflected form or within a compound."""
    words = CHECKED_WORD.findall(target.lower()) or [target.lower()]
    return all(word[: max(_STEM, len(word) - _ENDING)] in text for word in words)
