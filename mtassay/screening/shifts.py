"""Finds a run of lines that match another file's earlier or later lines better than their own.

Two lines are compared by their words and by their lengths, which also works across languages.
How much each says is learnt from the two files, as a likelihood ratio of matching lines against
neighbouring ones. A bad translation matches no line well, so it shows no shift.
"""

from dataclasses import dataclass

import numpy as np

from mtassay.core.arrays import Floats, Integers
from mtassay.screening.sketches import Sketch

# These offsets are always tried, and a few more at which the lines' lengths correlate most.
NEAR_OFFSETS = (1, -1, 2, -2, 3, -3, 4, -4)
FAR_OFFSETS = 2
# Similarities are binned at these quantiles of those between lines that do not match.
QUANTILES = (0.4, 0.65, 0.8, 0.9, 0.97, 0.995)
# So many of a file's lines are enough to learn the ratios from.
SAMPLE = 2000
# The share of matching lines that look like any others. It limits what one line can say.
NOISE = 0.1
# A run needs a log likelihood ratio this far above the log of the number of lines.
THRESHOLD = 8.0
# Each line costs this much, so that lines which fit both places add up to nothing.
LINE_COST = 0.3
# A shorter run that ends before the file does is a local slip, which counts as a bad translation.
MIN_INNER_RUN = 10
# Added to lengths before their logarithm, since short lines vary most.
LENGTH_PRIOR = 5


@dataclass(frozen=True)
class Shift:
    """Rows `start` to `end`, exclusive, match the other file's rows `offset` further down."""

    start: int
    end: int
    offset: int

    def seen_from_other(self) -> Shift:
        return Shift(self.start + self.offset, self.end + self.offset, -self.offset)


class LineMatcher:
    """Weighs whether the lines of a text match those of another at some offset."""

    def __init__(self, text: Sketch, other: Sketch) -> None:
        self._text, self._other = text, other
        self._lengths, self._other_lengths = _log_lengths(text), _log_lengths(other)
        far = _correlated_offsets(self._lengths, self._other_lengths)
        self.offsets = [k for k in dict.fromkeys([*NEAR_OFFSETS, *far]) if abs(k) < len(text)]
        sample = np.arange(0, len(text), len(text) // SAMPLE + 1)
        found = [self._similarities(sample, offset)[1] for offset in (0, *self.offsets)]
        pooled = np.hstack(found)
        self._edges: Floats = np.zeros((2, 0))
        self._ratios = np.zeros((2, 1))
        if not pooled.size:
            return
        # The lines match at whichever offset suits most of them; it need not be 0.
        self._edges = np.quantile(pooled, QUANTILES, axis=1).T
        best = int(np.argmax([self._bins(each).sum() for each in found]))
        unmatched = np.hstack([*found[:best], *found[best + 1 :], np.zeros((2, 1))])
        self._edges = np.quantile(unmatched, QUANTILES, axis=1).T
        matching, chance = self._shares(found[best], unmatched)
        self._ratios = np.log(NOISE + (1 - NOISE) * matching / chance)

    def evidence(self, offset: int) -> Floats:
        """Each line's log likelihood ratio of matching at this offset, against not matching."""
        rows, similarities = self._similarities(np.arange(len(self._text)), offset)
        evidence = np.zeros(len(self._text))
        evidence[rows] = np.take_along_axis(self._ratios, self._bins(similarities), 1).sum(axis=0)
        return evidence

    def support(self, shift: Shift) -> float:
        """The log likelihood ratio of a run's lines matching with the shift, against without."""
        return float(
            (self.evidence(shift.offset) - self.evidence(0))[shift.start : shift.end].sum()
        )

    def first_shift(self) -> Shift | None:
        count, in_place, shifts = len(self._text), self.evidence(0), []
        for offset in self.offsets:
            moved = self.evidence(offset)
            start, end = _best_run(moved - in_place - LINE_COST)
            start, end = max(start, -offset), min(end, count - offset)
            # Not matching in place is no sign of a shift: the lines must match where it puts them.
            gain = (moved - in_place.clip(min=0))[start:end].sum()
            inner = end + max(offset, 0) < count - 1
            if gain > THRESHOLD + np.log(count) and not (inner and end - start < MIN_INNER_RUN):
                shifts.append(Shift(start, end, offset))
        return min(shifts, key=lambda shift: shift.start, default=None)

    def _similarities(self, rows: Integers, offset: int) -> tuple[Integers, Floats]:
        """The rows that have text on both sides, and their similarity in words and in length."""
        rows = rows[(rows + offset >= 0) & (rows + offset < len(self._text))]
        rows = rows[(self._text.characters[rows] > 0) & (self._other.characters[rows + offset] > 0)]
        words = self._text.overlap(self._other, rows, rows + offset).clip(min=0)
        lengths = -np.abs(self._lengths[rows] - self._other_lengths[rows + offset])
        return rows, np.stack([words, lengths])

    def _bins(self, similarities: Floats) -> Integers:
        return np.stack(list(map(np.searchsorted, self._edges, similarities, strict=True)))

    def _shares(self, matching: Floats, unmatched: Floats) -> tuple[Floats, Floats]:
        """The share of each bin. Those of few matching lines are drawn towards chance."""
        bins = len(QUANTILES) + 1
        counts, others = (
            np.array([np.bincount(row, minlength=bins) for row in self._bins(each)])
            for each in (matching, unmatched)
        )
        chance = (others + 1) / (unmatched.shape[1] + bins)
        return (counts + bins * chance) / (matching.shape[1] + bins), chance


def _log_lengths(text: Sketch) -> Floats:
    """Centred, so that a wordier language is like any other; 0 for an empty line."""
    lengths, filled = np.log(text.characters + LENGTH_PRIOR), text.characters > 0
    return np.where(filled, lengths - lengths[filled].sum() / max(filled.sum(), 1), 0)


def _correlated_offsets(lengths: Floats, others: Floats) -> list[int]:
    """The offsets at which changes in length from line to line correlate most."""
    size = 2 * len(lengths)
    own, other = (np.fft.rfft(np.diff(each), size) for each in (lengths, others))
    peaks = np.argsort(-np.fft.irfft(other * own.conj(), size)[1:])[:FAR_OFFSETS] + 1
    return np.where(peaks > len(lengths), peaks - size, peaks).tolist()


def _best_run(values: Floats) -> tuple[int, int]:
    """The start and end of the run with the largest sum."""
    sums = np.concatenate([[0], values.cumsum()])
    end = int((sums - np.minimum.accumulate(sums)).argmax())
    return int(sums[: end + 1].argmin()), end
