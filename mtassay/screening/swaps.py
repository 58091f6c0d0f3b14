"""Finds a translation that has changed places with the source, or that translates another text.

Translations of one text share words with each other, and few with their source. The words'
frequencies in the two languages confirm a swap, as an untranslated output is like the source too.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np
import pyarrow as pa

from mtassay.core.corpus import SOURCE, System
from mtassay.quality.spelling.word_frequencies import frequencies_of
from mtassay.screening.faults import InputFault
from mtassay.screening.sketches import Sketch
from mtassay.statistics.dependence import split_words
from mtassay.text.languages import base_language

# Texts in one language overlap by this much if they translate the same lines; above COPY, one is
# a copy of the other.
RELATED, COPY = 0.2, 0.9
# A text is swapped if the others are this many times more like the source than like it.
SWAP_RATIO = 1.5
# A text is unrelated if the others are this many times more like each other than like it.
UNRELATED_RATIO = 5
MIN_LINES = 20
# How many other translations each is compared with.
WITNESSES = 5
# A text is in a language if MIN_WORDS of its first WORDS_READ words are ten times commoner in it
# than in the other, and LANGUAGE_RATIO times fewer are the reverse.
WORDS_READ, MIN_WORDS, LANGUAGE_RATIO = 1000, 10, 3


def swapped_with_source(
    texts: Mapping[str, pa.Array], sketches: Mapping[str, Sketch], languages: tuple[str, str]
) -> InputFault | None:
    """`texts` and `sketches` hold the source and each translation, with the references first."""
    names = [name for name in texts if name != SOURCE]
    for name in names:
        others = [sketches[other] for other in names if other != name][:WITNESSES]
        to_source = [_likeness(other, sketches[SOURCE]) for other in others]
        to_text = [_likeness(other, sketches[name]) for other in others]
        like_source = np.greater(to_source, np.maximum(RELATED, np.multiply(SWAP_RATIO, to_text)))
        if others and not like_source.any():
            continue
        found = [_language(texts[each], languages) for each in (name, SOURCE)]
        if found == list(languages):
            cause = f"is in {found[0]} and the source in {found[1]}"
        elif not any(found) and others and (like_source & np.less(to_source, COPY)).mean() > 0.5:
            cause = "is less like the other translations than the source is"
        else:
            continue
        return InputFault("swapped", name, SOURCE, f"{cause}, so the two files seem swapped", 1)
    return None


def unrelated(systems: Sequence[System], sketches: Mapping[str, Sketch]) -> Iterator[InputFault]:
    """Yield a fault for each text that shares next to nothing with others that agree."""
    source = sketches[SOURCE]
    translated = [s for s in systems if _likeness(sketches[s.name], source) < COPY]
    # One text of each engine: its versions and post-edits would agree even on a wrong text.
    peers = list({s.engine or s.name: s for s in reversed(translated)}.values())[-WITNESSES:]
    agreeing = {
        (a, b): likeness
        for a, b in combinations(peers, 2)
        if RELATED < (likeness := _likeness(sketches[a.name], sketches[b.name])) < COPY
    }
    for system in translated:
        pairs = [pair for pair in agreeing if system not in pair]
        if not pairs or np.count_nonzero(sketches[system.name].characters) < MIN_LINES:
            continue
        others = {other.name for pair in pairs for other in pair}
        nearest = np.max([_likeness(sketches[system.name], sketches[other]) for other in others])
        if UNRELATED_RATIO * nearest < np.median([agreeing[pair] for pair in pairs]):
            cause = (
                "has next to nothing in common with the other translations, line by line: it may "
                "be of another text, in another order or in another language"
            )
            yield InputFault("unrelated", system.name, min(others), cause, 1)


def _likeness(a: Sketch, b: Sketch) -> float:
    """How much more lines overlap with their counterparts than with far lines; NaN with none."""
    rows = np.flatnonzero((a.characters > 0) & (b.characters > 0))
    if not len(rows):
        return np.nan
    far = a.overlap(b, rows, np.roll(rows, len(rows) // 3 + 1))
    own = a.overlap(b, rows, rows).mean()
    # The lower quartile, since some far lines may be repeats.
    chance = max(float(np.quantile(far, 0.25)), 0)
    return float(own if own >= COPY else own - chance)


def _language(text: pa.Array, languages: tuple[str, str]) -> str | None:
    """Which of the two languages a text is clearly in, if there are word lists for both."""
    first, second = (frequencies_of(base_language(language)) for language in languages)
    if first is None or second is None:
        return None
    words = split_words(text[:WORDS_READ]).flatten()[:WORDS_READ].to_pylist()
    gaps = np.array([first.zipf(word) - second.zipf(word) for word in words])
    votes = [int((gaps > 1).sum()), int((gaps < -1).sum())]
    clear = max(votes) >= max(MIN_WORDS, LANGUAGE_RATIO * min(votes))
    return languages[int(np.argmax(votes))] if clear else None
