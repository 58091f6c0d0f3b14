"""The beam under weighted edits, with related words and paraphrases.

A cell holds savings: the cost of calling every word so far extra or missing, less the cost of the
best path. Extra and missing words then add nothing, and a row is a running maximum.
"""

from typing import Any, NamedTuple

import numpy as np

from mtassay.core.arrays import Ids, Offsets
from mtassay.kernels.jit import kernel
from mtassay.metrics.edits.bit_parallel import (
    NONE,
    ONE,
    WIDTH,
    Bits,
    Word,
    inner,
    low_bits,
    lowest_bit,
)
from mtassay.metrics.edits.match_masks import empty_links, linked, window
from mtassay.metrics.edits.shift_rules import BEAM, NO_SHIFT, Search, Shift, origin

# The kinds of edit, which are the error classes.
CLASSES = ("exa", "mis", "ext", "lex", "inf", "reo", "syn", "par")
EXA, MIS, EXT, LEX, INF, REO, SYN, PAR = range(len(CLASSES))

# A paraphrase in a pair: the spans of its words on both sides, and its cost.
PHRASE = np.dtype(
    [*((name, np.int32) for name in ("start", "stop", "first", "end")), ("cost", np.int64)],
    align=True,
)
CURRENT, TRIAL = 0, 1
UNREACHED = -(2**62)


class Grid(NamedTuple):
    """Room for the alignment of one pair after another."""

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
    def sized(cls, costs: Offsets, phrases: np.ndarray, outputs: int, references: int) -> Grid:
        savings = costs[MIS] + costs[EXT] - costs
        return cls(
            costs,
            savings,
            empty_links(outputs, references),
            empty_links(outputs, references),
            empty_links(outputs, references),
            np.empty((2, 2 * (references + 1 + (BEAM + 1) * outputs)), np.int64),
            np.empty(outputs + 1, np.int64),
            phrases,
            np.empty(outputs + 1, np.int64),
        )


@inner
def lay_out(search: Search, grid: Grid, rows: int, columns: int) -> None:
    """Give each row its cells, and let the search know of every kind of match."""
    size = 0
    for row in range(rows + 1):
        grid.bases[row] = size - search.firsts[row]
        size += search.stops[row] - search.firsts[row]
    grid.cells[CURRENT, : columns + 1] = 0
    for word in range(rows):
        for block in range(columns // WIDTH + 2):
            related = grid.inflected[word, block] | grid.synonymous[word, block]
            search.links[word, block] = grid.equal[word, block] | related


@kernel(inline="always")
def match_class(grid: Grid, word: int, column: int) -> int:
    """The cheapest class for an output word set against a reference word, the first on a tie."""
    if linked(grid.equal, word, column):
        return EXA
    kind = INF if linked(grid.inflected, word, column) else LEX
    return (
        SYN
        if grid.costs[SYN] < grid.costs[kind] and linked(grid.synonymous, word, column)
        else kind
    )


@inner
def fill(search: Search, grid: Grid, changed: int, rows: int, columns: int) -> int:
    """Work out the rows after `changed`, and give the savings of the whole."""
    for row in range(changed + 1, rows + 1):
        _fill_row(search, grid, row, NO_SHIFT, rows)
    return grid.cells[CURRENT, grid.bases[rows] + columns]


@inner
def try_shift(
    search: Search, grid: Grid, shift: Shift, rows: int, columns: int, needed: int
) -> int:
    """What a shift gains, or UNREACHED as soon as that cannot be as much as `needed`."""
    start, length, destination = shift
    unchanged, settled = min(start, destination), max(start, destination) + length
    has_phrases = grid.ends[rows] > grid.ends[0]
    for row in range(unchanged + 1, rows + 1):
        _fill_row(search, grid, row, shift, unchanged)
        # The same words follow, so the end gains no more than this row's best column does,
        # unless a paraphrase leaps the row.
        if row >= settled and not has_phrases and _lead(search, grid, row) < needed:
            return UNREACHED
    end = grid.bases[rows] + columns
    return grid.cells[TRIAL, end] - grid.cells[CURRENT, end]


@kernel(inline="always")
def _fill_row(search: Search, grid: Grid, row: int, shift: Shift, unchanged: int) -> None:
    """Rows after `unchanged` go to the trial beam."""
    word = search.order[origin(row - 1, shift[0], shift[1], shift[2])]
    first, stop, stop_above = search.firsts[row], search.stops[row], search.stops[row - 1]
    low, high = max(first, search.firsts[row - 1] + 1), min(stop, stop_above + 1)
    cells, above = grid.cells[int(row > unchanged)], grid.cells[int(row - 1 > unchanged)]
    base, base_above = grid.bases[row], grid.bases[row - 1]
    if first < low:
        cells[base + first] = above[base_above + first]
    # The row above never falls, so neither does this one: substitutions need no running maximum.
    covered, substitution = min(stop, stop_above), grid.savings[LEX]
    over, place = Word(base_above + low - 1), Word(base + low)
    for step in range(Word(max(0, covered - low))):
        cells[place + step] = max(above[over + step] + substitution, above[over + step + ONE])
    if covered < stop:
        diagonal = above[base_above + covered - 1] + substitution
        left = cells[base + covered - 1] if first < covered else UNREACHED
        cells[base + covered : base + stop] = max(diagonal, left)

    for index in range(grid.ends[word], grid.ends[word + 1]):
        column = grid.phrases[index].end
        if low <= column < high:
            saved = through_phrase(search, grid, index, row, shift, unchanged)
            _lift(cells, base + column, base + stop, saved)
    for block in range(low, high, WIDTH):
        matches = window(search.links, word, block - 1) & low_bits(high - block)
        while matches != NONE:
            column = block + lowest_bit(matches)
            matches &= matches - ONE
            saving = grid.savings[match_class(grid, word, column - 1)]
            _lift(cells, base + column, base + stop, above[base_above + column - 1] + saving)


@kernel(inline="always")
def _lift(cells: Offsets, first: int, stop: int, least: int) -> None:
    """What a step saves holds for the rest of its row too."""
    for place in range(Word(first), Word(stop)):
        if cells[place] >= least:
            break
        cells[place] = least


@kernel(inline="always")
def _lead(search: Search, grid: Grid, row: int) -> int:
    """The most by which a cell of the trial row is ahead of the current one."""
    first, stop = grid.bases[row] + search.firsts[row], grid.bases[row] + search.stops[row]
    trial, current = grid.cells[TRIAL, first:stop], grid.cells[CURRENT, first:stop]
    lead = UNREACHED
    for column in range(len(trial)):
        lead = max(lead, trial[column] - current[column])
    return lead


@inner
def through_phrase(
    search: Search, grid: Grid, index: int, row: int, shift: Shift, unchanged: int
) -> int:
    """The savings at a paraphrase's end in `row`, if its words stand together within the beam."""
    phrase = grid.phrases[index]
    top = row - (phrase.stop - phrase.start)
    if not (
        stands_at(search.order, phrase, top, shift)
        and search.firsts[top] <= phrase.first < search.stops[top]
    ):
        return UNREACHED
    unmatched = (row - top) * grid.costs[EXT] + (phrase.end - phrase.first) * grid.costs[MIS]
    return (
        grid.cells[int(top > unchanged), grid.bases[top] + phrase.first] + unmatched - phrase.cost
    )


@inner
def stands_at(order: Ids, phrase: Any, place: int, shift: Shift) -> bool:
    if place < 0:
        return False
    for step in range(phrase.stop - phrase.start):
        if order[origin(place + step, *shift)] != phrase.start + step:
            return False
    return True
