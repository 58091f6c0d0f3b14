"""TERp's weighted edit-distance matrix, within the beam, with related words and paraphrases.

A cell holds savings: the cost of counting every word so far as extra or missing, minus the cost of
the best path. Extra and missing words then add nothing, and a row is a running maximum.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import uint64

from mtassay.core.arrays import Ids, Offsets
from mtassay.kernels.jit import inner, kernel
from mtassay.metrics.edits.bit_parallel import NONE, ONE, WIDTH, Bits, low_bits, lowest_bit
from mtassay.metrics.edits.match_masks import empty_masks, is_match, window
from mtassay.metrics.edits.shift_rules import (
    BEAM,
    NO_SHIFT,
    Search,
    Shift,
    affected_range,
    old_position,
)

# The kinds of edit, which are also the error classes: exact match, missing word, extra word,
# lexical substitution, inflection, reordering, synonym and paraphrase.
CLASSES = ("exa", "mis", "ext", "lex", "inf", "reo", "syn", "par")
EXA, MIS, EXT, LEX, INF, REO, SYN, PAR = range(len(CLASSES))

# A paraphrase in a pair: the output's words `start:stop`, the reference's `first:end`, and a cost.
PHRASE = np.dtype(
    [*((name, np.int32) for name in ("start", "stop", "first", "end")), ("cost", np.int64)],
    align=True,
)
CURRENT, TRIAL = 0, 1
UNREACHED = -(2**62)


class Grid(NamedTuple):
    """Preallocated arrays, reused for each pair."""

    # Each class's cost, and what a step of that class saves: whole numbers, so that ties are exact.
    costs: Offsets
    savings: Offsets
    equal: Bits
    inflected: Bits
    synonymous: Bits
    # The current beam and a trial one: row i has column j at `bases[i] + j`.
    cells: Offsets
    bases: Offsets
    # The paraphrases whose output ends with position i are `phrases[ends[i]:ends[i + 1]]`.
    phrases: np.ndarray
    ends: Offsets

    @classmethod
    def allocate(cls, costs: Offsets, phrases: np.ndarray, outputs: int, references: int) -> Grid:
        savings = costs[MIS] + costs[EXT] - costs
        return cls(
            costs,
            savings,
            empty_masks(outputs, references),
            empty_masks(outputs, references),
            empty_masks(outputs, references),
            np.empty((2, 2 * (references + 1 + (BEAM + 1) * outputs)), np.int64),
            np.empty(outputs + 1, np.int64),
            phrases,
            np.empty(outputs + 1, np.int64),
        )


@inner
def lay_out(search: Search, grid: Grid, rows: int, columns: int) -> None:
    """Assign each row its cells, and merge all kinds of match into `search.masks`."""
    size = 0
    for row in range(rows + 1):
        grid.bases[row] = size - search.firsts[row]
        size += search.stops[row] - search.firsts[row]
    grid.cells[CURRENT, : columns + 1] = 0
    for word in range(rows):
        for block in range(columns // WIDTH + 2):
            related = grid.inflected[word, block] | grid.synonymous[word, block]
            search.masks[word, block] = grid.equal[word, block] | related


@kernel(inline="always")
def match_class(grid: Grid, word: int, column: int) -> int:
    """The cheapest class for an output word set against a reference word, the first on a tie."""
    if is_match(grid.equal, word, column):
        return EXA
    kind = INF if is_match(grid.inflected, word, column) else LEX
    if grid.costs[SYN] < grid.costs[kind] and is_match(grid.synonymous, word, column):
        return SYN
    return kind


@inner
def fill(search: Search, grid: Grid, changed: int, rows: int, columns: int) -> int:
    """Recompute the rows after `changed`, and return the savings of the whole pair."""
    for row in range(changed + 1, rows + 1):
        _fill_row(search, grid, row, NO_SHIFT, rows)
    return grid.cells[CURRENT, grid.bases[rows] + columns]


@inner
def try_shift(
    search: Search, grid: Grid, shift: Shift, rows: int, columns: int, needed: int
) -> int:
    """What a shift gains, or UNREACHED as soon as that cannot be as much as `needed`."""
    start, length, destination = shift
    unchanged, affected_stop = affected_range(start, length, destination)
    has_phrases = grid.ends[rows] > grid.ends[0]
    for row in range(unchanged + 1, rows + 1):
        _fill_row(search, grid, row, shift, unchanged)
        # The remaining words are unchanged, so the final gain is at most this row's best. That does
        # not hold if a paraphrase spans the row.
        if row >= affected_stop and not has_phrases and _max_gain(search, grid, row) < needed:
            return UNREACHED
    end = grid.bases[rows] + columns
    return grid.cells[TRIAL, end] - grid.cells[CURRENT, end]


@kernel(inline="always")
def _fill_row(search: Search, grid: Grid, row: int, shift: Shift, unchanged: int) -> None:
    """Rows after `unchanged` go to the trial beam."""
    word = search.order[old_position(row - 1, shift[0], shift[1], shift[2])]
    first, stop, stop_above = search.firsts[row], search.stops[row], search.stops[row - 1]
    low, high = max(first, search.firsts[row - 1] + 1), min(stop, stop_above + 1)
    cells, above = grid.cells[int(row > unchanged)], grid.cells[int(row - 1 > unchanged)]
    base, base_above = grid.bases[row], grid.bases[row - 1]
    if first < low:
        cells[base + first] = above[base_above + first]
    # The row above never falls, so neither does this one: substitutions need no running maximum.
    covered, substitution = min(stop, stop_above), grid.savings[LEX]
    over, position = uint64(base_above + low - 1), uint64(base + low)
    for step in range(uint64(max(0, covered - low))):
        cells[position + step] = max(above[over + step] + substitution, above[over + step + ONE])
    if covered < stop:
        diagonal = above[base_above + covered - 1] + substitution
        left = cells[base + covered - 1] if first < covered else UNREACHED
        cells[base + covered : base + stop] = max(diagonal, left)

    for index in range(grid.ends[word], grid.ends[word + 1]):
        column = grid.phrases[index].end
        if low <= column < high:
            saved = phrase_savings(search, grid, index, row, shift, unchanged)
            _raise_cells(cells, base + column, base + stop, saved)
    for block in range(low, high, WIDTH):
        matches = window(search.masks, word, block - 1) & low_bits(high - block)
        while matches != NONE:
            column = block + lowest_bit(matches)
            matches &= matches - ONE
            saving = grid.savings[match_class(grid, word, column - 1)]
            _raise_cells(cells, base + column, base + stop, above[base_above + column - 1] + saving)


@kernel(inline="always")
def _raise_cells(cells: Offsets, first: int, stop: int, least: int) -> None:
    """Raise the rest of a row to at least `least`, to keep it a running maximum."""
    for position in range(uint64(first), uint64(stop)):
        if cells[position] >= least:
            break
        cells[position] = least


@kernel(inline="always")
def _max_gain(search: Search, grid: Grid, row: int) -> int:
    """The most by which a cell of the trial row is ahead of the current one."""
    first, stop = grid.bases[row] + search.firsts[row], grid.bases[row] + search.stops[row]
    trial, current = grid.cells[TRIAL, first:stop], grid.cells[CURRENT, first:stop]
    lead = UNREACHED
    for column in range(len(trial)):
        lead = max(lead, trial[column] - current[column])
    return lead


@inner
def phrase_savings(
    search: Search, grid: Grid, index: int, row: int, shift: Shift, unchanged: int
) -> int:
    """The savings at a paraphrase's end in `row`, if its words stand together within the beam."""
    phrase = grid.phrases[index]
    top = row - (phrase.stop - phrase.start)
    if not (
        phrase_is_at(search.order, phrase, top, shift)
        and search.firsts[top] <= phrase.first < search.stops[top]
    ):
        return UNREACHED
    unmatched = (row - top) * grid.costs[EXT] + (phrase.end - phrase.first) * grid.costs[MIS]
    return (
        grid.cells[int(top > unchanged), grid.bases[top] + phrase.first] + unmatched - phrase.cost
    )


@inner
def phrase_is_at(order: Ids, phrase: Any, position: int, shift: Shift) -> bool:
    if position < 0:
        return False
    for step in range(phrase.stop - phrase.start):
        if order[old_position(position + step, *shift)] != phrase.start + step:
            return False
    return True
