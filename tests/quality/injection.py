"""A seeded generator that puts one error into a clean segment."""

import random

import regex

from mtassay import check
from mtassay.quality.given_names import GENDERS

WORD = regex.compile(r"(?<![^ ])\p{L}+(?=[ ,.،]|$)")


def _word(text, rng, wanted):
    found = [match for match in WORD.finditer(text) if wanted(match)]
    return rng.choice(found) if found else None


def _replace(text, match, new):
    return (
        text[: match.start()] + new + text[match.end() :],
        match.start(),
        match.start() + len(new),
    )


def _mistype(word, rng, letters):
    at = rng.randrange(1, len(word) - 1)
    return rng.choice(
        [
            word[:at] + word[at + 1] + word[at] + word[at + 2 :],
            word[:at] + word[at + 1 :],
            word[:at] + word[at] + word[at:],
            word[:at] + rng.choice(letters) + word[at + 1 :],
        ]
    )


def _typo(text, rng, wanted):
    if match := _word(text, rng, lambda m: len(m[0]) >= 5 and wanted(m[0])):
        letters = [letter for letter in text.lower() if letter.isalpha()]
        if (typo := _mistype(match[0], rng, letters)) != match[0]:
            return _replace(text, match, typo)
    return None


def typo(text, rng):
    return _typo(text, rng, lambda word: word == word.lower())


def typo_in_any_word(text, rng):
    return _typo(text, rng, lambda word: not word.isupper())


def doubled_word(text, rng):
    match = _word(text, rng, lambda m: True)
    return match and _replace(text, match, f"{match[0]} {match[0]}")


def looping_phrase(text, rng):
    found = list(regex.finditer(r"(?<![^ ])\p{L}+ \p{L}+ \p{L}+(?= )", text))
    match = found and rng.choice(found)
    return match and _replace(text, match, " ".join([match[0]] * rng.randint(2, 5)))


def stray_mark(text, rng):
    if match := _word(text, rng, lambda m: len(m[0]) >= 4):
        at = rng.randrange(1, len(match[0]))
        return _replace(text, match, match[0][:at] + rng.choice("&#*@%$^;") + match[0][at:])
    return None


def lone_bracket_or_quote(text, rng):
    match = _word(text, rng, lambda m: True)
    return match and _replace(
        text, match, rng.choice(["({}", "{})", "[{}", '"{}', '{}"']).format(match[0])
    )


def lowered_name(text, rng):
    """The second use of a word that has a capital in mid-sentence loses it."""
    seen = set()
    for match in WORD.finditer(text):
        if match[0] in seen:
            return _replace(text, match, match[0].lower())
        if match[0].istitle() and len(match[0]) > 2 and text[: match.start()][-2:-1].isalpha():
            seen.add(match[0])
    return None


def echoed_name(text, rng):
    """A word with a capital in mid-sentence comes again in lower case."""
    match = _word(
        text, rng, lambda m: m[0].istitle() and len(m[0]) > 3 and text[: m.start()][-2:-1].isalpha()
    )
    last = list(WORD.finditer(text))[-1] if match else None
    if match and last.start() > match.end() + 1:
        new = f"{match[0].lower()} "
        return (
            text[: last.start()] + new + text[last.start() :],
            last.start(),
            last.start() + len(new),
        )
    return None


def extra_space(text, rng):
    found = list(regex.finditer(r"(?<=\p{L})(?: |[,.،](?= |$))", text))
    match = found and rng.choice(found)
    return match and _replace(text, match, f" {match[0]}")


def lost_space(text, rng):
    found = list(regex.finditer(r"(?<![^ ])(\p{L}+[,،]?) (\p{L}+)(?=[ ,.])", text, overlapped=True))
    match = found and rng.choice(found)
    return match and _replace(text, match, match[1] + match[2])


def lost_plural(text, rng):
    counts = r"(?:two|three|four|five|six|seven|eight|nine|ten)"
    match = regex.search(rf"(?<=\b{counts} )\p{{Ll}}{{3,}}[^suie]s\b", text)
    return match and _replace(text, match, match[0][:-1])


def swapped_pronoun(text, rng):
    """In a sentence that begins with a person's name, the first subject pronoun changes gender."""
    match = regex.search(r"\b(?:he|she)\b", text)
    if match and GENDERS.get(text.split()[0]) == {"he": "masculine", "she": "feminine"}[match[0]]:
        return _replace(text, match, {"he": "she", "she": "he"}[match[0]])
    return None


def changed_number(text, rng):
    match = regex.search(r"(?<![\d.,:])\d{2,}(?![.,:]?\d)", text)
    return match and _replace(
        text, match, str(int(match[0]) + rng.randint(1, 9)).zfill(len(match[0]))
    )


ERRORS = {
    "misspelling": (typo, typo_in_any_word),
    "duplication": (doubled_word, looping_phrase),
    "typographical": (stray_mark, lone_bracket_or_quote),
    "casing": (lowered_name, echoed_name),
    "whitespace": (extra_space, lost_space),
    "inconsistency": (lost_plural, swapped_pronoun),
    "number": (changed_number,),
}


def recall(inject, kind, texts, language, sources=None, seed=1):
    """For each injected error, the changed text and whether a finding of its kind touches it."""
    rng = random.Random(seed)
    changes = [inject(text, rng) for text in texts]
    changed = [change[0] if change else text for change, text in zip(changes, texts, strict=True)]
    found = check(changed, language, sources).by_segment()
    return [
        (
            change[0][change[1] : change[2]],
            any(f.kind == kind and f.start <= change[2] and f.end >= change[1] for f in findings),
        )
        for change, findings in zip(changes, found, strict=True)
        if change
    ]
