"""Checking singular and plural after a count in English ("three item").

Word frequencies take the place of a tagger.
"""

from collections.abc import Callable

import regex

from mtassay.quality.context import CheckContext, Findings, RawFinding
from mtassay.quality.conventions import word_set
from mtassay.quality.span import Span
from mtassay.quality.spelling.frequency_list import COMMON

type Zipf = Callable[[str], float]

# Words that end a noun phrase.
PHRASE_ENDS = word_set(
    "of in on at to for from by with about after before since during over under into through "
    "between against without within across and or but that which who when while where because if "
    "as than is are was were has have had will would can could may might must should did do ago "
    "later earlier each per yesterday today tomorrow here there now last this away off up down out "
    "once again also then so until except including such like among around behind along both all "
    "he she they we you i not only just still now apart old ahead adrift clear more less"
)
DETERMINERS = word_set("the a an these those his her its their our my your some any no every it")
_PAST = word_set(
    "became began broke brought came fell felt found gave got grew held kept knew led left lost "
    "made met paid ran rose said sat saw sent spent stood struck taken told took went won wrote"
)
_MANY = word_set(
    "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety several "
    "many these those few numerous various"
)
_ONE = word_set("a an one every")
_COUNT_WORDS = _MANY | _ONE
# After these, a number names a thing or belongs to a compound.
_LABELS = word_set(
    "a an one each per number no. page chapter section step line level version part figure "
    "table article item room phase stage round day week size type grade age aged rule top"
)
_IRREGULAR = {
    "man": "men", "woman": "women", "child": "children", "person": "people", "foot": "feet",
    "tooth": "teeth", "mouse": "mice", "life": "lives", "wife": "wives", "knife": "knives",
}  # fmt: skip
_NOT_COUNTED = word_set(
    "percent people police staff fish sheep deer aircraft series species hundred thousand million "
    "billion trillion dozen other more half first last next total sometime left right hit "
    "set cut put won lost dead back past short long high low deep wide north south east west male "
    "female well live stone head euro yen rand square say think know need want like make take get "
    "come go see look mean feel seem plus minus even new good present overall open min sec "
    "believe agree fear hope argue means news ways "
    "headquarter crossroad barrack whereabout politic economic physic work"
)
_MEASURES = word_set(
    "second minute hour day week month year mile metre meter foot inch pound ton point game"
)
_SCALES = word_set("hundred thousand million billion")
_COUNT = regex.compile(r"(?<![^ (])[1-9]\d{0,2}(?:,\d{3})*(?![^ ])")
_TOKEN = regex.compile(r"\w+")
_FOLLOWING = regex.compile(r"(?: \p{Ll}+(?![\w'’-])){1,4}")
_PRECEDING = regex.compile(r"(?r)(?<!\S)(\S*) \Z")
_PRONOUN_ONE = regex.compile(
    r"(?i)\b(?:no|each|every|this|that|which|the|other|only|\w+(?:st|er)) \Z"
)
_AGE = regex.compile(r"\b(?:am|is|are|was|were) [\w-]+ \Z")
_PRICE = regex.compile(r"\p{Sc}[\d.,]* ?[-–]? ?\Z")
_PHRASE_END = regex.compile(r"\Z|[.;:!?)\"”]| [(\"“]|,(?! \p{Ll}+ (?:and|or) )")
# In Zipf units: a noun that can be counted has a plural at most this much rarer than itself, and
# a verb has a form in -ed or -ing at least this much commoner than that in -s.
_PLURAL_GAP = 1.1
_VERB_GAP = 0.4


def noun_number(context: CheckContext) -> Findings:
    """A singular after a count of several, or a plural after "one"."""
    if context.language != "en":
        return
    lines, zipf = context.lines, context.speller.zipf
    counts = [word for word in lines.words if word.lower() in _COUNT_WORDS]
    for count in (*lines.find_words(counts), *lines.find(_COUNT)):
        single = count.text == "1" or count.text.lower() in _ONE
        noun = _plural_after(count, zipf) if single else _singular_after(count, zipf)
        if noun and not _is_label(count):
            span, fix = noun
            if not {count.text, span.text} <= context.source_tokens(count.row, _TOKEN.findall):
                yield RawFinding(span, f"'{span.text}' does not agree with '{count.text}'", fix)


