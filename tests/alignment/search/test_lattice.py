import itertools
import math

import numpy as np
import pytest

from mtassay.alignment.search.band import rectangle
from mtassay.alignment.search.lattice import GapCosts, best_ladder


def test_confidence_is_the_share_of_all_ladders_that_hold_the_link():
    shapes, gaps = np.array([(1, 1), (1, 2), (2, 1)]), GapCosts(-4.0, -3.5, -0.5)
    band = rectangle(range(3), range(4))
    scores = np.random.default_rng(0).normal(size=(band.cells, 3)).astype(np.float32)
    steps = [*map(tuple, shapes.tolist()), (1, 0), (0, 1)]
    weights = {}
    for path in itertools.chain(*(itertools.product(steps, repeat=n) for n in range(2, 8))):
        if tuple(map(sum, zip(*path, strict=True))) != (3, 4):
            continue
        rungs, total = [(0, 0)], 0.0
        for before, step in itertools.pairwise([None, *path]):
            i, j = rungs[-1][0] + step[0], rungs[-1][1] + step[1]
            rungs.append((i, j))
            if all(step):
                total += scores[band.origin[i] + j, steps.index(step)]
            else:
                total += gaps.extend if before == step else gaps.omit if step[0] else gaps.add
        weights[frozenset(itertools.pairwise(rungs))] = math.exp(total)
    ladder = best_ladder(band, shapes, scores, gaps)
    links = list(itertools.pairwise(map(tuple, ladder.rungs.tolist())))
    assert ladder.sizes.all()
    expected = [sum(w for path, w in weights.items() if link in path) for link in links]
    assert ladder.confidence == pytest.approx(np.array(expected) / sum(weights.values()), abs=1e-5)
