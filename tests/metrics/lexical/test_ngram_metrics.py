"""BLEU and chrF against sacrebleu 2.6."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU, CHRF

import mtassay
from benchmarks.harness import lines

R, R2, H = (
    "the ferry left the port at dawn",
    "a ferry sailed at noon",
    "the ferry left port at noon",
)
WORDS = ["a", "b", "A", "ab", "ba,", "(a)", ".", "5.", "船", "İ", "'b", "\u00a0"]
LINE = st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join)
# An output, a reference, and two more references that may be missing.
ROWS = st.lists(st.tuples(LINE, LINE.filter(str.strip), LINE, LINE), min_size=1, max_size=6)


def unversioned(signature):
    return str(signature).partition("|version:")[0]


def assert_agrees(scores, outputs, streams, corpus_oracle, segment_oracle):
    streams = [[line if line.strip() else None for line in stream] for stream in streams]
    expected = [
        segment_oracle.sentence_score(output, [r for r in references if r]).score
        for output, *references in zip(outputs, *streams, strict=True)
    ]
    np.testing.assert_allclose(scores.segment_scores().ravel(), expected, rtol=0, atol=1e-9)
    corpus = corpus_oracle.corpus_score(outputs, streams).score
    assert scores.metrics[0].corpus[0] == pytest.approx(corpus, abs=1e-9)
    assert scores.metrics[0].signature.startswith(unversioned(corpus_oracle.get_signature()))


@pytest.mark.parametrize(
    ("metric", "output", "references", "expected"),
    [
        ("bleu", H, [R], 32.159351091190125),
        ("bleu", H, [R, R2], 42.7287006396234),
        ("bleu", "ferry left", [R], 8.208499862389884),
        ("bleu", "green tea", ["black coffee"], 0),
        ("bleu", "good night", ["good night"], 100),
        ("chrf", H, [R, R2], 59.1805390271284),
        ("chrf", "cat", ["cats"], 68.86227544910179),
        ("chrf++", H, [R], 60.04351725496755),
        ("chrf++", "(yes), go", ["yes, go"], 41.438024531956096),
    ],
)
def test_segment_scores(metric, output, references, expected):
    scores = mtassay.score([output], [[line] for line in references], metric)
    assert scores.segment_scores().item() == pytest.approx(expected, abs=1e-9)


def test_a_perfect_output_scores_exactly_100():
    scores = mtassay.score([R], [[R]], "bleu1,bleu2,bleu3,bleu,chrf,chrf++")
    assert set(scores.systems.score) == set(scores.segments.score) == {100}


@given(
    ROWS,
    st.integers(1, 4),
    st.booleans(),
    st.sampled_from([("exp", None), ("none", None), ("floor", 0.3), ("add-k", None), ("add-k", 2)]),
)
def test_bleu_equals_sacrebleu(rows, order, lowercase, smoothing):
    outputs, *streams = map(list, zip(*rows, strict=True))
    options = {"lowercase": lowercase, "smooth_method": smoothing[0], "smooth_value": smoothing[1]}
    scores = mtassay.score(outputs, streams, f"BLEU-{order}", "en", **options)
    oracles = [BLEU(max_ngram_order=order, effective_order=e, **options) for e in (False, True)]
    assert_agrees(scores, outputs, streams, *oracles)


@settings(max_examples=150)
@given(
    ROWS,
    st.fixed_dictionaries(
        {},
        optional={
            "char_order": st.integers(1, 8),
            "word_order": st.integers(0, 3),
            "beta": st.integers(1, 3),
            "lowercase": st.booleans(),
            "whitespace": st.booleans(),
        },
    ),
)
def test_chrf_equals_sacrebleu(rows, options):
    outputs, *streams = map(list, zip(*rows, strict=True))
    ours = {f"chrf_{name}": value for name, value in options.items()}
    scores = mtassay.score(outputs, streams, "chrf++", "en", **ours)
    oracle = CHRF(**{"word_order": 2, **options})
    assert_agrees(scores, outputs, streams, oracle, oracle)


def test_long_and_looping_segments():
    reference = " ".join(f"w{number % 700}" for number in range(2000))
    outputs = ["w1 w2 w3 " * 500, reference[::-1], reference[3000:]]
    streams = [[reference] * 3]
    assert_agrees(mtassay.score(outputs, streams, "chrf"), outputs, streams, CHRF(), CHRF())
    oracles = BLEU(), BLEU(effective_order=True)
    assert_agrees(mtassay.score(outputs, streams, "bleu"), outputs, streams, *oracles)


@pytest.mark.parametrize("corpus", ["flores/corpora/*en-ar", "wmt24/corpora/*"])
def test_real_text(shared, corpus):
    folder = next(shared.glob(corpus))
    outputs, reference = (
        lines(min(folder.glob(f"{k}/*")))[:300] for k in ("engines", "references")
    )
    for metric, *oracles in [
        ("bleu", BLEU(), BLEU(effective_order=True)),
        ("chrf++", CHRF(word_order=2), CHRF(word_order=2)),
    ]:
        assert_agrees(mtassay.score(outputs, [reference], metric), outputs, [reference], *oracles)
