"""Learning a bilingual lexicon for the aligner from the words that occur together in links."""

import math

import numpy as np

from mtassay.alignment.evidence.bags import positions
from mtassay.kernels.jit import kernel
from mtassay.kernels.ragged import Ragged

MAX_TRANSLATIONS = 3
MIN_JOINT_COUNT = 2
# Dunning's G², which two unrelated words pass about once in 100,000 pairs.
MIN_ASSOCIATION = 18.0
# A word that is common everywhere is not the translation of a rare one.
MIN_PRECISION = 0.1


def learn_lexicon(given: Ragged, explained: Ragged, size: int) -> np.ndarray:
    """Return pairs of a given word and a word that it predicts. Bag k of each side is link k."""
    links = np.repeat(np.arange(len(explained.offsets) - 1), np.diff(explained.offsets))
    counts = np.bincount(given.ids, minlength=size)
    return _translations(given, counts, Ragged.from_pairs(explained.ids, links, size))


@kernel
def _translations(given: Ragged, counts: np.ndarray, word_links: Ragged) -> np.ndarray:
    """For each word, take its best partner, set aside the links that this explains, and repeat."""
    pairs = np.empty((MAX_TRANSLATIONS * len(counts), 2), np.int64)
    joint_counts, met = np.zeros(len(counts), np.int32), np.empty(len(counts) + 1, np.uint32)
    total, found = len(given.offsets) - 1, 0
    xlogx = np.zeros(total + 1)
    for count in range(1, len(xlogx)):
        xlogx[count] = count * math.log(count)
    for word in range(len(counts)):
        links = word_links.ids[word_links.offsets[word] : word_links.offsets[word + 1]]
        left = len(links)
        for _ in range(MAX_TRANSLATIONS if left >= MIN_JOINT_COUNT else 0):
            partners = np.uint64(0)
            for link in links[:left]:
                for position in positions(given.offsets, link, link + 1):
                    met[partners] = other = np.uint32(given.ids[position])
                    partners += np.uint64(joint_counts[other] == 0)
                    joint_counts[other] += 1
            best, strongest = -1, MIN_ASSOCIATION
            for other in met[:partners]:
                both, joint_counts[other] = joint_counts[other], 0
                if both >= max(MIN_JOINT_COUNT, MIN_PRECISION * counts[other]):
                    strength = _association(both, left, counts[other], total, xlogx)
                    if strength > strongest:
                        best, strongest = int(other), strength
            if best < 0:
                break
            pairs[found, 0], pairs[found, 1] = best, word
            found += 1
            left = _keep_unexplained(links[:left], given, best)
    return pairs[:found]


@kernel
def _keep_unexplained(links: np.ndarray, given: Ragged, partner: int) -> int:
    """Move the links without `partner` to the front, and count them."""
    kept = 0
    for link in links:
        absent = True
        for position in positions(given.offsets, link, link + 1):
            absent &= given.ids[position] != partner
        links[kept] = link
        kept += absent
    return kept


@kernel(inline="always")
def _association(both: int, one: int, other: int, total: int, xlogx: np.ndarray) -> float:
    if both * total <= one * other:
        return 0.0
    cells = xlogx[both] + xlogx[one - both] + xlogx[other - both]
    margins = xlogx[one] + xlogx[total - one] + xlogx[other] + xlogx[total - other]
    return 2 * (cells + xlogx[total - one - other + both] - margins + xlogx[total])
