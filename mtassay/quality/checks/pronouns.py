"""Checking the gender of pronouns in English ("Maria said he").

Lists of names and nouns take the place of a tagger.
"""

import regex

from mtassay.quality.checks.plurals import DETERMINERS, PHRASE_ENDS
from mtassay.quality.context import CheckContext, Findings, RawFinding
from mtassay.quality.conventions import pronouns, word_set
from mtassay.quality.given_names import GENDERS
from mtassay.quality.span import Span
from mtassay.quality.spelling.letters import without_clitic
from mtassay.text.words import CHECKED_WORD

_TITLES = {"Mr": "masculine", "Mrs": "feminine", "Ms": "feminine", "Sir": "masculine"}
_NAME_GENDERS = _TITLES | GENDERS
_PRONOUNS = {
    "masculine": {"he": "she", "his": "her", "himself": "herself", "him": "her"},
    "feminine": {"she": "he", "her": "his", "herself": "himself", "hers": "his"},
}
_PERSONS = {
    "masculine": word_set(
        "man boy father dad son brother husband uncle nephew grandfather grandson boyfriend king "
        "prince lord pope gentleman guy chairman spokesman policeman businessman god"
    ),
    "feminine": word_set(
        "woman girl mother mum mom daughter sister wife aunt niece grandmother granddaughter "
        "girlfriend queen princess lady actress spokeswoman widow bride"
    ),
}
_ANY_PERSON = word_set(
    "child baby friend boss doctor teacher partner colleague neighbour neighbor cousin parent "
    "president minister judge lawyer officer driver manager leader owner student patient victim "
    "suspect person someone somebody anyone who whom coach player author customer client dog cat"
)
_NOT_PERSONS = word_set(
    "i monday tuesday wednesday thursday friday saturday sunday january february march april may "
    "june july august september october november december"
)
_PLACE_PREPOSITIONS = word_set("in at from near across to")
_NOT_PEOPLE_AFTER = word_set("santa san st saint hurricane storm lake mount fort port")

_PRONOUN = regex.compile(r"\b(?:[Ss]?[Hh]e|[Hh]is|[Hh]er|hers|himself|herself)\b")
_NEXT_WORD = regex.compile(r" (\p{Ll}+)")
_QUOTE = regex.compile('["“”]')


def pronoun_gender(context: CheckContext) -> Findings:
    """A pronoun that disagrees with the only person whom it can refer to."""
    if context.language != "en":
        return
    lines = context.lines
    names = (word for word in lines.words if without_clitic(word) in GENDERS or word in _TITLES)
    named = {span.row for span in lines.find_words(names)}
    referring = {span.row for span in lines.find_words(filter(_PRONOUN.match, lines.words))}
    for row in sorted(named & referring):
        line = lines.prose[row]
        found = [Span(row, m.start(), m.end(), line) for m in CHECKED_WORD.finditer(line)]
        if finding := _first_clash(found, context):
            yield finding


def _first_clash(found: list[Span], context: CheckContext) -> RawFinding | None:
    """Report the first pronoun after a name, if nobody of its gender has been mentioned."""
    name: Span | None = None
    mentioned: set[str] = set()
    # Whether the name's sentence, or what follows it, has someone of unknown gender.
    unknown_person = False
    previous, name_end = "", -2
    for span in found:
        text = without_clitic(span.text)
        word = text.lower()
        if _QUOTE.search(span.before[-3:]):
            name = None
        if name is None and span.before.rstrip(' "“”')[-1:] in ".!?":
            unknown_person = False
        if gender := next((gender for gender in _PRONOUNS if word in _PRONOUNS[gender]), None):
            if name and not unknown_person and gender not in mentioned and _refers_back(span, word):
                return _wrong_pronoun(name, span, gender, context)
            mentioned.add(gender)
            name = None
        elif text.istitle() and span.start - name_end <= (2 if previous.title() in _TITLES else 1):
            name_end = span.end
        elif (gender := _NAME_GENDERS.get(text)) and previous not in _NOT_PEOPLE_AFTER:
            mentioned.add(gender)
            name, name_end = span, span.end
        elif word in _ANY_PERSON or _is_unknown_name(span, word, previous, context):
            unknown_person = True
        else:
            mentioned.update(gender for gender in _PERSONS if word in _PERSONS[gender])
        previous = word
    return None


def _is_unknown_name(span: Span, word: str, previous: str, context: CheckContext) -> bool:
    if not span.text[0].isupper() or word in _NOT_PERSONS or previous in _PLACE_PREPOSITIONS:
        return False
    return not (span.starts_sentence and context.speller.knows(word))


def _refers_back(span: Span, word: str) -> bool:
    """An object pronoun refers to someone else: "Maria saw him", "John met her at noon"."""
    if word != "her":
        return word != "him"
    following = _NEXT_WORD.match(span.after)
    return following is not None and following[1] not in PHRASE_ENDS | DETERMINERS


def _wrong_pronoun(name: Span, span: Span, gender: str, context: CheckContext) -> RawFinding | None:
    if pronouns(context.source_language, gender) & context.folded_source_words(span.row):
        return None
    pronoun = without_clitic(span.text)
    fix = _PRONOUNS[gender][pronoun.lower()]
    return RawFinding(
        span.shift(end=len(pronoun) - len(span.text)),
        f"'{pronoun}' does not agree with '{name.text}'",
        fix.capitalize() if pronoun.istitle() else fix,
    )
