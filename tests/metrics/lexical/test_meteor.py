"""METEOR against NLTK 3.10."""

from types import SimpleNamespace

import numpy as np
import pytest
from nltk.translate.meteor_score import meteor_score

from mtassay.metrics.lexical.meteor import Meteor
from mtassay.metrics.settings import MatchingSettings
from tests.metrics.lexical.test_edit_rates import R2, H, R, generated, scores
from tests.metrics.lexical.test_terp import WORDNET, needs_wordnet

NO_SYNONYMS = SimpleNamespace(synsets=lambda word: [])


@pytest.mark.parametrize(
    ("output", "references", "expected"),
    [
        (R, [R], 99.85422740524781),
        (H, [R2, R], 64.63768115942029),
        ("the ferries left", ["the ferry left"], 98.14814814814815),
        ("", [R], 0),
    ],
)
def test_meteor_examples(output, references, expected):
    assert scores(Meteor, [output], *([text] for text in references)) == pytest.approx([expected])


@needs_wordnet
def test_meteor_uses_each_word_once():
    found = scores(
        Meteor, ["the ferries left"], ["the ferry left"], matching=MatchingSettings(WORDNET)
    )
    assert found == pytest.approx([98.14814814814815])


@pytest.mark.parametrize("longest", [9, 150])
def test_meteor_equals_nltk(longest):
    def inflected(text):
        return [f"{'bcdfg'[int(w[-1]) % 5]}ark{['', 's', 'ed'][len(w) % 3]}" for w in text.split()]

    pairs = [[inflected(text) for text in pair] for pair in generated(2, 100, longest)]
    expected = [
        100 * meteor_score([wanted], written, wordnet=NO_SYNONYMS) for written, wanted in pairs
    ]
    found = scores(
        Meteor, *([" ".join(words) for words in side] for side in zip(*pairs, strict=True))
    )
    np.testing.assert_allclose(found, expected, atol=1e-9)
