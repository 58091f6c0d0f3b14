"""Gender in English, where closed lists of words can stand in for a tagger."""

from collections.abc import Iterable, Iterator

import regex

from mtassay.quality.checks.plurals import DETERMINERS, LINKS
from mtassay.quality.context import CheckContext, Fault
from mtassay.quality.conventions import pronouns, words
from mtassay.quality.given_names import GENDERS
from mtassay.quality.lines import without_clitic
from mtassay.quality.span import Span
from mtassay.text.words import CHECKED_WORD

_TITLES = {"Mr": "masculine", "Mrs": "feminine", "Ms": "feminine", "Sir": "masculine"}
_PRONOUNS: dict[str, dict[str, str]] = {
    "masculine": {"he": "she", "his": "her", "himself": "herself", "him": "her"},
    "feminine": {"she": "he", "her": "his", "herself": "himself", "hers": "his"},
}
_PERSONS = {
    "masculine": words(
        "man boy father dad son brother husband uncle nephew grandfather grandson boyfriend king "
        "prince lord pope gentleman guy chairman spokesman policeman businessman god"
    ),
    "feminine": words(
        "woman girl mother mum mom daughter sister wife aunt niece grandmother granddaughter "
        "girlfriend queen princess lady actress spokeswoman widow bride"
    ),
}
_ANY_PERSON = words(
    "child baby friend boss doctor teacher partner colleague neighbour neighbor cousin parent "
    "president minister judge lawyer officer driver manager leader owner student patient victim "
    "suspect person someone somebody anyone who whom coach player author customer client dog cat"
)
_NOT_PERSONS = words(
    "i monday tuesday wednesday thursday friday saturday sunday january february march april may "
    "june july august september october november december"
)
_PLACE_PREPOSITIONS = words("in at from near across to")
_NOT_PEOPLE_AFTER = words("santa san st saint hurricane storm lake mount fort port")

_PRONOUN = regex.compile(r"\b(?:[Ss]?[Hh]e|[Hh]is|[Hh]er|hers|himself|herself)\b")
_NEXT_WORD = regex.compile(r" (\p{Ll}+)")
_QUOTE = regex.compile('["“”]')


def gender(delivery: CheckContext) -> Iterator[Fault]:
    """A pronoun that disagrees with the only person whom it can stand for."""
    if delivery.language != "en":
        return
    lines = delivery.lines
    named = {place.row for place in lines.find_words(_names(lines.words))}
    referring = {place.row for place in lines.find_words(filter(_PRONOUN.match, lines.words))}
    for row in sorted(named & referring):
        line = lines.prose[row]
        found = [
            Span(row, match.start(), match.end(), line) for match in CHECKED_WORD.finditer(line)
        ]
        if fault := _clash(found, delivery):
            yield fault


def _names(found: Iterable[str]) -> list[str]:
    return [word for word in found if without_clitic(word) in GENDERS or word in _TITLES]


def _clash(found: list[Span], delivery: CheckContext) -> Fault | None:
    """The first pronoun after a name, if nobody of its gender has been mentioned."""
    name: Span | None = None
    mentioned: set[str] = set()
    # Whether the name's sentence, or what follows it, has someone of unknown gender.
    stranger = False
    previous, name_end = "", -2
    for place in found:
        text = without_clitic(place.text)
        word = text.lower()
        if _QUOTE.search(place.before[-3:]):
            name = None
        if name is None and place.before.rstrip(' "“”')[-1:] in ".!?":
            stranger = False
        if gender := next((gender for gender in _PRONOUNS if word in _PRONOUNS[gender]), None):
            if name and not stranger and gender not in mentioned and _refers_back(place, word):
                return _wrong_pronoun(name, place, gender, delivery)
            mentioned.add(gender)
            name = None
        elif text.istitle() and place.start - name_end <= (2 if previous.title() in _TITLES else 1):
            name_end = place.end
        elif (
            gender := GENDERS.get(text) or _TITLES.get(text)
        ) and previous not in _NOT_PEOPLE_AFTER:
            mentioned.add(gender)
            name, name_end = place, place.end
        elif word in _ANY_PERSON or _is_unknown_name(place, word, previous, delivery):
            stranger = True
        else:
            mentioned.update(gender for gender in _PERSONS if word in _PERSONS[gender])
        previous = word
    return None


def _is_unknown_name(place: Span, word: str, previous: str, delivery: CheckContext) -> bool:
    if not place.text[0].isupper() or word in _NOT_PERSONS or previous in _PLACE_PREPOSITIONS:
        return False
    return not (place.starts_sentence and delivery.speller.knows(word))


def _refers_back(place: Span, word: str) -> bool:
    """An object stands for someone else: "Maria saw him", "John met her at noon"."""
    if word != "her":
        return word != "him"
    following = _NEXT_WORD.match(place.after)
    return following is not None and following[1] not in LINKS | DETERMINERS


def _wrong_pronoun(name: Span, place: Span, gender: str, delivery: CheckContext) -> Fault | None:
    if pronouns(delivery.source_language, gender) & delivery.folded_source_words(place.row):
        return None
    pronoun = without_clitic(place.text)
    fix = _PRONOUNS[gender][pronoun.lower()]
    return Fault(
        place.moved(end=len(pronoun) - len(place.text)),
        f"'{pronoun}' does not agree with '{name.text}'",
        fix.capitalize() if pronoun.istitle() else fix,
    )
