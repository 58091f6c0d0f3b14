"""The CharacTER metric (Wang et al. 2016): word shifts, and then edit distance in characters."""

from typing import NamedTuple

import numpy as np

from mtassay.core.arrays import Flags, Floats, Ids
from mtassay.kernels.jit import in_place, inner
from mtassay.kernels.ragged import Ragged, row_at
from mtassay.kernels.threads import parallel_for
from mtassay.metrics.base import MeanMetric, sign
from mtassay.metrics.batch import Batch
from mtassay.metrics.edits.bit_parallel import Bits
from mtassay.metrics.edits.character_shifts import Workspace, reorder
from mtassay.metrics.edits.levenshtein import distance
from mtassay.metrics.edits.pairs import Pairs, as_ragged, max_lengths
from mtassay.metrics.edits.rates import ShiftSearchMetric
from mtassay.metrics.tokens import WHITESPACE


class Character(ShiftSearchMetric, MeanMetric):
    """The statistics are the score, 1, and 1 if the shift search hit its limit."""

    name = "character"
    label = "CharacTER"
    higher_is_better = False

    def scores(self, batch: Batch) -> Floats:
        return 100 * Pairs.of(batch).least(_rates(batch)[0])

    def statistics(self, batch: Batch) -> Floats:
        return np.column_stack([super().statistics(batch), Pairs.of(batch).most(_rates(batch)[1])])

    def signature(self, references: int) -> str:
        return sign(references, "case:mixed", "tok:none")


class _CharacterBuffers(NamedTuple):
    """Preallocated arrays for the edit distance in characters, reused for each pair."""

    lines: Ids
    shifted: Ids
    table: Bits
    carries: Bits


def _rates(batch: Batch) -> tuple[Floats, Flags]:
    return batch.memo(Character, lambda: _rate_pairs(batch))


def _rate_pairs(batch: Batch) -> tuple[Floats, Flags]:
    tokens, pairs = batch.words(WHITESPACE), Pairs.of(batch)
    spellings = tokens.spellings
    rates, limited = np.empty(len(pairs)), np.zeros(len(pairs), bool)
    sizes = len(spellings.offsets), *max_lengths(tokens, pairs.outputs, pairs.references)
    symbols = spellings.ids.max(initial=0) + 1
    letters = np.diff(batch.characters.offsets).max(initial=0) + 1

    def rate(start: int, stop: int) -> None:
        part = slice(start, stop)
        buffers = _CharacterBuffers(
            np.empty((2, letters), np.int32),
            np.empty(sizes[1], np.int32),
            np.zeros(symbols, np.uint64),
            np.empty((letters, 2), np.uint64),
        )
        texts = as_ragged(tokens), spellings, pairs.outputs[part], pairs.references[part]
        _rate(*texts, Workspace.allocate(*sizes), buffers, rates[part], limited[part])

    parallel_for(rate, len(pairs))
    return rates, limited


@in_place
def _rate(
    texts: Ragged,
    spellings: Ragged,
    outputs: Ids,
    references: Ids,
    workspace: Workspace,
    buffers: _CharacterBuffers,
    rates: Floats,
    limited: Flags,
) -> None:
    for pair in range(len(rates)):
        output, reference = row_at(texts, outputs[pair]), row_at(texts, references[pair])
        if len(output) == 0 or len(reference) == 0:
            rates[pair] = 1.0
            continue
        limited[pair] = reorder(output, reference, spellings, workspace)
        shifted = buffers.shifted[: len(output)]
        for position in range(len(output)):
            shifted[position] = output[workspace.order[position]]
        output_line = buffers.lines[0, : _write_line(shifted, spellings, buffers.lines[0])]
        reference_line = buffers.lines[1, : _write_line(reference, spellings, buffers.lines[1])]
        edits = distance(output_line, reference_line, buffers.table, buffers.carries)
        rates[pair] = min(1.0, (edits + _shift_cost(output, shifted, spellings)) / len(output_line))


@inner
def _write_line(words: Ids, spellings: Ragged, line: Ids) -> int:
    """Write the words with single spaces between them, and return the length."""
    size = 0
    for word in words:
        for letter in row_at(spellings, word):
            line[np.uint64(size)] = letter
            size += 1
    return size - 1


@inner
def _shift_cost(output: Ids, shifted: Ids, spellings: Ragged) -> float:
    """The mean word length of each run that stands later in `shifted` than in `output`."""
    cost, position, size = 0.0, 0, len(output)
    while position < size:
        later = position
        while later < size and shifted[later] != output[position]:
            later += 1
        if later in (position, size):
            position += 1
            continue
        length = letters = 0
        while later + length < size and shifted[later + length] == output[position + length]:
            letters += len(row_at(spellings, shifted[later + length])) - 1
            length += 1
        cost += letters / length
        position += length
    return cost
