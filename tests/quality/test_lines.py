"""The index of words, against a plain search."""

from hypothesis import given, settings
from hypothesis import strategies as st

from mtassay.quality.lines import Lines
from mtassay.text.words import CHECKED_WORD


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.text("aBé' -1", max_size=12), max_size=5))
def test_every_word_is_found_at_its_offsets(texts):
    lines = Lines(texts)
    expected = [
        (row, *m.span()) for row, text in enumerate(texts) for m in CHECKED_WORD.finditer(text)
    ]
    assert [span[:3] for span in lines.find_words(lines.words)] == expected
