"""TER's shift search, where every edit costs 1, with each row of the beam in one 64-bit integer.

The bits stand for the columns after the row's anchor column. Columns outside the beam are taken to
rise by one each and to match nothing, so that no path through them beats one within it. Paths are
compared by savings: the sum of both lengths, minus the edit distance.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import uint64

from mtassay.core.arrays import Flags, Ids, Offsets
from mtassay.kernels.jit import in_place, inner, int64, kernel
from mtassay.kernels.ragged import Ragged, row_at
from mtassay.kernels.threads import parallel_for
from mtassay.metrics.edits import shift_rules as rules
from mtassay.metrics.edits.bit_parallel import NONE, ONE, Bits, advance, count_bits, low_bits
from mtassay.metrics.edits.match_masks import is_match, mask_equal, window
from mtassay.metrics.edits.pairs import as_ragged, max_lengths
from mtassay.metrics.edits.shift_rules import BEAM, MAX_SHIFTS_TRIED, Search
from mtassay.text.tokens import Tokens

# What each row takes from the beam's shape. The last three are masks: the columns of the row above
# that the anchor passes, those that a diagonal step can reach, and those within the beam.
_SHAPE = np.dtype([(name, uint64) for name in ("anchor", "slide", "passed", "reach", "within")])
# A row's columns that do not rise, those that fall, how many of both lie before its anchor, and
# the columns whose path comes diagonally or from above.
_ROW = np.dtype(
    [("flats", "u8"), ("falls", "u8"), ("saved", "i8"), ("diagonal", "u8"), ("down", "u8")]
)


class _Beam(NamedTuple):
    shapes: np.ndarray
    rows: np.ndarray


def fits(outputs: Offsets, references: Offsets) -> Flags:
    """Whether pairs of these lengths have a beam narrow enough for this search."""
    return (references <= 2 * BEAM * outputs) | (outputs == 0)


def count_edits(tokens: Tokens, outputs: Ids, references: Ids) -> tuple[Ids, Flags]:
    """Each pair's edits, and whether its search hit the limit. Every pair must fit."""
    edits, limited = np.empty(len(outputs), np.int32), np.empty(len(outputs), bool)
    rows, columns = max_lengths(tokens, outputs, references)

    def count(start: int, stop: int) -> None:
        part, table = slice(start, stop), np.zeros(len(tokens.spellings.offsets), uint64)
        beam = _Beam(np.zeros(rows + 1, _SHAPE), np.zeros(rows + 1, _ROW))
        workspace = table, Search.allocate(rows, columns), beam
        _count(
            as_ragged(tokens),
            outputs[part],
            references[part],
            *workspace,
            edits[part],
            limited[part],
        )

    parallel_for(count, len(outputs))
    return edits, limited


@in_place
def _count(
    texts: Ragged,
    outputs: Ids,
    references: Ids,
    table: Bits,
    search: Search,
    beam: _Beam,
    edits: Ids,
    limited: Flags,
) -> None:
    for pair in range(len(outputs)):
        output, reference = row_at(texts, outputs[pair]), row_at(texts, references[pair])
        mask_equal(output, reference, table, search.masks)
        edits[pair], limited[pair] = _search(search, beam, len(output), len(reference))


@inner
def _search(search: Search, beam: _Beam, rows: int, columns: int) -> tuple[int, bool]:
    rules.start_search(search, rows, columns)
    _set_row_shapes(search, beam, rows)
    budget, shifts, changed = int64(MAX_SHIFTS_TRIED), 0, int64(0)
    while True:
        savings = _fill(search, beam, changed, rows)
        _trace(search, beam, rows, columns)
        count = rules.list_shifts(search, rows, columns, budget)
        budget -= count
        best, best_savings = int64(-1), savings + 1
        for index in range(count if budget > 0 else 0):
            needed = best_savings if rules.wins_tie(search, index, best) else best_savings + 1
            shifted = _try_shift(search, beam, index, rows, savings, needed)
            if shifted >= needed:
                best, best_savings = index, shifted
        if best < 0:
            return shifts + rows + columns - savings, budget <= 0
        start, length, destination = rules.shift_at(search, best, rows)
        rules.apply_shift(search.order, start, length, destination)
        shifts, changed = shifts + 1, min(start, destination)


