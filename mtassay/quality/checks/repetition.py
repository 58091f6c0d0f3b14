"""Checking for words and phrases that are repeated in a row, as when an engine loops."""

from collections.abc import Iterator

import numpy as np
import regex

from mtassay.quality.context import CheckContext, Findings, RawFinding
from mtassay.quality.conventions import word_set
from mtassay.quality.lines import Lines
from mtassay.quality.span import Span
from mtassay.text.code_points import code_points
from mtassay.text.words import REPEATED_WORD

LONGEST_PHRASE = 40
# From this many times in a row, no grammar or emphasis explains a repetition.
LOOP = 4
_DOUBLED_NAMES = word_set(
    "bora walla pago baden duran sing wagga yo cha ha bye blah bla tsk knock tut hear there ho"
)
_CLAUSE_START = regex.compile(r"(?r)(?:^|[,;:(–—-] ?|\b(?:und|oder) )(?:\p{Ll}{2,9} )?\Z")
_BREAK = regex.compile(r"[^\w\s'’-]")
# For scripts with no spaces. Doubled syllables are regular there, so a loop needs more.
_LOOP = regex.compile(rf"(\p{{L}}\D{{1,{LONGEST_PHRASE}}}?)\1{{2,}}+|(\p{{L}})\2{{{LOOP},}}+")


def repetitions(context: CheckContext) -> Findings:
    lines = context.lines
    if not context.conventions.spaced:
        yield from _unspaced_loops(context)
    for first, size, times in _runs(lines):
        start, end = lines.word_at(first), lines.word_at(first + size * times - 1)
        span = Span(start.row, start.start, end.end, start.line)
        once = start.line[start.start : lines.word_at(first + size - 1).end]
        if size > 1:
            intended = _is_intended_phrase(span, once, size)
        else:
            intended = _is_intended_word(span, once, context)
        if intended and times < LOOP:
            continue
        # A translation may repeat somewhat more than its source does.
        if context.analyse_source(span.row, _most_repeated)[size > 1] * 2 > times:
            continue
        yield _finding(span, once, times)


def _finding(span: Span, once: str, times: int) -> RawFinding:
    how_often = "twice" if times == 2 else f"{times} times"
    return RawFinding(span, f"'{once}' is written {how_often} in a row", once)


def _runs(lines: Lines) -> Iterator[tuple[int, int, int]]:
    """Yield the first position, length in words and number of copies of each repeated phrase."""
    folded, rows = lines.folded_ids, lines.rows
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
            # Numbers and marks all look alike here, so a phrase may contain but not end in one.
            while length >= size and not folded[first]:
                first, length = first + 1, length - 1
            times = length // size + 1
            if times > 1 and _same_marks(lines, first, size):
                taken[first : first + size * times] = True
                yield first, size, times


def _same_marks(lines: Lines, first: int, size: int) -> bool:
    non_words = first + np.flatnonzero(lines.folded_ids[first : first + size] == 0)
    return bool((lines.ids[non_words] == lines.ids[non_words + size]).all())


def _is_intended_phrase(span: Span, once: str, size: int) -> bool:
    words = once.lower().split()
    # "more and more and more"
    chained = size == 2 and (words[0] == "and" or span.after.lower().startswith(f" {words[0]} "))
    # "Thank you, thank you."
    return chained or (size < LOOP and _BREAK.search(span.text) is not None)


def _is_intended_word(span: Span, once: str, context: CheckContext) -> bool:
    conventions, word, again = context.conventions, once.lower(), span.text[-len(once) :]
    if conventions.reduplicates or word in conventions.doubled_words or word in _DOUBLED_NAMES:
        return True
    if _BREAK.search(span.text[len(once) : -len(once)]):
        return True
    if word in conventions.doubled_at_clause_start:
        return _CLAUSE_START.match(span.before) is not None and once.islower()
    # "das Essen essen", "in the The Hague".
    return again != once and not (again.islower() and span.starts_sentence)


def _most_repeated(source: str) -> dict[bool, int]:
    """Return the most copies in a row of a word (key False), and of a phrase (key True)."""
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
    """Return the rows in which a character comes three times at equal distances, as in a loop."""
    codes, starts = code_points("".join(texts)), []
    for step in range(2, LONGEST_PHRASE + 2):
        same = codes[step:] == codes[:-step]
        starts.append(np.flatnonzero(same[step:] & same[:-step]))
    ends = np.cumsum([len(text) for text in texts])
    return sorted(set(ends.searchsorted(np.concatenate(starts), side="right").tolist()))


def _unspaced_loops(context: CheckContext) -> Findings:
    for row in _looping_rows(context.lines.prose):
        line = context.lines.prose[row]
        for match in _LOOP.finditer(line):
            once = match[1] or match[2]
            times = len(match[0]) // len(once)
            if max(context.analyse_source(row, _most_repeated).values()) * 2 <= times:
                yield _finding(Span(row, match.start(), match.end(), line), once, times)
