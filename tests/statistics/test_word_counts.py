from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cosine

from mtassay.statistics.word_counts import (
    TokenisedText,
    WordAccuracy,
    composition,
    similarity,
    split_words,
)

SENTENCES = st.lists(st.sampled_from(["a", "A", "b", "cé", "d", "e"]), min_size=1).map(" ".join)


def text(*lines, segments=None):
    numbers = pa.chunked_array([segments or range(1, len(lines) + 1)], pa.int32())
    return TokenisedText.of(numbers, pa.chunked_array([lines], pa.string()), "en")


@pytest.mark.parametrize(
    ("language", "line", "words"),
    [
        ("en", "“Don’t e-mail – it's 3.5 km/h,” he said...", "don't e-mail it's 3.5 km h he said"),
        ("sk", "„Áno“ , povedal\u00a0Ľubo .", "áno povedal ľubo"),
        ("hi", "नाव सुबह चली।", "नाव सुबह चली"),
        ("ar", "نعم، غادرت؟", "نعم غادرت"),
        ("zh_TW", "船早上開了，GPS壞了。", "船 早 上 開 了 gps 壞 了"),
        ("ja", "東京で電車に乗る。", "東京 で 電車 に 乗る"),
        ("en", "?!", ""),
    ],
)
def test_words(language, line, words):
    tokens = split_words([line], language)
    assert [tokens.words[i] for i in tokens.ids] == words.split()


def test_composition():
    assert composition(text("One two, ONE.", "w " * 10, "w " * 9, "")) == {
        "sentences": 4,
        "words": 22,
        "distinct_words": 3,
        "mean_length": 5.5,
        "short_share": 0.75,
        "long_share": 0.25,
    }
    assert np.isnan(composition(text())["mean_length"])


@given(st.lists(st.tuples(SENTENCES, SENTENCES), min_size=1, max_size=4))
def test_cosine_equals_scipys(pairs):
    a, b = zip(*pairs, strict=True)
    (frame,) = similarity({"a": text(*a), "b": text(*b)})
    for pair, ours in zip(pairs, frame["cosine"], strict=True):
        counts = [Counter(line.lower().split()) for line in pair]
        words = counts[0] | counts[1]
        assert ours == pytest.approx(1 - cosine(*([c[word] for word in words] for c in counts)))


def test_similarity_matches_segments_by_number_and_needs_words():
    (frame,) = similarity({"a": text("x", "y z", "w"), "b": text("", "Z y!", segments=[3, 2])})
    np.testing.assert_equal(frame[["segment", "cosine"]].to_numpy(), [[2, 1], [3, np.nan]])


def test_word_accuracy_clips_matches_within_a_segment():
    reference = text("the cat and the dog", "the end", "cat")
    frame = WordAccuracy(reference).of(text("the the the cat ran", "dog")).set_index("band")
    assert frame[["matches", "reference_words", "output_words"]].T.to_dict("list") == {
        "0": [0, 0, 1],
        "1": [0, 3, 1],
        "2": [1, 1, 1],
        "3": [2, 3, 3],
    }
    assert frame["f_measure"].tolist() == pytest.approx([0, 0, 100, 200 / 3])
