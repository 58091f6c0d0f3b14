"""Forward-backward over the scores of candidate links: the best alignment, with probabilities."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mtassay.alignment.search.band import Band
from mtassay.kernels.jit import kernel

# The last step of a path: a link, an unlinked source sentence, or an unlinked target sentence.
LINKED, OMITTED, ADDED = 0, 1, 2
IMPOSSIBLE = -1e30
NEGLIGIBLE = 1e-7
LOG_NEGLIGIBLE = math.log(NEGLIGIBLE)


class GapCosts(NamedTuple):
    """Log probabilities of starting a run of unlinked sentences, and of extending one."""

    omit: float
    add: float
    extend: float


@dataclass(frozen=True)
class Ladder:
    """An alignment, whose step k leads from `rungs[k]` to `rungs[k + 1]`."""

    rungs: np.ndarray
    # The probability of each step, and its log likelihood ratio (0 for an unlinked sentence).
    confidence: np.ndarray
    scores: np.ndarray
    # For each boundary between source sentences, the probability that one link spans it.
    merged: np.ndarray

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.rungs, axis=0)


def best_ladder(band: Band, shapes: np.ndarray, scores: np.ndarray, gaps: GapCosts) -> Ladder:
    """Return the ladder with the most correctly aligned sentences in expectation.

    `scores[cell, s]` belongs to the link of `shapes[s]` sentences that ends in the cell.
    """
    forward = _forward(band, shapes, scores, gaps)
    links, omitted, added, merged = _posteriors(band, shapes, scores, gaps, forward)
    del forward
    steps = _decode(band, shapes, scores, links, omitted, added)[::-1]
    rungs = np.vstack([(band.first, band.low[0]), steps[:, :2].astype(np.int64)])
    return Ladder(rungs, np.minimum(steps[:, 2], 1), steps[:, 3], merged)


@kernel
def _cell(band: Band, row: int, column: int) -> int:
    """A cell's number, or -1 outside the band."""
    if row < 0 or column < band.low[row] or column >= band.high[row]:
        return -1
    return band.origin[row] + column


@kernel
def _log_add(a: float, b: float) -> float:
    larger, difference = max(a, b), -abs(a - b)
    return larger if difference < LOG_NEGLIGIBLE else larger + math.log1p(math.exp(difference))


@kernel
def _gap_cost(gaps: GapCosts, before: int, state: int) -> float:
    if before == state:
        return gaps.extend
    return gaps.omit if state == OMITTED else gaps.add


@kernel
def _forward(band: Band, shapes: np.ndarray, scores: np.ndarray, gaps: GapCosts) -> np.ndarray:
    """The log weight of all paths to each cell: by their last step, and then in total."""
    forward = np.full((band.cells, 4), IMPOSSIBLE)
    forward[0, LINKED] = 0
    for row in range(len(band.low)):
        for column in range(band.low[row], band.high[row]):
            here = forward[band.origin[row] + column]
            for shape in range(len(shapes)):
                start = _cell(band, row - shapes[shape, 0], column - shapes[shape, 1])
                if start >= 0:
                    weight = forward[start, -1] + scores[band.origin[row] + column, shape]
                    here[LINKED] = _log_add(here[LINKED], weight)
            for state in (OMITTED, ADDED):
                start = _cell(band, row - (state == OMITTED), column - (state == ADDED))
                for before in range(3 if start >= 0 else 0):
                    weight = forward[start, before] + _gap_cost(gaps, before, state)
                    here[state] = _log_add(here[state], weight)
            here[-1] = _log_add(_log_add(here[OMITTED], here[ADDED]), here[LINKED])
    return forward


