"""The judge's surface features: lengths, word shapes, punctuation, repetition, edit distance."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from mtassay.core.arrays import Flags, Floats, Ids, Offsets
from mtassay.judge.features.catalogue import SHAPE, VERY_LONG_WORD
from mtassay.judge.features.overlap import ratio, starts_with
from mtassay.metrics.batch import Batch
from mtassay.metrics.edits.levenshtein import distances
from mtassay.metrics.edits.pairs import Pairs
from mtassay.metrics.matching.words import TerpWords
from mtassay.text.tokens import Tokens

# The width of the length factor's bell, as a share of the reference's length.
LENGTH_SPREAD = 0.2
NO_WORD = -1
_FIRST_CHARACTER_TESTS: dict[str, Callable[[str], bool]] = {
    "capitals": str.isupper,
    "numbers": str.isdigit,
    "symbols": lambda first: not first.isalnum(),
    "commas": ",،，、".__contains__,
    "straight_quotes": '"'.__eq__,
}


def surface_measures(batch: Batch) -> dict[str, Floats]:
    """Measures for each row. Of several references, the nearest in characters is used."""
    texts, pairs = _text_measures(batch), Pairs.of(batch)
    edits = distances(batch.characters, pairs.outputs, pairs.references)
    nearest = pairs.cheapest(edits)
    own, reference, source = (
        {name: values[ids] for name, values in texts.items()}
        for ids in (batch.outputs, pairs.references[nearest], batch.sources)
    )
    longer = np.maximum(own["characters"], reference["characters"])
    commas = own["commas"] * own["words"] - reference["commas"] * reference["words"]
    character_ratio = ratio(own["characters"], reference["characters"])
    measures = own | {
        "character_ratio": character_ratio,
        "word_ratio": ratio(own["words"], reference["words"]),
        "source_ratio": ratio(own["characters"], source["characters"]),
        "length_factor": np.exp(-0.5 * ((character_ratio - 1) / LENGTH_SPREAD) ** 2),
        "levenshtein": edits[nearest],
        "levenshtein_rate": ratio(edits[nearest], longer),
        "comma_gap": ratio(np.abs(commas), own["words"] + reference["words"]),
    }
    for unit in ("characters", "words"):
        gap = np.log((own[unit] + 1) / (reference[unit] + 1))
        measures |= {f"excess_{unit}": gap.clip(0, 1), f"lacking_{unit}": (-gap).clip(0, 1)}
    for edge in ("first_word", "last_word", "last_token"):
        measures[f"same_{edge}"] = own[edge] == reference[edge]
    return measures | {f"source_{name}": source[name] for name in SHAPE}


def _text_measures(batch: Batch) -> dict[str, np.ndarray]:
    """Measures of each of the batch's texts, from what is known of each distinct token."""
    words = TerpWords.of(batch)
    written, folded = words.written, words.tokens
    sizes = np.diff(written.spellings.offsets) - 1
    codes = written.spellings.ids
    thrice = (codes[2:] == codes[1:-1]) & (codes[2:] == codes[:-2])
    by_token: dict[str, np.ndarray] = {
        name: starts_with(written, test) for name, test in _FIRST_CHARACTER_TESTS.items()
    }
    by_token |= {
        "word_length": sizes,
        "very_long_words": sizes >= VERY_LONG_WORD,
        "repeated_characters": _contains(written, thrice) & ~by_token["numbers"],
        "hyphens": _contains(written, codes == ord("-")) & ~by_token["symbols"],
    }
    shape = len(batch.strings), len(sizes)
    uses = csr_array((np.ones(len(written.ids)), written.ids, written.offsets), shape=shape)
    measures = {name: ratio(uses @ values, written.lengths) for name, values in by_token.items()}

    text_of = np.arange(len(batch.strings)).repeat(written.lengths)
    repeats = (np.diff(folded.ids) == 0) & (np.diff(text_of) == 0)
    longest = np.zeros(len(batch.strings), sizes.dtype)
    np.maximum.at(longest, text_of, sizes[written.ids])
    is_word = ~by_token["symbols"][written.ids]
    word_offsets = np.append(0, is_word.cumsum())[written.offsets]
    first_word, last_word = _edges(folded.ids[is_word], word_offsets)
    return measures | {
        "characters": np.diff(batch.characters.offsets),
        "words": written.lengths,
        "longest_word": longest,
        "repeated_words": ratio(np.bincount(text_of[1:], repeats, shape[0]), written.lengths),
        "straight_quotes": measures["straight_quotes"] > 0,
        "lower_case_start": np.array([text[:1].islower() for text in batch.strings]),
        "first_word": first_word,
        "last_word": last_word,
        "last_token": _edges(folded.ids, folded.offsets)[1],
    }


def _contains(tokens: Tokens, positions: Flags) -> Flags:
    """For each distinct token, whether `positions` marks any of its characters."""
    return np.diff(np.flatnonzero(positions).searchsorted(tokens.spellings.offsets)) > 0


def _edges(ids: Ids, offsets: Offsets) -> tuple[Ids, Ids]:
    padded, empty = np.append(ids, NO_WORD), np.diff(offsets) == 0
    first, last = padded[offsets[:-1]], padded[offsets[1:] - 1]
    return np.where(empty, NO_WORD, first), np.where(empty, NO_WORD, last)
