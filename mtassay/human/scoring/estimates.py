"""What a model of people's judgements gives: segment scores and their pseudo-values."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from mtassay.core.arrays import Floats, Integers


@dataclass(frozen=True)
class Estimates:
    """The scores of systems that people compared with each other, directly or through others."""

    # The codes of the systems and of the segments.
    systems: Integers
    segments: Integers
    # Systems × segments; NaN where nobody judged the translation.
    scores: Floats
    # Systems × segments, with no gaps: the system's estimate, plus the segment's influence on it
    # times the number of segments (the infinitesimal jackknife). Their mean is the estimate, and
    # resampling them is like fitting the model again. In a complete design they are the scores.
    pseudo_values: Floats


def linked_groups(a: Integers, b: Integers) -> Integers:
    """Number the links between nodes `a` and `b` by the connected component that they are in."""
    nodes = int(max(a.max(), b.max())) + 1
    graph = coo_array((np.ones(len(a)), (a, b)), shape=(nodes, nodes))
    return connected_components(graph, directed=False)[1][a]
