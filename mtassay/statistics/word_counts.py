"""Splits texts into words, for their counts, cosine similarity and word accuracy by frequency."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from mtassay.core.arrays import Integers
from mtassay.statistics.slices import band_of, bands
from mtassay.text.languages import base_language
from mtassay.text.tokenisers import sacrebleu_tokeniser
from mtassay.text.tokens import Tokens, characters_of
from mtassay.text.words import COUNTED_WORD

LONG_SENTENCE_WORDS = 10
FREQUENCY_STARTS = (0, 1, 2, 3, 4, 5, 10, 100, 1000)


@dataclass(frozen=True)
class TokenisedText:
    """The source's or one system's segments, as bags of words."""

    segments: Integers
    tokens: Tokens

    @classmethod
    def of(cls, segments: pa.ChunkedArray, texts: pa.ChunkedArray, language: str | None) -> Self:
        return cls(segments.to_numpy(), split_words(texts.fill_null("").to_pylist(), language))

    def counts(self, known: TokenisedText | None = None) -> csr_array:
        """Count segments × the words of `known` (or this text), with others in a last column."""
        words = (known or self).tokens.vocabulary
        positions = pc.index_in(self.tokens.vocabulary, words)
        ids = positions.fill_null(len(words)).to_numpy()[self.tokens.ids]
        counts = csr_array(
            (np.ones(len(ids), np.int32), ids, self.tokens.offsets.copy()),
            shape=(len(self.segments), len(words) + 1),
        )
        counts.sum_duplicates()
        return counts


def composition(text: TokenisedText) -> dict[str, float]:
    lengths = text.tokens.lengths
    sentences = len(lengths) or np.nan
    return {
        "sentences": len(lengths),
        "words": int(lengths.sum()),
        "distinct_words": len(text.tokens.vocabulary),
        "mean_length": lengths.sum() / sentences,
        "short_share": np.count_nonzero(lengths < LONG_SENTENCE_WORDS) / sentences,
        "long_share": np.count_nonzero(lengths >= LONG_SENTENCE_WORDS) / sentences,
    }


def similarity(texts: Mapping[str, TokenisedText]) -> Iterator[pd.DataFrame]:
    """A frame for each pair of texts, in their order: the cosine on each segment that both have."""
    counts = {name: text.counts() for name, text in texts.items()}
    squares = {name: own.astype(float).power(2).sum(axis=1) for name, own in counts.items()}
    for a, b in combinations(texts, 2):
        segments, in_a, in_b = _shared_segments(texts[a], texts[b])
        products = counts[a][in_a].multiply(texts[b].counts(texts[a])[in_b]).sum(axis=1)
        with np.errstate(invalid="ignore"):
            cosine = products / np.sqrt(squares[a][in_a] * squares[b][in_b])
        yield pd.DataFrame({"segment": segments, "system_a": a, "system_b": b, "cosine": cosine})


class WordAccuracy:
    """Precision and recall of an output's words, by their frequency in the reference."""

    def __init__(self, reference: TokenisedText) -> None:
        self._reference = reference
        self._counts = reference.counts()
        self._bands = band_of(self._counts.sum(axis=0), FREQUENCY_STARTS)

    def of(self, output: TokenisedText) -> pd.DataFrame:
        """A row for each band that has words, on the segments that the two share."""
        _, in_reference, in_output = _shared_segments(self._reference, output)
        expected, produced = self._counts[in_reference], output.counts(self._reference)[in_output]
        matches, reference_words, output_words = (
            np.bincount(self._bands[counts.indices], counts.data, len(FREQUENCY_STARTS))
            for counts in (expected.minimum(produced), expected, produced)
        )
        with np.errstate(invalid="ignore"):
            frame = bands(FREQUENCY_STARTS).assign(
                matches=matches,
                reference_words=reference_words,
                output_words=output_words,
                precision=100 * matches / output_words,
                recall=100 * matches / reference_words,
                f_measure=200 * matches / (reference_words + output_words),
            )
        return frame[reference_words + output_words > 0]


def _shared_segments(a: TokenisedText, b: TokenisedText) -> tuple[Integers, Integers, Integers]:
    return np.intersect1d(a.segments, b.segments, assume_unique=True, return_indices=True)


def split_words(texts: Sequence[str], language: str | None) -> Tokens:
    """Japanese is split by MeCab. In any other language, each Chinese character is a word."""
    japanese = base_language(language or "") == "ja"
    if japanese:
        texts = list(map(sacrebleu_tokeniser("ja-mecab").line, texts))
    pieces = Tokens.split(characters_of(texts), ideographs=not japanese)
    # Only the distinct pieces are looked at, and most are plain words.
    words = [p if p.isalpha() else _words_in(p) for p in map(str.lower, pieces.words)]
    return Tokens.split(characters_of(words)).join(pieces.ids, pieces.offsets)


def _words_in(piece: str) -> str:
    return " ".join(COUNTED_WORD.findall(piece.replace("’", "'").replace("\N{SOFT HYPHEN}", "")))