@kernel
def _posteriors(
    band: Band, shapes: np.ndarray, scores: np.ndarray, gaps: GapCosts, forward: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The backward pass: a probability of 1 flows back from the last cell through the steps."""
    links = np.zeros(scores.shape, np.float32)
    omitted, merged = np.zeros(len(band.low)), np.zeros(len(band.low))
    added = np.zeros(band.high[-1] - band.low[0])
    # A step spans only a few rows, so a ring buffer is enough.
    capacity = min((shapes.max() + 1) * (band.high - band.low).max(), band.cells)
    flow = np.zeros((capacity, 4))
    flow[(band.cells - 1) % capacity, -1] = 1
    for row in range(len(band.low) - 1, -1, -1):
        for column in range(band.high[row] - 1, band.low[row] - 1, -1):
            cell = band.origin[row] + column
            own = cell % capacity
            for state in range(3):
                mass = flow[own, state]
                if flow[own, -1]:
                    mass += flow[own, -1] * math.exp(forward[cell, state] - forward[cell, -1])
                if mass < NEGLIGIBLE or cell == 0:
                    continue
                if state == LINKED:
                    for shape in range(len(shapes)):
                        size = shapes[shape, 0]
                        start = _cell(band, row - size, column - shapes[shape, 1])
                        if start >= 0:
                            weight = forward[start, -1] + scores[cell, shape] - forward[cell, state]
                            links[cell, shape] = mass * math.exp(weight)
                            flow[start % capacity, -1] += links[cell, shape]
                            for inside in range(row - size + 1, row):
                                merged[inside] += links[cell, shape]
                    continue
                start = _cell(band, row - (state == OMITTED), column - (state == ADDED))
                for before in range(3):
                    weight = forward[start, before] + _gap_cost(gaps, before, state)
                    flow[start % capacity, before] += mass * math.exp(weight - forward[cell, state])
                if state == OMITTED:
                    omitted[row - 1] += mass
                else:
                    added[column - 1 - band.low[0]] += mass
            flow[own] = 0
    return links, omitted, added, merged


@kernel
def _decode(
    band: Band,
    shapes: np.ndarray,
    scores: np.ndarray,
    links: np.ndarray,
    omitted: np.ndarray,
    added: np.ndarray,
) -> np.ndarray:
    """The steps from last to first, each as its end's row and column, probability and score."""
    # For each cell, the value of the best path to it, and its last step.
    values, last_steps = np.full(band.cells, IMPOSSIBLE), np.full(band.cells, -1, np.int8)
    values[0] = 0
    for row in range(len(band.low)):
        for column in range(band.low[row], band.high[row]):
            cell = band.origin[row] + column
            for step in range(-2, len(shapes)):
                down, right = _sizes(shapes, step)
                start = _cell(band, row - down, column - right)
                if start < 0 or (step >= 0 and scores[cell, step] <= IMPOSSIBLE / 2):
                    continue
                if step >= 0:
                    probability = np.float64(links[cell, step])
                else:
                    probability = omitted[row - 1] if down else added[column - 1 - band.low[0]]
                value = values[start] + probability * (down + right)
                if value > values[cell]:
                    values[cell], last_steps[cell] = value, step
    row, column = len(band.low) - 1, band.high[-1] - 1
    steps = np.zeros((row + column - band.low[0], 4))
    count = 0
    while row > 0 or column > band.low[0]:
        cell = band.origin[row] + column
        step = int(last_steps[cell])
        down, right = _sizes(shapes, step)
        steps[count, 0], steps[count, 1] = band.first + row, column
        if step >= 0:
            steps[count, 2], steps[count, 3] = links[cell, step], scores[cell, step]
        else:
            steps[count, 2] = omitted[row - 1] if down else added[column - 1 - band.low[0]]
        row, column, count = row - down, column - right, count + 1
    return steps[:count]


@kernel
def _sizes(shapes: np.ndarray, step: int) -> tuple[int, int]:
    """A step is a shape's index, or an unlinked sentence: -1 in the source, -2 in the target."""
    if step < 0:
        return step + 2, -1 - step
    return shapes[step, 0], shapes[step, 1]
