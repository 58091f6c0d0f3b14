"""A permutation test of whether a live engine has changed, or merely varies from call to call.

A probe translates a few segments again, and compares the results with the stored ones.
"""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from mtassay.text.words import PROBE_TOKEN

# The chance that one probe of an unchanged, varying engine makes a new version.
FALSE_ALARMS = 0.001
_DRAWS = 20_000


def has_changed(stored: Sequence[str], samples: Sequence[Sequence[str]]) -> bool:
    """Whether the stored translations are further from the fresh ones than chance explains.

    From an unchanged engine, a segment's stored and fresh translations are draws from one
    distribution, so any of them could have been the stored one: a permutation test.
    """
    distances = np.array([_distances(texts) for texts in zip(stored, *samples, strict=True)])
    random = np.random.default_rng(0)
    totals = np.zeros(_DRAWS)
    for segment in distances:
        totals += random.choice(segment, _DRAWS)
    observed = distances[:, 0].sum()
    as_far = np.count_nonzero((totals > observed) | np.isclose(totals, observed))
    return bool((as_far + 1) / (_DRAWS + 1) <= FALSE_ALARMS)


def _distances(texts: Sequence[str]) -> list[float]:
    """How far each translation of a segment lies from all the others."""
    tokens = [PROBE_TOKEN.findall(text) for text in texts]
    return [sum(Levenshtein.normalized_distance(one, other) for other in tokens) for one in tokens]
