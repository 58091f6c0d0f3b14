"""TERp's shift search, with weighted edits. It returns each pair's cost and its list of edits."""

from typing import Any, NamedTuple

import numpy as np

from mtassay.core.arrays import Flags, Floats, Ids, Offsets
from mtassay.kernels.jit import in_place, inner, int64, kernel
from mtassay.kernels.ragged import Ragged, row_at
from mtassay.kernels.threads import parallel_for
from mtassay.metrics.edits import shift_rules as rules
from mtassay.metrics.edits import weighted_beam as beam
from mtassay.metrics.edits.bit_parallel import Bits
from mtassay.metrics.edits.match_masks import Relation, mask_related
from mtassay.metrics.edits.pairs import as_ragged, max_lengths
from mtassay.metrics.edits.shift_rules import MAX_SHIFT_DISTANCE, MAX_SHIFTS_TRIED, NO_SHIFT, Search
from mtassay.metrics.edits.weighted_beam import (
    CURRENT,
    EXA,
    EXT,
    INF,
    LEX,
    MIS,
    PAR,
    REO,
    SYN,
    Grid,
)
from mtassay.text.tokens import Tokens

# Costs are counted in these units, which hold any cost of up to twelve decimals exactly.
UNIT = 10**12
# An edit's words are the output's from `start` up to `stop` and the reference's from `first` up to
# `end`. A missing word has an empty span in the output, and an extra word in the reference.
EDIT = np.dtype([(name, np.int32) for name in ("pair", "kind", "start", "stop", "first", "end")])


class Matches(NamedTuple):
    """The inexact matches that an alignment may use, and the words that may not shift alone."""

    equals: Relation
    inflections: Relation
    synonyms: Relation
    # Pair k's paraphrases are `phrases[phrase_offsets[k]:phrase_offsets[k + 1]]`, by their `stop`.
    phrases: np.ndarray
    phrase_offsets: Offsets
    # For each word of the vocabulary.
    stop_words: Flags

    @classmethod
    def exact(cls, words: int, pairs: int) -> Matches:
        unrelated, phrases = Relation.none(words), np.empty(0, beam.PHRASE)
        return cls(
            Relation.identity(words),
            unrelated,
            unrelated,
            phrases,
            np.zeros(pairs + 1, np.int64),
            np.zeros(words, bool),
        )


class Alignments(NamedTuple):
    costs: Floats
    limited: Flags
    # EDIT records, sorted by pair. Exact matches are left out.
    edits: np.ndarray


def align(
    tokens: Tokens, outputs: Ids, references: Ids, costs: Floats, matches: Matches
) -> Alignments:
    """Align each pair, given a cost for each class."""
    lengths, sizes = tokens.lengths, max_lengths(tokens, outputs, references)
    units = np.rint(costs * UNIT).astype(np.int64)
    # A relation counts only where it is cheaper than a substitution.
    unrelated = Relation.none(len(matches.stop_words))
    matches = matches._replace(
        inflections=matches.inflections if units[INF] < units[LEX] else unrelated,
        synonyms=matches.synonyms if units[SYN] < units[LEX] else unrelated,
    )
    keys = max(matches.equals.keys, matches.inflections.keys, matches.synonyms.keys)
    totals, limited = np.empty(len(outputs), np.int64), np.empty(len(outputs), bool)
    edits_by_range = {}

    def align_range(start: int, stop: int) -> None:
        workspace = (
            np.zeros(keys, np.uint64),
            Search.allocate(*sizes),
            Grid.allocate(units, matches.phrases, *sizes),
        )
        edits = np.empty(
            2 * (lengths[outputs[start:stop]] + lengths[references[start:stop]]).sum(), EDIT
        )
        texts = as_ragged(tokens), outputs, references
        edits_by_range[start] = edits[
            : _align(start, stop, *texts, matches, *workspace, totals, limited, edits)
        ]

    parallel_for(align_range, len(outputs))
    # NumPy would copy records field by field.
    edits = np.concatenate(
        [edits_by_range[start].view(np.int32) for start in sorted(edits_by_range)]
    )
    return Alignments(totals / UNIT, limited, edits.view(EDIT))


@in_place
def _align(
    start: int,
    stop: int,
    texts: Ragged,
    outputs: Ids,
    references: Ids,
    matches: Matches,
    table: Bits,
    search: Search,
    grid: Grid,
    totals: Offsets,
    limited: Flags,
    edits: np.ndarray,
) -> int:
    written = 0
    for pair in range(start, stop):
        output, reference = row_at(texts, outputs[pair]), row_at(texts, references[pair])
        mask_related(output, reference, matches.equals, table, grid.equal)
        mask_related(output, reference, matches.inflections, table, grid.inflected)
        mask_related(output, reference, matches.synonyms, table, grid.synonymous)
        phrase = grid.ends[0] = matches.phrase_offsets[pair]
        for position in range(len(output)):
            search.stop_words[position] = matches.stop_words[output[position]]
            while (
                phrase < matches.phrase_offsets[pair + 1]
                and grid.phrases[phrase].stop == position + 1
            ):
                phrase += 1
            grid.ends[position + 1] = phrase
        totals[pair], limited[pair], count = _search(
            search, grid, len(output), len(reference), edits[written:]
        )
        for index in range(written, written + count):
            edits[index].pair = pair
        written += count
    return written


