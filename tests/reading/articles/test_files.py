import pytest

from mtassay import InputError
from mtassay.text.sentences import split


def test_rtf_is_not_taken_for_plain_text(read):
    with pytest.raises(InputError, match="save it as"):
        read("a.rtf", r"{\rtf1 Nobody was hurt.}")


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["Dr. J. Smith paid $3.50.", '"Stop.', 'Now!" he said.', "Why?", "(Nobody knew.)"]),
        ("de", ["Im 20. Jahrhundert kam er z. B. oft.", "„Gut.“", "Das war 1990.", "Ende"]),
        ("sk", ["Prišiel 5. mája aj J. Novák.", "Odišiel."]),
        ("fr", ["Il dit : « Partez. »", "Pourquoi ?", "M. Dupont sourit."]),
        ("el", ["Τι κάνεις;", "Καλά."]),
        ("ar", ["كيف حالك؟", "أنا بخير.", "شكرا"]),
        ("hi", ["यह है।", "वह है।"]),
        ("zh", ["他说：“船开了。”", "你好吗？", "很好！"]),
        ("ja", ["船が出た。", "「本当？」と聞いた。"]),
    ],
)
def test_sentences(language, sentences):
    paragraph = ("" if language in ("zh", "ja") else " ").join(sentences)
    text = split([paragraph], language)
    assert [sentence.strip() for sentence in text.sentences] == sentences
    assert text.join(range(len(text))) == paragraph


def test_a_very_long_paragraph_is_split_like_short_ones():
    sentences = ["Dr. Li paid 3.50 for it. ", "Mrs. Novak did not. "] * 500
    assert split(["".join(sentences).strip()], "en").sentences == sentences