@inner
def _set_row_shapes(search: Search, beam: _Beam, rows: int) -> None:
    above = 0
    for row in range(1, rows + 1):
        anchor = max(search.firsts[row] - 1, search.firsts[row - 1])
        shape = beam.shapes[row]
        shape.anchor, shape.slide, shape.passed = anchor, anchor - above, low_bits(anchor - above)
        shape.reach = low_bits(search.stops[row - 1] - anchor)
        shape.within = low_bits(search.stops[row] - 1 - anchor)
        above = anchor


@kernel(inline="always")
def _step(
    masks: Bits, word: int, shape: Any, flats: uint64, falls: uint64, saved: int
) -> tuple[uint64, uint64, int, uint64, uint64]:
    """Return the next row's _ROW fields."""
    saved += count_bits(flats & shape.passed) + count_bits(falls & shape.passed)
    equal = window(masks, word, shape.anchor) & shape.reach
    rises, falls, grew, _, level = advance(
        equal, ~(flats >> shape.slide), falls >> shape.slide, ONE, NONE
    )
    diagonal = (equal | ~level) & shape.reach
    return ~rises & shape.within, falls & shape.within, saved, diagonal, grew & shape.reach


@inner
def _fill(search: Search, beam: _Beam, changed: int, rows: int) -> int:
    """Recompute the rows after `changed`, and return the savings."""
    above = beam.rows[changed]
    flats, falls, saved = above.flats, above.falls, above.saved
    for row in range(changed + 1, rows + 1):
        flats, falls, saved, diagonal, down = _step(
            search.masks, search.order[row - 1], beam.shapes[row], flats, falls, saved
        )
        kept = beam.rows[row]
        kept.flats, kept.falls, kept.saved = flats, falls, saved
        kept.diagonal, kept.down = diagonal, down
    return saved + count_bits(flats) + count_bits(falls)


@inner
def _try_shift(
    search: Search, beam: _Beam, index: int, rows: int, savings: int, needed: int
) -> int:
    """The savings after a listed shift, or 0 as soon as they cannot reach `needed`."""
    start, length, destination = rules.shift_at(search, index, rows)
    first, affected_stop = rules.affected_range(start, length, destination)
    above = beam.rows[first]
    flats, falls, saved = above.flats, above.falls, above.saved
    for row in range(first + 1, rows + 1):
        word = search.order[uint64(rules.old_position(row - 1, start, length, destination))]
        flats, falls, saved, _, _ = _step(
            search.masks, word, beam.shapes[uint64(row)], flats, falls, saved
        )
        if row >= affected_stop:
            # The remaining words are unchanged, so the final gain is at most this row's best.
            old = beam.rows[uint64(row)]
            ahead = count_bits(flats & ~old.flats) + count_bits(falls & ~old.falls)
            if savings + saved - old.saved + ahead < needed:
                return 0
    return saved + count_bits(flats) + count_bits(falls)


@inner
def _trace(search: Search, beam: _Beam, row: int, column: int) -> None:
    """Follow the best path back: a match or substitution first, then an extra word."""
    while row > 0 or column > 0:
        bit = column - int64(beam.shapes[row].anchor) - 1
        here = ONE << uint64(max(bit, 0))
        if row > 0 and bit >= 0 and beam.rows[row].diagonal & here:
            wrong = not is_match(search.masks, search.order[row - 1], column - 1)
            search.after_aligned[column] = row
            row, column = row - 1, column - 1
            search.wrong_output[row] = search.wrong_reference[column] = wrong
        elif row > 0 and (bit < 0 or beam.rows[row].down & here):
            row -= 1
            search.wrong_output[row] = True
        else:
            search.after_aligned[column] = row
            column -= 1
            search.wrong_reference[column] = True
