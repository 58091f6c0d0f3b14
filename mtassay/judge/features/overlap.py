"""The judge's features of word n-grams shared with the reference, the source and other engines.

A segment's n-grams go into one table, so the work grows with the engines and not with their pairs.
"""

from collections.abc import Callable

import numpy as np

from mtassay.core.arrays import Flags, Floats, Ids, Offsets
from mtassay.judge.features.catalogue import SHORT_WORD, WORD_KINDS, WORD_ORDERS
from mtassay.kernels.hashing import FREE, HALF, find_slot, table_bits
from mtassay.kernels.jit import kernel
from mtassay.kernels.ragged import Ragged
from mtassay.kernels.threads import parallel_for
from mtassay.metrics.batch import Batch
from mtassay.metrics.edits.pairs import as_ragged
from mtassay.metrics.matching.words import TerpWords
from mtassay.text.tokens import Tokens

SYMBOL, SHORT, LONG = range(len(WORD_KINDS))
# Counts of an output's distinct n-grams. A vote is one engine that has the n-gram.
OWN, SHARED, COPIED, ALONE, VOTES, SHARED_VOTES = range(6)
# Counts of its segment's n-grams.
REFERENCE, ALL_VOTES, REFERENCE_VOTES = range(6, 9)
COUNTS = REFERENCE_VOTES + 1
# The columns of `facts`, which has a row for each distinct n-gram.
IN_REFERENCE, IN_SOURCE, VOTERS, LAST_VOTER, LAST_ROW, KIND = range(6)


def overlap_measures(batch: Batch, segments: Offsets, engines: Ids) -> dict[str, Floats]:
    """Measures for a batch whose rows are sorted by their segment, and then by their engine."""
    tokens = TerpWords.of(batch).tokens
    is_short = np.diff(tokens.spellings.offsets) - 1 <= SHORT_WORD
    is_word = starts_with(tokens, str.isalnum)
    kinds = np.select([~is_word, is_short], [SYMBOL, SHORT], LONG).astype(np.int32)
    starts = np.flatnonzero(np.diff(segments, prepend=-1, append=-1))
    counts = np.zeros((len(batch), len(WORD_ORDERS), len(WORD_KINDS), COUNTS), np.int32)
    texts = as_ragged(tokens), batch.outputs, batch.references, batch.sources
    parallel_for(_count, len(starts) - 1, starts, *texts, engines, kinds, counts)

    new_voter = np.diff(engines, prepend=-1) | np.diff(segments, prepend=-1) != 0
    others = np.bincount(segments, new_voter)[segments] - 1
    measures = _word_sets(counts[:, 0].T)
    for n in WORD_ORDERS:
        measures |= _ngram_sets(counts[:, n - 1].sum(axis=1).T, others, n)
    return measures


def ratio(part: np.ndarray, whole: np.ndarray) -> Floats:
    return part / np.maximum(whole, 1)


def starts_with(tokens: Tokens, test: Callable[[str], bool]) -> Flags:
    codes, offsets = tokens.spellings
    firsts = codes[offsets[:-1]]
    passing = [code for code in np.flatnonzero(np.bincount(firsts)) if test(chr(code))]
    return np.isin(firsts, passing)


def _word_sets(counts: Ids) -> dict[str, Floats]:
    own, shared, reference = counts[[OWN, SHARED, REFERENCE]]
    common = shared[SHORT:].sum(axis=0)
    either = (own + reference - shared)[SHORT:].sum(axis=0)
    measures = {"cmt": ratio(common, either), "rmt": ratio(common, either - common)}
    for kind, name in enumerate(WORD_KINDS):
        measures[f"missing_{name}"] = ratio(reference[kind] - shared[kind], reference.sum(axis=0))
        measures[f"extra_{name}"] = ratio(own[kind] - shared[kind], own.sum(axis=0))
    return measures | {"distinct": own.sum(axis=0)}


