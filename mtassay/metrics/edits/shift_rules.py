"""The rules of TER's shift search (Snover et al. 2006, as in sacrebleu), shared with TERp.

They give the beam (the band of the edit-distance matrix that is computed), the candidate shifts and
the tie-breaks. Shifts do not move an output's words: they permute its positions in `order`.
"""

import math
from typing import NamedTuple

import numpy as np

from mtassay.core.arrays import Flags, Ids, Offsets
from mtassay.kernels.jit import inner, int64
from mtassay.metrics.edits.bit_parallel import NONE, ONE, WIDTH, Bits, low_bits, lowest_bit
from mtassay.metrics.edits.match_masks import empty_masks, is_match, window

# A span's start, its length, and where it starts afterwards.
type Shift = tuple[int, int, int]
NO_SHIFT = (0, 0, 0)

BEAM = 25
MAX_SHIFT_WORDS = 10
MAX_SHIFT_DISTANCE = 50
# The search for a pair ends, and is flagged, in the round that brings it to this many shifts.
MAX_SHIFTS_TRIED = 1000


class Search(NamedTuple):
    """Preallocated arrays, reused for each pair."""

    masks: Bits
    order: Ids
    # Row i of the beam has the columns from `firsts[i]` up to, but not including, `stops[i]`.
    firsts: Offsets
    stops: Offsets
    # Entry j + 1 is the output position just after the word that is aligned to reference word j or,
    # if none is, after the preceding output word.
    after_aligned: Ids
    wrong_output: Flags
    wrong_reference: Flags
    # By original position: output words that may not be shifted by themselves.
    stop_words: Flags
    # Each shift to be tried: its start, length and target, and the reference's matching span.
    shifts: Ids

    @classmethod
    def allocate(cls, outputs: int, references: int) -> Search:
        return cls(
            empty_masks(outputs, references),
            np.empty(outputs, np.int32),
            np.empty(outputs + 1, np.int64),
            np.empty(outputs + 1, np.int64),
            np.zeros(references + 1, np.int32),
            np.empty(outputs, bool),
            np.empty(references, bool),
            np.zeros(outputs, bool),
            np.empty((MAX_SHIFTS_TRIED + MAX_SHIFT_WORDS, 5), np.int32),
        )


@inner
def start_search(search: Search, rows: int, columns: int) -> None:
    """Reset `order`, and lay the beam along the diagonal."""
    slope = columns / max(rows, 1)
    width = math.ceil(slope / 2 + BEAM) if slope / 2 > BEAM else BEAM
    search.firsts[0], search.stops[0] = 0, columns + 1
    for row in range(1, rows + 1):
        diagonal = int(row * slope)
        search.firsts[row] = max(0, diagonal - width)
        search.stops[row] = min(columns + 1, diagonal + width)
        search.order[row - 1] = row - 1


@inner
def list_shifts(search: Search, rows: int, columns: int, budget: int) -> int:
    """Fill `search.shifts` and return their number, stopping once that reaches `budget`."""
    count = 0
    for start in range(rows):
        stop = min(columns, start + MAX_SHIFT_DISTANCE + 1)
        first = max(0, start - MAX_SHIFT_DISTANCE)
        while first < stop:
            matches = window(search.masks, search.order[start], first) & low_bits(stop - first)
            while matches != NONE:
                column = first + lowest_bit(matches)
                matches &= matches - ONE
                # A word that is aligned here already starts no shift.
                if search.after_aligned[column + 1] != start + 1:
                    max_length = min(MAX_SHIFT_WORDS, rows - start, columns - column)
                    count = _list_spans(search, start, column, max_length, count, budget)
                    if count >= budget:
                        return count
            first += WIDTH
    return count


@inner
def _list_spans(
    search: Search, start: int, column: int, max_length: int, count: int, limit: int
) -> int:
    """Add the shifts of each span from `start` that matches the reference from `column`."""
    wrong_output = wrong_reference = has_content = False
    for step in range(max_length):
        word = search.order[start + step]
        overlaps = search.after_aligned[column + 1] == start + step + 1
        if count >= limit or overlaps or not is_match(search.masks, word, column + step):
            break
        wrong_output |= search.wrong_output[start + step]
        wrong_reference |= search.wrong_reference[column + step]
        has_content |= not search.stop_words[word]
        if wrong_output and wrong_reference and has_content:
            count = list_targets(search, start, step + 1, column, column + step + 1, count)
    return count


@inner
def list_targets(search: Search, start: int, length: int, first: int, stop: int, count: int) -> int:
    """Add a shift of the span to each position aligned with the reference's `first:stop`."""
    for column in range(first, stop + 1):
        target = search.after_aligned[column]
        if column == first or target != search.after_aligned[column - 1]:
            shift = search.shifts[count]
            shift[0], shift[1], shift[2], shift[3], shift[4] = start, length, target, first, stop
            count += 1
    return count


@inner
def shift_at(search: Search, index: int, rows: int) -> Shift:
    shift = search.shifts[index]
    start, length, target = shift[0], shift[1], shift[2]
    destination = target - length if target > start + length else min(target, rows - length)
    return int64(start), int64(length), int64(destination)


@inner
def wins_tie(search: Search, index: int, best: int) -> bool:
    """Whether a shift beats the best so far (-1: none) when their gains are equal."""
    if best < 0:
        return True
    one, other = search.shifts[index], search.shifts[best]
    if one[1] != other[1]:
        return one[1] > other[1]
    return one[0] < other[0] if one[0] != other[0] else one[2] < other[2]


@inner
def old_position(position: int, start: int, length: int, destination: int) -> int:
    """Where the word at `position` stood before a shift."""
    if destination <= position < destination + length:
        return position - destination + start
    remaining = position if position < destination else position - length
    return remaining if remaining < start else remaining + length


@inner
def affected_range(start: int, length: int, destination: int) -> tuple[int, int]:
    return min(start, destination), max(start, destination) + length


@inner
def apply_shift(order: Ids, start: int, length: int, destination: int) -> None:
    """Rotate the affected range, by three reversals."""
    first, stop = affected_range(start, length, destination)
    middle = start if destination < start else start + length
    _reverse(order, first, middle)
    _reverse(order, middle, stop)
    _reverse(order, first, stop)


@inner
def _reverse(order: Ids, first: int, stop: int) -> None:
    for step in range((stop - first) // 2):
        left, right = first + step, stop - 1 - step
        order[left], order[right] = order[right], order[left]
