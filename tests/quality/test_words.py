"""The indexes behind the checks, against plain ways of getting the same."""

import pandas as pd
import pytest
import wordfreq
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from mtassay import check
from mtassay.core.user_cache import cached_bytes
from mtassay.quality.frames import assess
from mtassay.quality.lines import Lines
from mtassay.quality.settings import QualitySettings
from mtassay.quality.spelling import frequency_list
from mtassay.quality.spelling.neighbours import Neighbours
from mtassay.quality.spelling.word_frequencies import WordFrequencies, usage_of
from mtassay.text.words import CHECKED_WORD

quick = settings(max_examples=40, deadline=None, derandomize=True)


def test_frequencies_are_wordfreqs():
    usage, listed = usage_of("sk"), wordfreq.get_frequency_dict("sk")
    for word in list(listed)[::97]:
        assert 10 ** usage(word.upper()) == pytest.approx(listed[word] * 1e9)
    assert usage("zákkon") == 0


@quick
@given(st.lists(st.text("abč", min_size=1, max_size=5)), st.text("abč", min_size=1, max_size=4))
def test_the_listed_neighbours_are_those_one_slip_away(words, word):
    found = WordFrequencies(frequency_list.flat(words)).listed_among(Neighbours(word, "abč"))
    assert {other for other, _ in found} == {w for w in words if OSA.distance(w, word) == 1}


@quick
@given(st.lists(st.text("aBé' -1", max_size=12), max_size=5))
def test_every_word_is_found_in_its_place(texts):
    lines = Lines(texts)
    expected = [
        (row, *m.span()) for row, text in enumerate(texts) for m in CHECKED_WORD.finditer(text)
    ]
    assert [place[:3] for place in lines.find_words(lines.words)] == expected


def test_a_source_that_served_one_engine_serves_the_next_alike():
    sources = ["Sturgeon paid 45 euros.", "It is on YouTube (now."]
    for texts in ["Sturgoen paid 54.", "On Youtube (now."], ["Sturgeon paid.", "Sturgoen, (now."]:
        rows = pd.DataFrame({"segment": [1, 2], "article": "a", "source": sources, "text": texts})
        found = assess(rows, None, ("de", "en"), QualitySettings()).findings["message"].tolist()
        assert found and found == [
            finding.message for finding in check(texts, "de-en", sources).findings
        ]


def test_what_is_kept_is_made_once_or_else_each_time(tmp_path, monkeypatch):
    monkeypatch.setattr("mtassay.core.user_cache.user_cache_path", lambda _: tmp_path)
    assert [cached_bytes("a", lambda n=n: n) for n in (b"1", b"2")] == [b"1", b"1"]
    # A file stands where the folder would be.
    assert [cached_bytes("a/b", lambda n=n: n) for n in (b"1", b"2")] == [b"1", b"2"]


def test_a_damaged_file_in_the_users_cache_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setattr("mtassay.core.user_cache.user_cache_path", lambda _: tmp_path)
    cached_bytes("a", lambda: b"whole")
    (tmp_path / "a").write_bytes((tmp_path / "a").read_bytes()[:-5])
    assert cached_bytes("a", lambda: b"again") == b"again"
