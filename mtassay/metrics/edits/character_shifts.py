"""CharacTER's search for word shifts (Wang et al. 2016), which has no beam and no size limit."""

from typing import NamedTuple

import numpy as np

from mtassay.core.arrays import Ids
from mtassay.kernels.ragged import Ragged
from mtassay.metrics.edits.bit_parallel import (
    ALL,
    NONE,
    ONE,
    WIDTH,
    Bits,
    advance,
    blocks_for,
    count_bits,
    inner,
    low_bits,
    lowest_bit,
    top_bit,
    wide,
)
from mtassay.metrics.edits.match_masks import empty_links, link_equal, linked
from mtassay.metrics.edits.pairs import text_at
from mtassay.metrics.edits.shift_rules import NO_SHIFT, Shift, move, origin

# The search for a pair ends, and is flagged, after this many steps of 64 cells: about a second.
MAX_STEPS = 400_000_000


class Reordering(NamedTuple):
    """Room for the search of one pair after another."""

    table: Bits
    links: Bits
    # The output's positions, as the shifts so far have arranged them.
    order: Ids
    # Rows × blocks × (rises, falls) for that order, and one such row for trying a shift.
    rows: Bits
    trial: Bits

    @classmethod
    def sized(cls, vocabulary: int, outputs: int, references: int) -> Reordering:
        links = empty_links(outputs, references)
        rows = np.empty((outputs + 1, links.shape[1], 2), np.uint64)
        rows[0] = ALL, NONE
        table, order = np.zeros(vocabulary, np.uint64), np.empty(outputs, np.int32)
        return cls(table, links, order, rows, rows[0].copy())


@inner
def reorder(output: Ids, reference: Ids, spellings: Ragged, room: Reordering) -> bool:
    """Leave the shifted output in `room.order`, and say whether the search met the limit."""
    rows, columns = len(output), len(reference)
    link_equal(output, reference, room.table, room.links)
    for position in range(rows):
        room.order[position] = position
    distance = _fill(room, wide(0), rows, columns)
    rate, steps = distance / columns, wide(MAX_STEPS)
    while rate > 0 and steps > 0:
        # The rate is kept by subtraction, as in the reference implementation: once rounding has
        # left it too high, a shift that gains nothing is taken.
        bound = distance if rate > distance / columns else distance - 1
        shift, steps = _best_shift(output, spellings, room, columns, distance, bound, steps)
        start, length, destination = shift
        if length == 0:
            break
        move(room.order, start, length, destination)
        distance = _fill(room, min(start, destination), rows, columns)
        rate -= rate - distance / columns
    return steps <= 0


@inner
def _best_shift(
    output: Ids,
    spellings: Ragged,
    room: Reordering,
    columns: int,
    distance: int,
    bound: int,
    steps: int,
) -> tuple[Shift, int]:
    """The shift to the least distance up to `bound` (length 0 if none), and the steps left."""
    rows, blocks = len(output), blocks_for(columns)
    best = NO_SHIFT
    for start in range(rows):
        for block in range(blocks):
            matches = room.links[room.order[start], block]
            while matches != NONE and steps > 0:
                column = block * WIDTH + lowest_bit(matches)
                matches &= matches - ONE
                if column == start:
                    continue
                length = _run(room, start, column, min(rows - start, columns - column))
                destination = min(column, rows - length)
                steps -= length
                # Each word that moves, or is passed, can mend two edits at most.
                least = distance - 2 * min(length, abs(destination - start))
                if least > bound:
                    continue
                shift = (start, length, destination)
                wins_tie = best[1] == 0 or _sorts_later(output, spellings, room.order, shift, best)
                needed = bound if wins_tie else bound - 1
                steps -= (rows - min(start, destination)) * blocks
                if least <= needed:
                    shifted = _try(room, shift, rows, columns, distance - needed)
                    if shifted <= needed:
                        best, bound = shift, shifted
    return best, steps


@inner
def _run(room: Reordering, start: int, column: int, most: int) -> int:
    length = 1
    while length < most and linked(room.links, room.order[start + length], column + length):
        length += 1
    return length


@inner
def _sorts_later(output: Ids, spellings: Ragged, order: Ids, one: Shift, other: Shift) -> bool:
    """Whether the words after one shift sort after those after the other, as lists of strings."""
    first = min(one[0], one[2], other[0], other[2])
    for position in range(first, len(output)):
        word = output[order[origin(position, *one)]]
        rival = output[order[origin(position, *other)]]
        if word != rival:
            letters, rivals = text_at(spellings, word), text_at(spellings, rival)
            for place in range(min(len(letters), len(rivals)) - 1):
                if letters[place] != rivals[place]:
                    return letters[place] > rivals[place]
            return len(letters) > len(rivals)
    return False


@inner
def _fill(room: Reordering, changed: int, rows: int, columns: int) -> int:
    """Work out the rows after `changed`, and give the distance."""
    for row in range(changed, rows):
        _next_row(room.rows[row], room.links[room.order[row]], columns, room.rows[row + 1])
    return rows + _rise(room.rows[rows], columns)


@inner
def _try(room: Reordering, shift: Shift, rows: int, columns: int, gain: int) -> int:
    """The distance after a shift, or more than any as soon as it cannot gain that much."""
    start, length, destination = shift
    first, settled = min(start, destination), max(start, destination) + length
    above = room.rows[first]
    for row in range(first, rows):
        _next_row(above, room.links[room.order[origin(row, *shift)]], columns, room.trial)
        above = room.trial
        # The same words follow, so the end gains no more than this row's best column does.
        if row + 1 >= settled and _lead(above, room.rows[row + 1], columns) < gain:
            return rows + columns
    return rows + _rise(above, columns)


@inner
def _lead(row: Bits, other: Bits, columns: int) -> int:
    """No column of a row is further than this below the other's."""
    total = 0
    for block in range(blocks_for(columns)):
        total += count_bits(other[block, 0] & ~row[block, 0])
        total += count_bits(row[block, 1] & ~other[block, 1])
    return total


@inner
def _next_row(above: Bits, equal: Bits, columns: int, row: Bits) -> None:
    grew, shrank = ONE, NONE
    for block in range(blocks_for(columns)):
        row[block, 0], row[block, 1], grew, shrank, _ = advance(
            equal[block], above[block, 0], above[block, 1], grew, shrank
        )
        grew, shrank = top_bit(grew), top_bit(shrank)


@inner
def _rise(row: Bits, columns: int) -> int:
    """How much a row's last column exceeds its first."""
    total = 0
    for block in range(blocks_for(columns)):
        used = low_bits(columns - block * WIDTH)
        total += count_bits(row[block, 0] & used) - count_bits(row[block, 1] & used)
    return total
