"""The packed frequency lists and the search for neighbours, against wordfreq and rapidfuzz."""

import pytest
import wordfreq
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from mtassay.quality.spelling.frequency_list import uniform_list
from mtassay.quality.spelling.neighbours import Neighbours
from mtassay.quality.spelling.word_frequencies import WordFrequencies, frequencies_of


def test_frequencies_are_wordfreqs():
    zipf, listed = frequencies_of("sk").zipf, wordfreq.get_frequency_dict("sk")
    for word in list(listed)[::97]:
        assert 10 ** zipf(word.upper()) == pytest.approx(listed[word] * 1e9)
    assert zipf("zákkon") == 0


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.text("abč", min_size=1, max_size=5)), st.text("abč", min_size=1, max_size=4))
def test_the_listed_neighbours_are_those_one_edit_away(words, word):
    found = WordFrequencies(uniform_list(words)).listed_among(Neighbours(word, "abč"))
    assert {other for other, _ in found} == {w for w in words if OSA.distance(w, word) == 1}
