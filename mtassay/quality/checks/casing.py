"""Checking letter case: missing, stray and inconsistent capitals."""

import numpy as np
import regex

from mtassay.core.arrays import Flags, Integers
from mtassay.quality.checks.spelling import unknown_spans
from mtassay.quality.context import CheckContext, Findings, RawFinding
from mtassay.quality.conventions import word_set
from mtassay.quality.given_names import GENDERS
from mtassay.quality.lines import Lines, is_in
from mtassay.quality.span import Span
from mtassay.quality.spelling.frequency_list import COMMON, FUNCTION_WORD

SHORTEST_NAME = 3
# The frequency of articles and the commonest prepositions.
_ARTICLE = 6.3
_NAMES_AND_WORDS = word_set(
    "Mark Frank Jack Bob Nick Mike Carol Victor Roger Tom Ben Dan Sally Rosa Vera"
)
_CAPITAL_BEFORE = regex.compile(r"(?r)(?:\p{Lu}[\p{L}.'’-]*|\d)(?: \p{Ll}{1,3}){0,2} \Z")
_CAPITAL_AFTER = regex.compile(r"(?: \p{Ll}{1,3}){0,2} [\p{Lu}\d]")
_MIXED = regex.compile(
    r"(?<![\w'’-])(?:\p{Lu}{2}(?!s\b)\p{Ll}++|\p{Lu}?\p{Ll}++\p{Lu}\p{L}*+)(?!\w)"
)
_PART_OF_MORE = regex.compile(r"^[-./)]|-$")
_FIRST_WORD = regex.compile(r"(\p{Ll}+)[ ,]")
_FULL_SENTENCE = regex.compile(r"(?r)(?<!\.)[.!?][\"“”»]?\Z")


def varying_case(context: CheckContext) -> Findings:
    """A name that the same segment also writes in lower case."""
    lines, zipf = context.lines, context.speller.zipf
    namelike = (
        chunk.istitle() and len(chunk) >= SHORTEST_NAME and zipf(chunk) <= FUNCTION_WORD
        for chunk in lines.bare_chunks
    )
    capitals = np.flatnonzero(np.fromiter(namelike, bool)[lines.ids])
    lower = np.fromiter(map(str.islower, lines.bare_chunks), bool)[lines.ids]
    capitals, lowers = _in_both_cases(lines, capitals, lower)
    names: dict[tuple[int, str], Span] = {}
    for position in capitals.tolist():
        name = lines.word_at(position)
        if not name.starts_sentence or _is_only_a_name(name, context):
            names.setdefault((name.row, name.text.lower()), name)
    for span in map(lines.word_at, lowers.tolist()):
        if (other := names.get((span.row, span.text))) and _is_same_name(other, span, context):
            yield RawFinding(span, f"'{span.text}' is written '{other.text}' elsewhere", other.text)


def _in_both_cases(lines: Lines, capitals: Integers, lower: Flags) -> tuple[Integers, Integers]:
    """Return the positions of the words that a row has both with a capital and without."""
    was_titled = np.zeros(len(lines.chunks) + 1, bool)
    was_titled[lines.folded_ids[capitals]] = True
    lowers = np.flatnonzero(lower & was_titled[lines.folded_ids])
    titled, lowered = (
        lines.rows[each].astype(np.int64) * len(was_titled) + lines.folded_ids[each]
        for each in (capitals, lowers)
    )
    return capitals[is_in(titled, lowered)], lowers[is_in(lowered, titled)]


def _is_only_a_name(span: Span, context: CheckContext) -> bool:
    speller, word = context.speller, span.text
    if word in GENDERS:
        return word not in _NAMES_AND_WORDS
    if not speller.dictionaries or speller.knows(word.lower()):
        return False
    capital_is_meant = not span.starts_sentence or speller.knows(word)
    return capital_is_meant or context.source_has_word(span.row, word)


def _is_same_name(name: Span, lowered: Span, context: CheckContext) -> bool:
    if all(context.source_has_word(name.row, each.text) for each in (name, lowered)):
        return False
    if _is_only_a_name(name, context):
        return True
    if context.analyse_source(name.row, _has_varying_case):
        return False
    # In "the Bank of Italy is a small bank", an ordinary word is part of a longer name.
    if _in_longer_name(lowered) or not _in_longer_name(name):
        return True
    after_article = any(context.speller.zipf(w) > _ARTICLE for w in lowered.before.split()[-1:])
    return not after_article


def _in_longer_name(span: Span) -> bool:
    return bool(_CAPITAL_BEFORE.match(span.before) or _CAPITAL_AFTER.match(span.after))


def _has_varying_case(source: str) -> bool:
    found = regex.findall(r"\p{L}{4,}", source)
    return not {word.lower() for word in found[1:] if word.istitle()}.isdisjoint(found)


def missing_capitals(context: CheckContext) -> Findings:
    """A word that the dictionary, or the source, has only with a capital."""
    speller = context.require_dictionary()
    for span in unknown_spans(context):
        word, name = span.text, span.text.capitalize()
        if not word.islower() or len(word) < SHORTEST_NAME or _PART_OF_MORE.search(span.adjacent):
            continue
        # A dictionary may accept any compound with a capital, but few of them are nouns.
        plausible = (
            speller.zipf(word) or not context.conventions.compounds or speller.is_compound(name)
        )
        if (plausible and speller.knows(name)) or context.source_has_word(span.row, name):
            yield RawFinding(span, f"'{word}' needs a capital", name)


def stray_capitals(context: CheckContext) -> Findings:
    """A capital inside an ordinary word: `THe`, `hoUse`."""
    speller = context.speller
    for span in context.lines.find(_MIXED, within=lambda chunk: chunk[1:] != chunk[1:].lower()):
        word = span.text
        fix = word.capitalize() if word[0].isupper() else word.lower()
        # Short ones are mostly abbreviations: "MPs", "kW".
        least = COMMON if len(word) > SHORTEST_NAME + 1 else FUNCTION_WORD
        ordinary = speller.zipf(word) >= least and speller.knows(word.lower())
        if ordinary and not context.source_has_word(span.row, word):
            yield RawFinding(span, f"'{word}' has a stray capital", fix)


def first_capital(context: CheckContext) -> Findings:
    """A whole sentence that starts in lower case, unlike its source."""
    pairs = zip(context.lines.prose, context.require_source().texts, strict=True)
    for row, (line, source) in enumerate(pairs):
        if line[:1] == line[:1].title() or not source[:1].isupper():
            continue
        first = _FIRST_WORD.match(line)
        if first and _FULL_SENTENCE.match(line) and _FULL_SENTENCE.match(source):
            span = Span(row, 0, first.end(1), line)
            yield RawFinding(span, "the sentence starts in lower case", span.text.capitalize())
