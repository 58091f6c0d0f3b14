"""CharacTER's search for word shifts (Wang et al. 2016), which has no beam and no size limit."""

from typing import NamedTuple

import numpy as np

from mtassay.core.arrays import Ids
from mtassay.kernels.jit import inner, int64
from mtassay.kernels.ragged import Ragged, row_at
from mtassay.metrics.edits import bit_parallel as bits
from mtassay.metrics.edits import shift_rules as rules
from mtassay.metrics.edits.bit_parallel import ALL, NONE, ONE, WIDTH, Bits
from mtassay.metrics.edits.match_masks import empty_masks, is_match, mask_equal
from mtassay.metrics.edits.shift_rules import NO_SHIFT, Shift

# The search for a pair ends, and is flagged, after this many steps of 64 cells: about a second.
MAX_STEPS = 400_000_000


class Workspace(NamedTuple):
    """Preallocated arrays, reused for each pair."""

    table: Bits
    masks: Bits
    # The output's positions, as the shifts so far have arranged them.
    order: Ids
    # Rows × blocks × (rises, falls) for that order, and one such row for trying a shift.
    rows: Bits
    trial: Bits

    @classmethod
    def allocate(cls, vocabulary: int, outputs: int, references: int) -> Workspace:
        masks = empty_masks(outputs, references)
        rows = np.empty((outputs + 1, masks.shape[1], 2), np.uint64)
        rows[0] = ALL, NONE
        table, order = np.zeros(vocabulary, np.uint64), np.empty(outputs, np.int32)
        return cls(table, masks, order, rows, rows[0].copy())


@inner
def reorder(output: Ids, reference: Ids, spellings: Ragged, work: Workspace) -> bool:
    """Leave the shifted output in `work.order`. Return whether the search hit its limit."""
    rows, columns = len(output), len(reference)
    mask_equal(output, reference, work.table, work.masks)
    for position in range(rows):
        work.order[position] = position
    distance = _fill(work, int64(0), rows, columns)
    rate, steps = distance / columns, int64(MAX_STEPS)
    while rate > 0 and steps > 0:
        # The rate is kept by subtraction, as in the reference implementation: once rounding has
        # left it too high, a shift that gains nothing is taken.
        bound = distance if rate > distance / columns else distance - 1
        shift, steps = _best_shift(output, spellings, work, columns, distance, bound, steps)
        start, length, destination = shift
        if length == 0:
            break
        rules.apply_shift(work.order, start, length, destination)
        distance = _fill(work, min(start, destination), rows, columns)
        rate -= rate - distance / columns
    return steps <= 0


@inner
def _best_shift(
    output: Ids,
    spellings: Ragged,
    work: Workspace,
    columns: int,
    distance: int,
    bound: int,
    steps: int,
) -> tuple[Shift, int]:
    """The shift to the least distance up to `bound` (length 0 if none), and the steps left."""
    rows, blocks = len(output), bits.blocks_for(columns)
    best = NO_SHIFT
    for start in range(rows):
        for block in range(blocks):
            matches = work.masks[work.order[start], block]
            while matches != NONE and steps > 0:
                column = block * WIDTH + bits.lowest_bit(matches)
                matches &= matches - ONE
                if column == start:
                    continue
                length = _match_length(work, start, column, min(rows - start, columns - column))
                destination = min(column, rows - length)
                steps -= length
                # Each word that moves, or is passed, can save at most two edits.
                least = distance - 2 * min(length, abs(destination - start))
                if least > bound:
                    continue
                shift = (start, length, destination)
                wins_tie = best[1] == 0 or _sorts_later(output, spellings, work.order, shift, best)
                needed = bound if wins_tie else bound - 1
                steps -= (rows - min(start, destination)) * blocks
                if least <= needed:
                    shifted = _try_shift(work, shift, rows, columns, distance - needed)
                    if shifted <= needed:
                        best, bound = shift, shifted
    return best, steps


@inner
def _match_length(work: Workspace, start: int, column: int, limit: int) -> int:
    length = 1
    while length < limit and is_match(work.masks, work.order[start + length], column + length):
        length += 1
    return length


@inner
def _sorts_later(output: Ids, spellings: Ragged, order: Ids, one: Shift, other: Shift) -> bool:
    """Whether the words after one shift sort after those after the other, as lists of strings."""
    first = min(one[0], one[2], other[0], other[2])
    for position in range(first, len(output)):
        word = output[order[rules.old_position(position, *one)]]
        other_word = output[order[rules.old_position(position, *other)]]
        if word != other_word:
            letters, other_letters = row_at(spellings, word), row_at(spellings, other_word)
            for index in range(min(len(letters), len(other_letters)) - 1):
                if letters[index] != other_letters[index]:
                    return letters[index] > other_letters[index]
            return len(letters) > len(other_letters)
    return False


@inner
def _fill(work: Workspace, changed: int, rows: int, columns: int) -> int:
    """Recompute the rows after `changed`, and return the distance."""
    for row in range(changed, rows):
        _next_row(work.rows[row], work.masks[work.order[row]], columns, work.rows[row + 1])
    return rows + _total_rise(work.rows[rows], columns)


@inner
def _try_shift(work: Workspace, shift: Shift, rows: int, columns: int, gain: int) -> int:
    """Return the distance after a shift, or `rows + columns` once it cannot fall by `gain`."""
    start, length, destination = shift
    first, affected_stop = rules.affected_range(start, length, destination)
    above = work.rows[first]
    for row in range(first, rows):
        word = work.order[rules.old_position(row, *shift)]
        _next_row(above, work.masks[word], columns, work.trial)
        above = work.trial
        # The remaining words are unchanged, so the final gain is at most this row's best.
        if row + 1 >= affected_stop and _max_gain(above, work.rows[row + 1], columns) < gain:
            return rows + columns
    return rows + _total_rise(above, columns)


@inner
def _max_gain(row: Bits, other: Bits, columns: int) -> int:
    """Return an upper bound on how far any cell of `row` is below the same cell of `other`."""
    total = 0
    for block in range(bits.blocks_for(columns)):
        total += bits.count_bits(other[block, 0] & ~row[block, 0])
        total += bits.count_bits(row[block, 1] & ~other[block, 1])
    return total


@inner
def _next_row(above: Bits, equal: Bits, columns: int, row: Bits) -> None:
    grew, shrank = ONE, NONE
    for block in range(bits.blocks_for(columns)):
        row[block, 0], row[block, 1], grew, shrank, _ = bits.advance(
            equal[block], above[block, 0], above[block, 1], grew, shrank
        )
        grew, shrank = bits.top_bit(grew), bits.top_bit(shrank)


@inner
def _total_rise(row: Bits, columns: int) -> int:
    """How much a row's last column exceeds its first."""
    total = 0
    for block in range(bits.blocks_for(columns)):
        total += bits.net_rise(row[block, 0], row[block, 1], columns - block * WIDTH)
    return total