@inner
def _search(
    search: Search, grid: Grid, rows: int, columns: int, edits: np.ndarray
) -> tuple[int, bool, int]:
    """The cost, whether the search hit its limit, and the number of edits written."""
    rules.start_search(search, rows, columns)
    beam.lay_out(search, grid, rows, columns)
    budget, shifts, changed = int64(MAX_SHIFTS_TRIED), int64(0), int64(0)
    while True:
        savings = beam.fill(search, grid, changed, rows, columns)
        written = _trace(search, grid, rows, columns, edits, shifts)
        count = rules.list_shifts(search, rows, columns, budget)
        count = _list_phrase_shifts(search, grid, rows, count, budget)
        budget -= count
        limited = budget <= 0 or (count > 0 and shifts == rows + columns)
        # A shift must gain something, and at least pay for itself.
        best, best_gain = int64(-1), max(grid.costs[REO], 1)
        for index in range(0 if limited else count):
            needed = best_gain if rules.wins_tie(search, index, best) else best_gain + 1
            shift = rules.shift_at(search, index, rows)
            gain = beam.try_shift(search, grid, shift, rows, columns, needed)
            if gain >= needed:
                best, best_gain = index, gain
        if best < 0:
            unmatched = rows * grid.costs[EXT] + columns * grid.costs[MIS]
            return unmatched - savings + shifts * grid.costs[REO], limited, written
        start, length, destination = rules.shift_at(search, best, rows)
        _record_shift(search, best, edits[shifts])
        rules.apply_shift(search.order, start, length, destination)
        shifts, changed = shifts + 1, min(start, destination)


@inner
def _list_phrase_shifts(search: Search, grid: Grid, rows: int, count: int, budget: int) -> int:
    """Add the shifts of whole paraphrases."""
    for row in range(rows):
        word = search.order[row]
        for phrase in grid.phrases[grid.ends[word] : grid.ends[word + 1]]:
            length = int64(phrase.stop - phrase.start)
            start, first, end = row + 1 - length, int64(phrase.first), int64(phrase.end)
            if (
                count < budget
                and abs(first - start) <= MAX_SHIFT_DISTANCE
                and beam.phrase_is_at(search.order, phrase, start, NO_SHIFT)
                and not start < search.after_aligned[first + 1] <= start + length
                and search.wrong_output[start : start + length].any()
                and search.wrong_reference[first:end].any()
                and not search.stop_words[phrase.start : phrase.stop].all()
            ):
                count = rules.list_targets(search, start, length, first, end, count)
    return count


@inner
def _record_shift(search: Search, index: int, edit: Any) -> None:
    """Record a shift as an edit. If earlier shifts split its span, record only the first part."""
    shift, length = search.shifts[index], 1
    word = search.order[shift[0]]
    while length < shift[1] and search.order[shift[0] + length] == word + length:
        length += 1
    edit.kind, edit.start, edit.stop = REO, word, word + length
    edit.first, edit.end = shift[3], shift[4]


@inner
def _trace(search: Search, grid: Grid, row: int, column: int, edits: np.ndarray, count: int) -> int:
    """Follow the best path back, writing its edits from `count` on; return the new count."""
    while row > 0 or column > 0:
        kind, height, width = _last_step(search, grid, row, column)
        wrong = kind != EXA
        search.after_aligned[column - width + 1 : column + 1] = row
        search.wrong_output[row - height : row] = wrong
        search.wrong_reference[column - width : column] = wrong
        if wrong:
            edit = edits[count]
            edit.stop = search.order[row - 1] + 1 if row > 0 else 0
            edit.kind, edit.start = kind, edit.stop - height
            edit.first, edit.end = column - width, column
            count += 1
        row, column = row - height, column - width
    return count


@kernel(inline="always")
def _last_step(search: Search, grid: Grid, row: int, column: int) -> tuple[int, int, int]:
    """The class of the step into a cell, and its words on each side. Ties go as in TER."""
    if row == 0:
        return MIS, 0, 1
    word, saved = search.order[row - 1], grid.cells[CURRENT, grid.bases[row] + column]
    over = grid.bases[row - 1] + column
    if search.firsts[row - 1] < column <= search.stops[row - 1]:
        kind = beam.match_class(grid, word, column - 1)
        if saved == grid.cells[CURRENT, over - 1] + grid.savings[kind]:
            return kind, 1, 1
        for index in range(grid.ends[word], grid.ends[word + 1]):
            phrase = grid.phrases[index]
            if phrase.end == column and saved == beam.phrase_savings(
                search, grid, index, row, NO_SHIFT, row
            ):
                return PAR, phrase.stop - phrase.start, phrase.end - phrase.first
    if column < search.stops[row - 1] and saved == grid.cells[CURRENT, over]:
        return EXT, 1, 0
    return MIS, 0, 1
