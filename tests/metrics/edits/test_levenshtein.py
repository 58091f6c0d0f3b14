"""The oracle is RapidFuzz."""

from rapidfuzz.distance import Levenshtein

from mtassay.metrics.edits.levenshtein import text_distances
from tests.metrics.lexical.test_edit_rates import generated


def test_distances_in_characters():
    pairs = [*generated(0, 200, 120), ("", ""), ("🙂a", "a")]
    assert list(text_distances(*zip(*pairs, strict=True))) == [
        Levenshtein.distance(*p) for p in pairs
    ]
