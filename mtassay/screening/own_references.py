"""Finds the engines that a reference was made from, or that copied it.

Independent translations often agree on a short line, and a better engine agrees on more. So only
long lines count, and an engine must stand out both from its rivals and from its own accuracy.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mtassay.core.arrays import Flags, Floats, Integers
from mtassay.core.corpus import System
from mtassay.screening.faults import InputFault
from mtassay.statistics.dependence import split_words

# A copy equals the reference on every line, or on this share of those with a few words.
COPY_SHARE, FEW_WORDS, MIN_COPIED_WORDS = 0.95, 4, 50
# The other signs need this many lines of this many words.
MIN_LINES, LONG_LINE = 15, 8
# Equal long lines: the share beyond chance, which is at most 0.07 on public test sets. It must be
# this many standard errors above 0, and half as many above that limit.
EXCESS_SHARE, EXCESS_Z = 0.1, 3.0
# Nearly equal lines: the F-score on word pairs, at most 0.58 on public test sets; its lead over
# the rivals'; and how many long lines it takes.
NEAR_COPY, NEAR_COPY_LEAD, NEAR_COPY_LINES = 0.8, 0.15, 50
# Real engines share at least this much of the wording that the reference lacks. Outputs that were
# made by damaging the reference, to test a metric, do not, and are meant to be ranked.
SHARED_WORDING = 0.2
# Among this many rivals, an engine's unique wording is seldom in the reference. It is a sign if
# this share of it is, and so many times any rival's share, with some equal lines.
MANY_RIVALS, UNIQUE_SHARE, UNIQUE_RATIO, SOME_EQUAL = 7, 0.2, 3.0, 0.05


def own_references(
    source: pa.Array,
    references: Mapping[str, pa.Array],
    engines: Sequence[System],
    outputs: Sequence[pa.Array],
) -> Iterator[InputFault]:
    """Yield a fault for each reference and engine version that are not independent."""
    sources, words = _lines(split_words(source)), list(map(split_words, outputs))
    names = np.array([engine.engine or engine.name for engine in engines])
    for name, text in references.items():
        reference = split_words(text)
        lines = _lines(reference)
        # Any engine may rightly leave a line as it is, and a repeated line is no further evidence.
        rows = np.flatnonzero((lines != sources) & (lines != "") & ~pd.Index(lines).duplicated())
        likeness = _Likeness(reference.take(rows), [own.take(rows) for own in words], names)
        for row, engine in enumerate(engines):
            if cause := likeness.cause(row, name):
                yield InputFault("own_reference", engine.name, name, cause)


class _Likeness:
    """How like one reference each engine's output is, ignoring case and punctuation."""

    def __init__(self, reference: pa.Array, outputs: list[pa.Array], engines: np.ndarray) -> None:
        self._texts = [reference, *outputs]
        self._engines = engines
        self._lengths = pc.list_value_length(reference).to_numpy()
        self._long = self._lengths >= LONG_LINE
        lines = np.array(list(map(_lines, self._texts)))
        self._translated: Flags = lines[1:] != ""
        self._codes = pd.factorize(lines.ravel())[0].reshape(lines.shape)
        self._equal: Flags = self._codes[1:] == self._codes[0]

    def cause(self, row: int, reference: str) -> str | None:
        if self._is_copy(row):
            return f"is a copy of the reference {reference}"
        lines, rivals = self._long & self._translated[row], self._rivals[row]
        if lines.sum() < MIN_LINES or not rivals.any():
            return None
        shares = self._equal[:, lines].mean(axis=1)
        if self._has_excess(row, lines) or (shares[row] >= SOME_EQUAL and self._is_unique(row)):
            return (
                f"equals the reference {reference} on {shares[row]:.0%} of its long lines, where "
                f"other engines typically do on {np.median(shares[rivals]):.0%}"
            )
        own, usual = self._f_scores[row], np.median(self._f_scores[rivals])
        is_near = lines.sum() >= NEAR_COPY_LINES and own >= max(NEAR_COPY, usual + NEAR_COPY_LEAD)
        if is_near and self._engines_share_wording:
            return (
                f"shares {own:.0%} of its word pairs with the reference {reference}, where other "
                f"engines typically share {usual:.0%}"
            )
        return None

    def _is_copy(self, row: int) -> bool:
        equal, lengths = (each[self._translated[row]] for each in (self._equal[row], self._lengths))
        several = lengths >= FEW_WORDS
        if equal.all():
            return bool(lengths.sum() >= MIN_COPIED_WORDS)
        return bool(
            lengths[several].sum() >= MIN_COPIED_WORDS and equal[several].mean() >= COPY_SHARE
        )

    def _has_excess(self, row: int, lines: Flags) -> bool:
        equal = self._equal[row, lines]
        alone = equal & (self._equal[self._rivals[row]][:, lines].mean(axis=0) < 0.5)
        # The chance that a line has no error, were the engine's errors spread evenly.
        chances = self._f_scores[row] ** (self._lengths[lines] / 2)
        excess = min(alone.sum(), equal.sum() - chances.sum())
        error = np.sqrt(max((chances * (1 - chances)).sum(), alone.sum() / 2))
        return bool(
            excess > max(EXCESS_SHARE * len(equal) + EXCESS_Z * error / 2, EXCESS_Z * error)
        )

    def _is_unique(self, row: int) -> bool:
        rivals = self._rivals[row]
        if len(set(self._engines[rivals])) < MANY_RIVALS:
            return False
        shares = self._unique_shares
        return bool(shares[row] >= max(UNIQUE_SHARE, UNIQUE_RATIO * shares[rivals].max()))

    @cached_property
    def _rivals(self) -> Flags:
        """Engines × engines: false for two versions of one, or for mostly the same output."""
        codes = self._codes[1:, self._long]
        equal = np.array([(codes == own).sum(axis=1) for own in codes])
        active = self._translated[:, self._long].any(axis=1)
        return (self._engines[:, None] != self._engines) & (2 * equal <= codes.shape[1]) & active

    @cached_property
    def _pairs(self) -> tuple[Flags, Integers, Integers]:
        """Texts × each long line's word pairs: whether the text has it.

        Also return each pair's line, and a code for its two words.
        """
        count, lists = (
            self._long.sum(),
            pa.concat_arrays([t.filter(self._long) for t in self._texts]),
        )
        words = lists.flatten().dictionary_encode()
        ids, size = words.indices.to_numpy().astype(np.int64), len(words.dictionary)
        parents = pc.list_parent_indices(lists).to_numpy()
        inside = np.flatnonzero(parents[:-1] == parents[1:])
        texts, lines = np.divmod(parents[inside], count)
        columns, keys = pd.factorize((lines * size + ids[inside]) * size + ids[inside + 1])
        present = np.zeros((len(self._texts), len(keys)), bool)
        present[texts, columns] = True
        return present, *np.divmod(keys, size**2)

    @cached_property
    def _f_scores(self) -> Floats:
        present, lines, _ = self._pairs
        wanted = self._translated[:, self._long][:, lines[present[0]]].sum(axis=1)
        matched = present[1:, present[0]].sum(axis=1)
        return 2 * matched / np.maximum(present[1:].sum(axis=1) + wanted, 1)

    @cached_property
    def _unique_shares(self) -> Floats:
        """For each engine, the share of the word pairs that no rival has which are right."""
        present, _, _ = self._pairs
        counts = present[1:].sum(axis=0)
        unique = (
            own & (counts == present[1:][~rivals].sum(axis=0))
            for own, rivals in zip(present[1:], self._rivals, strict=True)
        )
        return np.array([present[0, own].sum() / max(own.sum(), 1) for own in unique])

    @cached_property
    def _engines_share_wording(self) -> bool:
        present, _, words = self._pairs
        # Wording that turns up on other lines too, such as a filler word, is shared by chance.
        others = present[1:, ~present[0] & ~pd.Index(words).duplicated(False)].astype(np.float32)
        shared = others @ others.T / np.maximum(others.sum(axis=1, keepdims=True), 1)
        return bool(np.quantile(shared[self._rivals], 0.75) >= SHARED_WORDING)


def _lines(words: pa.Array) -> np.ndarray:
    return pc.binary_join(words, pa.scalar(" ", pa.large_string())).to_numpy(False)