def _ngram_sets(counts: np.ndarray, others: np.ndarray, n: int) -> dict[str, Floats]:
    own, shared, reference = counts[[OWN, SHARED, REFERENCE]]
    backing = counts[VOTES] - counts[SHARED_VOTES] - (own - shared)
    overlooked = counts[REFERENCE_VOTES] - counts[SHARED_VOTES]
    return {
        f"shared_{n}": ratio(shared, own + reference - shared),
        f"copied_{n}": ratio(counts[COPIED], own),
        f"alone_{n}": ratio(counts[ALONE], own),
        f"backed_{n}": ratio(backing, own * others),
        f"consensus_{n}": ratio(counts[VOTES], counts[ALL_VOTES]),
        f"overlooked_{n}": ratio(overlooked, reference * np.maximum(others, 1)),
    }


@kernel
def _count(
    start: int,
    stop: int,
    starts: Offsets,
    texts: Ragged,
    outputs: Ids,
    references: Ids,
    sources: Ids,
    engines: Ids,
    kinds: Ids,
    counts: Ids,
) -> None:
    for segment in range(start, stop):
        first, last = starts[segment], starts[segment + 1]
        # The outputs, then the source, then the references.
        members = np.concatenate(
            (outputs[first:last], sources[first : first + 1], references[first])
        )
        ends = np.zeros(len(members) + 1, np.int64)
        for member, text in enumerate(members):
            size = texts.offsets[text + 1] - texts.offsets[text] if text >= 0 else 0
            ends[member + 1] = ends[member] + size
        numbers = np.zeros(ends[-1], np.int32)
        for order in range(counts.shape[1]):
            facts = _number_ngrams(texts, members, ends, order, kinds, numbers)
            _tally(facts, numbers, ends, order, engines[first:last], counts[first:last, order])


@kernel
def _number_ngrams(
    texts: Ragged, members: Ids, ends: Offsets, order: int, kinds: Ids, numbers: Ids
) -> Ids:
    """Replace the number of each position's n-gram by that of the n-gram one word longer."""
    bits = table_bits(len(numbers))
    table, slot_numbers = np.full(1 << bits, FREE), np.empty(1 << bits, np.int32)
    facts = np.zeros((len(numbers), KIND + 1), np.int32)
    distinct = 0
    for member, text in enumerate(members):
        for position in range(ends[member], ends[member + 1] - order):
            word = texts.ids[texts.offsets[text] + position - ends[member] + order]
            key = np.int64(numbers[position]) << HALF | word
            slot = find_slot(table, key, bits)
            if table[slot] == FREE:
                table[slot], slot_numbers[slot], facts[distinct, KIND] = key, distinct, kinds[word]
                distinct += 1
            numbers[position] = slot_numbers[slot]
    return facts[:distinct]


@kernel
def _tally(facts: Ids, numbers: Ids, ends: Offsets, order: int, engines: Ids, counts: Ids) -> None:
    rows = len(engines)
    for member in range(len(ends) - 1):
        for position in range(ends[member], ends[member + 1] - order):
            ngram = numbers[position]
            if member >= rows:
                facts[ngram, IN_SOURCE if member == rows else IN_REFERENCE] = 1
            elif facts[ngram, LAST_VOTER] != engines[member] + 1:
                facts[ngram, LAST_VOTER] = engines[member] + 1
                facts[ngram, VOTERS] += 1
    for ngram in range(len(facts)):
        kind, in_ref, votes = facts[ngram, KIND], facts[ngram, IN_REFERENCE], facts[ngram, VOTERS]
        counts[0, kind, REFERENCE] += in_ref
        counts[0, kind, ALL_VOTES] += votes
        counts[0, kind, REFERENCE_VOTES] += in_ref * votes
    for row in range(rows):
        for kind in range(counts.shape[1]):
            for total in range(REFERENCE, COUNTS):
                counts[row, kind, total] = counts[0, kind, total]
        for position in range(ends[row], ends[row + 1] - order):
            ngram = numbers[position]
            if facts[ngram, LAST_ROW] == row + 1:
                continue
            facts[ngram, LAST_ROW] = row + 1
            kind, in_ref = facts[ngram, KIND], facts[ngram, IN_REFERENCE]
            votes = facts[ngram, VOTERS]
            counts[row, kind, OWN] += 1
            counts[row, kind, SHARED] += in_ref
            counts[row, kind, COPIED] += facts[ngram, IN_SOURCE] > in_ref
            counts[row, kind, ALONE] += votes + in_ref == 1
            counts[row, kind, VOTES] += votes
            counts[row, kind, SHARED_VOTES] += in_ref * votes
