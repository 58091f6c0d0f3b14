"""Learning which words translate each other from the links in which they meet."""

import math

import numpy as np

from mtassay.alignment.evidence.bags import places
from mtassay.kernels.jit import kernel
from mtassay.kernels.ragged import Ragged

TRANSLATIONS = 3
LEAST_MEETINGS = 2
# Dunning's G², which two unrelated words pass about once in 100,000 pairs.
LEAST_ASSOCIATION = 18.0
# A word that is common everywhere is no translation of a rare one.
LEAST_PRECISION = 0.1


def learn_lexicon(given: Ragged, explained: Ragged, size: int) -> np.ndarray:
    """Pairs of a given word and a word that it predicts. Bag k of each side is link k."""
    links = np.repeat(np.arange(len(explained.offsets) - 1), np.diff(explained.offsets))
    counts = np.bincount(given.ids, minlength=size)
    return _translations(given, counts, Ragged.grouped(explained.ids, links, size))


@kernel
def _translations(given: Ragged, counts: np.ndarray, homes: Ragged) -> np.ndarray:
    """For each word, take its best partner, set aside the links that this explains, and repeat."""
    pairs = np.empty((TRANSLATIONS * len(counts), 2), np.int64)
    meetings, met = np.zeros(len(counts), np.int32), np.empty(len(counts) + 1, np.uint32)
    total, found = len(given.offsets) - 1, 0
    xlogx = np.zeros(total + 1)
    for count in range(1, len(xlogx)):
        xlogx[count] = count * math.log(count)
    for word in range(len(counts)):
        links = homes.ids[homes.offsets[word] : homes.offsets[word + 1]]
        left = len(links)
        for _ in range(TRANSLATIONS if left >= LEAST_MEETINGS else 0):
            partners = np.uint64(0)
            for link in links[:left]:
                for place in places(given.offsets, link, link + 1):
                    met[partners] = other = np.uint32(given.ids[place])
                    partners += np.uint64(meetings[other] == 0)
                    meetings[other] += 1
            best, strongest = -1, LEAST_ASSOCIATION
            for other in met[:partners]:
                both, meetings[other] = meetings[other], 0
                if both >= max(LEAST_MEETINGS, LEAST_PRECISION * counts[other]):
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
    """Move the links that lack `partner` to the front, and count them."""
    kept = 0
    for link in links:
        lacks = True
        for place in places(given.offsets, link, link + 1):
            lacks &= given.ids[place] != partner
        links[kept] = link
        kept += lacks
    return kept


@kernel(inline="always")
def _association(both: int, one: int, other: int, total: int, xlogx: np.ndarray) -> float:
    if both * total <= one * other:
        return 0.0
    cells = xlogx[both] + xlogx[one - both] + xlogx[other - both]
    margins = xlogx[one] + xlogx[total - one] + xlogx[other] + xlogx[total - other]
    return 2 * (cells + xlogx[total - one - other + both] - margins + xlogx[total])
