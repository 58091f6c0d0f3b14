"""Tokenising by shapes must give what sacrebleu 2.6 gives for whole lines."""

from itertools import pairwise, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU, TER

from mtassay.metrics.batch import Batch
from mtassay.metrics.settings import TOKENISERS, ScoringSettings
from mtassay.metrics.tokens import WHITESPACE, bleu_tokeniser, ter_tokeniser

PARTS = [
    *"aAsSß05..,,--'\"&<>;(«’€½İΣσ船㐀。Ａかカ배عَℓ😀\ue000\0",
    *"   \t\n\u00a0\u3000\x1c",
    *["'s", "&quot;", "&amp;", "&lt;", "lt;", "<skipped>", "word", "12"],
]
LINES = st.lists(st.lists(st.sampled_from(PARTS), max_size=12).map("".join), max_size=25)


def tokens(lines, tokeniser):
    batch = Batch.of(lines, [])
    found = batch.words(tokeniser)
    assert len(set(found.words)) == len(found.words)
    texts = [[found.words[i] for i in found.ids[a:b]] for a, b in pairwise(found.offsets)]
    return [texts[text] for text in batch.outputs]


@pytest.mark.parametrize("lowercase", [False, True])
@pytest.mark.parametrize("name", TOKENISERS)
@settings(max_examples=40)
@given(lines=LINES)
def test_bleu_tokens_are_sacrebleus(name, lowercase, lines):
    oracle = BLEU(tokenize=name, lowercase=lowercase)
    tokeniser = bleu_tokeniser(ScoringSettings(tokenize=name, lowercase=lowercase), "en")
    assert tokens(lines, tokeniser) == [oracle._preprocess_segment(x).split() for x in lines]


@pytest.mark.parametrize("flags", list(product([False, True], repeat=4)))
@settings(max_examples=20)
@given(lines=LINES)
def test_ter_tokens_are_sacrebleus(flags, lines):
    names = ["normalized", "no_punct", "asian_support", "case_sensitive"]
    options = dict(zip(names, flags, strict=True))
    oracle = TER(**options)
    tokeniser = ter_tokeniser(ScoringSettings(**{f"ter_{k}": v for k, v in options.items()}), "en")
    assert tokens(lines, tokeniser) == [oracle._preprocess_segment(x).split() for x in lines]


@given(st.lists(st.text()))
def test_whitespace_is_pythons(lines):
    assert tokens(lines, WHITESPACE) == [line.split() for line in lines]


@pytest.mark.parametrize(
    ("language", "line", "expected"),
    [
        ("en", "It's 3.5 km, 10-12 «€» in 2020.", "It's 3.5 km , 10 - 12 «€» in 2020 ."),
        ("zh_Hant", "他说“OK”了。", "他 说 “ OK ” 了 。"),
        ("ja", "船は朝に出た。", "船 は 朝 に 出 た 。"),
        ("ko", "배가 아침에 떠났다.", "배 가 아침 에 떠났 다 ."),
    ],
)
def test_the_language_picks_the_tokeniser(language, line, expected):
    assert tokens([line], bleu_tokeniser(ScoringSettings(), language)) == [expected.split()]
