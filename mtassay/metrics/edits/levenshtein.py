"""Levenshtein distance between sequences of word ids or code points, in linear memory."""

from collections.abc import Sequence

import numpy as np

from mtassay.core.arrays import Ids
from mtassay.kernels.jit import in_place, inner
from mtassay.kernels.ragged import Ragged, row_at
from mtassay.kernels.threads import parallel_for
from mtassay.metrics.edits.bit_parallel import (
    ALL,
    NONE,
    ONE,
    WIDTH,
    Bits,
    advance,
    net_rise,
    top_bit,
)
from mtassay.metrics.edits.match_masks import mark, unmark
from mtassay.metrics.edits.pairs import as_ragged
from mtassay.text.tokens import Tokens, characters_of


def distances(sequences: Tokens | Ragged, firsts: Ids, seconds: Ids) -> Ids:
    """The distance between sequences `firsts[k]` and `seconds[k]`, for each k."""
    ids, offsets = sequences.ids, sequences.offsets
    firsts, seconds = (np.ascontiguousarray(side, np.int32) for side in (firsts, seconds))
    result = np.empty(len(firsts), np.int32)
    symbols, longest = ids.max(initial=0) + 1, np.diff(offsets).max(initial=0)

    def compute_range(start: int, stop: int) -> None:
        table, carries = np.zeros(symbols, np.uint64), np.empty((longest, 2), np.uint64)
        part = slice(start, stop)
        _distances(as_ragged(sequences), firsts[part], seconds[part], table, carries, result[part])

    parallel_for(compute_range, len(result))
    return result


def text_distances(firsts: Sequence[str], seconds: Sequence[str]) -> Ids:
    """The distance in characters between the texts of each pair."""
    rows = np.arange(len(firsts), dtype=np.int32)
    return distances(characters_of([*firsts, *seconds]), rows, rows + len(firsts))


@inner
def distance(first: Ids, second: Ids, table: Bits, carries: Bits) -> int:
    """`table` has a zero per symbol, and is left so. `carries` is scratch, as long as `first`."""
    head, tail, shorter = 0, 0, min(len(first), len(second))
    while head < shorter and first[head] == second[head]:
        head += 1
    while head + tail < shorter and first[len(first) - 1 - tail] == second[len(second) - 1 - tail]:
        tail += 1
    rows, columns = first[head : len(first) - tail], second[head : len(second) - tail]
    for row in range(len(rows)):
        carries[row, 0], carries[row, 1] = ONE, NONE
    total = len(rows)
    for start in range(0, len(columns), WIDTH):
        block = columns[start : start + WIDTH]
        mark(table, block)
        rises, falls = ALL, NONE
        for row in range(len(rows)):
            rises, falls, grew, shrank, _ = advance(
                table[np.uint32(rows[row])], rises, falls, carries[row, 0], carries[row, 1]
            )
            carries[row, 0], carries[row, 1] = top_bit(grew), top_bit(shrank)
        unmark(table, block)
        total += net_rise(rises, falls, len(block))
    return total


@in_place
def _distances(
    texts: Ragged, firsts: Ids, seconds: Ids, table: Bits, carries: Bits, result: Ids
) -> None:
    for pair in range(len(result)):
        first, second = row_at(texts, firsts[pair]), row_at(texts, seconds[pair])
        result[pair] = distance(first, second, table, carries)
