"""METEOR (Lavie and Agarwal 2007), with NLTK's matching and parameters."""

import numpy as np
from numpy import uint64

from mtassay.core.arrays import Floats, Ids
from mtassay.kernels.jit import in_place, inner
from mtassay.kernels.ragged import Ragged, row_at
from mtassay.kernels.threads import parallel_for
from mtassay.metrics.base import LexicalMetric, MeanMetric, sign
from mtassay.metrics.batch import Batch
from mtassay.metrics.edits.bit_parallel import ALL, NONE, ONE, WIDTH, Bits, highest_bit
from mtassay.metrics.edits.match_masks import Relation, empty_masks, mask_related
from mtassay.metrics.edits.pairs import Pairs, as_ragged, max_lengths
from mtassay.metrics.matching.matcher import ENGLISH, Matcher
from mtassay.metrics.matching.words import TerpWords

# The weight of recall, and the power and the weight of the fragmentation penalty.
ALPHA, BETA, GAMMA = 0.9, 3, 0.5
UNMATCHED = -2


class Meteor(LexicalMetric, MeanMetric):
    name = "meteor"
    higher_is_better = True

    def scores(self, batch: Batch) -> Floats:
        tokens, pairs, stages = TerpWords.of(batch).tokens, Pairs.of(batch), self._stages(batch)
        sizes = max_lengths(tokens, pairs.outputs, pairs.references)
        scores = np.empty(len(pairs))

        def score(start: int, stop: int) -> None:
            part, masks = slice(start, stop), empty_masks(*sizes)
            table = np.zeros(max(stage.keys for stage in stages), uint64)
            workspace = table, masks, np.empty(masks.shape[1], uint64), np.empty(sizes[0], np.int32)
            texts = as_ragged(tokens), pairs.outputs[part], pairs.references[part]
            _score(*texts, stages, *workspace, scores[part])

        parallel_for(score, len(pairs))
        return 100 * pairs.most(scores)

    def signature(self, references: int) -> str:
        matcher = Matcher.of(self.settings.matching, self.language)
        return sign(references, *matcher.signature("wordnet", "thesaurus"))

    def _stages(self, batch: Batch) -> tuple[Relation, ...]:
        matcher = Matcher.of(self.settings.matching, self.language)
        if matcher.language != ENGLISH:
            return matcher.relations(batch)
        # English scores stay comparable with NLTK's, which knows no lemmas.
        words = TerpWords.of(batch).tokens.words
        stems = matcher.inflected(words, by_lemma=False)
        return matcher.equals(words), stems, matcher.synonyms(words, inflected_reference=False)


@in_place
def _score(
    texts: Ragged,
    outputs: Ids,
    references: Ids,
    stages: tuple[Relation, ...],
    table: Bits,
    masks: Bits,
    free: Bits,
    partners: Ids,
    scores: Floats,
) -> None:
    for pair in range(len(scores)):
        output, reference = row_at(texts, outputs[pair]), row_at(texts, references[pair])
        unused, matched = free[: len(reference) // WIDTH + 1], partners[: len(output)]
        unused[:], matched[:] = ALL, UNMATCHED
        for stage in stages:
            if stage.keys:
                mask_related(output, reference, stage, table, masks)
                _match(masks, unused, matched)
        scores[pair] = _formula(matched, len(reference))


@inner
def _match(masks: Bits, free: Bits, partners: Ids) -> None:
    """From right to left, each word without a partner takes the rightmost free one."""
    for position in range(len(partners) - 1, -1, -1):
        block = len(free) - 1
        while partners[position] == UNMATCHED and block >= 0:
            candidates = masks[position, block] & free[block]
            if candidates != NONE:
                bit = highest_bit(candidates)
                free[block] ^= ONE << uint64(bit)
                partners[position] = block * WIDTH + bit
            block -= 1


@inner
def _formula(partners: Ids, reference_length: int) -> float:
    matches = chunks = 0
    previous = UNMATCHED
    for partner in partners:
        matches += partner != UNMATCHED
        chunks += partner not in (UNMATCHED, previous + 1)
        previous = partner
    if matches == 0:
        return 0.0
    harmonic_mean = matches / (ALPHA * reference_length + (1 - ALPHA) * len(partners))
    return (1 - GAMMA * (chunks / matches) ** BETA) * harmonic_mean
