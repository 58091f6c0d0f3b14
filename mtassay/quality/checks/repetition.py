"""Words and phrases that are written twice, or that loop."""

from collections.abc import Iterator

import numpy as np
import regex

from mtassay.quality.context import CheckContext, Fault
from mtassay.quality.conventions import words
from mtassay.quality.lines import Lines
from mtassay.quality.span import Span
from mtassay.text.code_points import code_points
from mtassay.text.words import REPEATED_WORD

LONGEST_PHRASE = 40
# From this many times in a row, no grammar or emphasis explains a repetition.
LOOP = 4
_DOUBLED_NAMES = words(
    "bora walla pago baden duran sing wagga yo cha ha bye blah bla tsk knock tut hear there ho"
)
_CLAUSE_START = regex.compile(r"(?r)(?:^|[,;:(–—-] ?|\b(?:und|oder) )(?:\p{Ll}{2,9} )?\Z")
_BREAK = regex.compile(r"[^\w\s'’-]")
# Where no spaces part the words. Doubled syllables are regular there, so a loop takes more.
_LOOP = regex.compile(rf"(\p{{L}}\D{{1,{LONGEST_PHRASE}}}?)\1{{2,}}+|(\p{{L}})\2{{{LOOP},}}+")


def repetitions(delivery: CheckContext) -> Iterator[Fault]:
    lines = delivery.lines
    if not delivery.conventions.spaced:
        yield from _unspaced_loops(delivery)
    for first, size, times in _runs(lines):
        start, end = lines.word_at(first), lines.word_at(first + size * times - 1)
        place = Span(start.row, start.start, end.end, start.line)
        once = start.line[start.start : lines.word_at(first + size - 1).end]
        meant = (
            _is_meant_phrase(place, once, size)
            if size > 1
            else _is_meant_word(place, once, delivery)
        )
        if meant and times < LOOP:
            continue
        # A translation may repeat somewhat more than its source does.
        if delivery.of_source(place.row, _most_repeated)[size > 1] * 2 > times:
            continue
        yield Fault(place, _message(once, times), once)


def _message(once: str, times: int) -> str:
    return f"'{once}' is written {'twice' if times == 2 else f'{times} times'} in a row"


def _runs(lines: Lines) -> Iterator[tuple[int, int, int]]:
    """The first position, the words and the number of copies of each repeated phrase."""
    folded, rows = lines.folded, lines.rows
    taken = np.zeros(len(folded), bool)
    for size in range(1, min(LONGEST_PHRASE + 1, len(folded))):
        same = folded[size:] == folded[:-size]
        if size > 1:
            # One word alone often comes again by chance.
            pairs = same[1:] & same[:-1]
            same = np.append(pairs, False) | np.append(False, pairs)
        echoes = np.flatnonzero(same)
        echoes = echoes[(rows[echoes] == rows[echoes + size]) & ~taken[echoes]]
        edges = np.flatnonzero(np.diff(echoes, prepend=-2, append=-2) != 1)
        firsts, lengths = echoes[edges[:-1]], np.diff(edges)
        whole = lengths >= size
        for first, length in zip(firsts[whole].tolist(), lengths[whole].tolist(), strict=True):
            # Numbers and marks all look alike here, so a phrase may hold but not end in one.
            while length >= size and not folded[first]:
                first, length = first + 1, length - 1
            times = length // size + 1
            if times > 1 and _same_marks(lines, first, size):
                taken[first : first + size * times] = True
                yield first, size, times


def _same_marks(lines: Lines, first: int, size: int) -> bool:
    unworded = first + np.flatnonzero(lines.folded[first : first + size] == 0)
    return bool((lines.ids[unworded] == lines.ids[unworded + size]).all())


def _is_meant_phrase(place: Span, once: str, size: int) -> bool:
    words = once.lower().split()
    # "more and more and more"
    chained = size == 2 and (words[0] == "and" or place.after.lower().startswith(f" {words[0]} "))
    # "Thank you, thank you."
    return chained or (size < LOOP and _BREAK.search(place.text) is not None)


def _is_meant_word(place: Span, once: str, delivery: CheckContext) -> bool:
    conventions, word, again = delivery.conventions, once.lower(), place.text[-len(once) :]
    if conventions.reduplicates or word in conventions.doubles or word in _DOUBLED_NAMES:
        return True
    if _BREAK.search(place.text[len(once) : -len(once)]):
        return True
    if word in conventions.clause_doubles:
        return _CLAUSE_START.match(place.before) is not None and once.islower()
    # "das Essen essen", "in the The Hague".
    return again != once and not (again.islower() and place.starts_sentence)


def _most_repeated(source: str) -> dict[bool, int]:
    """The most copies in a row of a word (False), and of a phrase (True)."""
    found = REPEATED_WORD.findall(source.lower())
    most = {False: 0, True: 0}
    for size in range(1, min(LONGEST_PHRASE, len(found) // 2) + 1):
        run = 0
        for word, later in zip(found, found[size:], strict=False):
            run = run + 1 if word == later else 0
            if run >= size:
                most[size > 1] = max(most[size > 1], run // size + 1)
    return most


def _looping_rows(texts: list[str]) -> list[int]:
    """Those in which a character comes three times at equal distances, as in any loop."""
    codes, starts = code_points("".join(texts)), []
    for step in range(2, LONGEST_PHRASE + 2):
        same = codes[step:] == codes[:-step]
        starts.append(np.flatnonzero(same[step:] & same[:-step]))
    ends = np.cumsum([len(text) for text in texts])
    return sorted(set(ends.searchsorted(np.concatenate(starts), side="right").tolist()))


def _unspaced_loops(delivery: CheckContext) -> Iterator[Fault]:
    for row in _looping_rows(delivery.lines.prose):
        line = delivery.lines.prose[row]
        for match in _LOOP.finditer(line):
            once = match[1] or match[2]
            times = len(match[0]) // len(once)
            if max(delivery.of_source(row, _most_repeated).values()) * 2 <= times:
                yield Fault(
                    Span(row, match.start(), match.end(), line), _message(once, times), once
                )