def _singular_after(count: Span, zipf: Zipf) -> tuple[Span, str] | None:
    following = _FOLLOWING.match(count.after)
    end = count.end
    for word in following[0].split() if following else ():
        end += 1 + len(word)
        if word in PHRASE_ENDS or word in DETERMINERS or _singular(word, zipf):
            break
        if plural := _plural(word, zipf):
            span = Span(count.row, end - len(word), end, count.line)
            return (span, plural) if _ends_phrase(span, zipf) else None
        # What may come between: "two million new item", but not "60 percent chance".
        if word not in _SCALES and not _is_adjective(word, zipf):
            break
    return None


def _plural_after(count: Span, zipf: Zipf) -> tuple[Span, str] | None:
    word = count.after[1:].partition(" ")[0].rstrip(".,;:!?")
    if not word.endswith("s") or not count.after.startswith(" ") or word in _NOT_COUNTED:
        return None
    singular = _singular(word, zipf) if word.islower() else ""
    span = Span(count.row, count.end + 1, count.end + 1 + len(word), count.line)
    # "no one cares", "Plan A results".
    verb_follows = count.text.lower() == "one" and _PRONOUN_ONE.search(count.before)
    if not singular or verb_follows or (count.text == "A" and not count.starts_sentence):
        return None
    return (span, singular) if _plural(singular, zipf) and _ends_phrase(span, zipf) else None


def _ends_phrase(noun: Span, zipf: Zipf) -> bool:
    """Whether no other noun follows, as in "a three item list"."""
    following = _FOLLOWING.match(noun.after)
    if not following:
        return _PHRASE_END.match(noun.after) is not None
    word, *rest = following[0].split()
    if word == "old" and _AGE.search(noun.before):
        return True
    # "a ten year old", "two bedroom and three bedroom flats".
    if word == "old" or (word in ("and", "or") and not _MANY.isdisjoint(rest[:1])):
        return False
    if word in PHRASE_ENDS or word in DETERMINERS or word in _PAST or word.endswith(("ed", "ly")):
        return True
    comparative = word.endswith("er") and zipf(f"{word[:-2]}est") >= COMMON
    verb = not _plural(word, zipf) if word.endswith("ing") else _is_verb(word, zipf)
    if word.endswith("ing") and rest and rest[0] not in PHRASE_ENDS | DETERMINERS:
        return False
    return comparative or (verb and (noun.text not in _MEASURES or word.endswith("ing")))


def _singular(word: str, zipf: Zipf) -> str:
    """Return the singular of what looks like a plural, or else an empty string."""
    forms = [word[:-1], word[:-2], f"{word[:-3]}y"] if word.endswith("s") else []
    forms += [one for one, many in _IRREGULAR.items() if many == word]
    return next((form for form in forms if _pluralise(form) == word and zipf(form) > COMMON), "")


def _pluralise(noun: str) -> str:
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return f"{noun[:-1]}ies"
    return _IRREGULAR.get(noun) or noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")


def _plural(word: str, zipf: Zipf) -> str:
    """Return the plural of a countable noun, or else an empty string."""
    plural = _pluralise(word)
    counted = zipf(plural) >= max(zipf(word) - _PLURAL_GAP, COMMON - 1) and len(word) > 2
    return plural if counted and word not in _NOT_COUNTED and not _is_verb(word, zipf) else ""


def _is_adjective(word: str, zipf: Zipf) -> bool:
    derived = (f"{word}ly", f"{word}est", f"{word}st", f"{word}{word[-1]}est")
    return word in ("other", "more") or max(map(zipf, derived)) >= COMMON - 1


def _is_verb(word: str, zipf: Zipf) -> bool:
    stem = word.removesuffix("e")
    return max(zipf(f"{stem}ed"), zipf(f"{stem}ing")) > zipf(_pluralise(word)) + _VERB_GAP


def _is_label(count: Span) -> bool:
    """Whether a number does not count the next word: "Chapter 3 deal", "a ten minute walk"."""
    if _PRICE.search(count.before):
        return True
    if count.before.endswith(("-", "–")):
        return not count.before[:-1].lower().endswith("ty")
    preceding = _PRECEDING.match(count.before)
    if not preceding or count.text.lower() in ("few", "a", "an", "these", "those", "several"):
        return False
    word = count.shift(-len(preceding[0]), -1 - len(count.text))
    capital = word.text.isalpha() and not word.text.islower() and not word.starts_sentence
    return word.text.lower() in _LABELS or (capital and not count.text.isalpha())
