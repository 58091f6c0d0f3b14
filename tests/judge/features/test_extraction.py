from collections import Counter

import numpy as np
import pytest
import sacrebleu
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from mtassay.judge.features import outputs as outputs_module
from mtassay.judge.features.catalogue import MEASURES
from mtassay.judge.features.extraction import available_measures, extract_examples
from mtassay.judge.features.outputs import Outputs
from tests.judge import planted


def examples(outputs, a=0, b=1):
    rows = np.arange(len(outputs))
    return extract_examples(outputs, rows, rows * 0 + a, rows * 0 + b, available_measures(outputs))


def features(a, b, *references, source="source", others=()):
    systems = {str(n): [text] for n, text in enumerate([a, b, *others])}
    outputs = Outputs.of_lines("en", [source], [[text] for text in references], systems)
    return {name: float(values[0]) for name, values in examples(outputs).columns().items()}


def test_at_least_86_features_are_named_and_described():
    names = [name for measure in MEASURES for name in measure.features]
    assert len(set(names)) == len(names)
    assert 86 <= len(features("a", "b", "c")) < len(names)


def test_word_sets():
    found = features("a b c d e f a.", "A b c d g", "a b c d g!")
    assert (found["cmt_a"], found["rmt_a"]) == pytest.approx((4 / 7, 4 / 3))
    assert (found["cmt_b"], found["rmt_b"]) == (1, 5)


def test_metrics_agree_with_sacrebleu_and_rapidfuzz():
    a, b, reference = "at dawn the ferry left", "the boat left a port", "the ferry left the port"
    found = features(a, b, reference)
    sides = {"a": (a, reference), "b": (b, reference), "ab": (a, b), "ba": (b, a)}
    for side, (one, other) in sides.items():
        assert found[f"bleu_{side}"] == pytest.approx(sacrebleu.sentence_bleu(one, [other]).score)
        assert found[f"ter_{side}"] == pytest.approx(sacrebleu.sentence_ter(one, [other]).score)
        assert found[f"levenshtein_{side}"] == Levenshtein.distance(one, other)
    assert found["chrf_b"] == pytest.approx(sacrebleu.sentence_chrf(b, [reference]).score)


def test_shape_and_noise():
    a = f'the The goood, "{"x" * 20}" Ferry 1000 ferry'
    found = features(a, "Well-known ferry.", "The Ferry.", source="Go, 2 boats")
    expected = {
        "words_a": 10,
        "longest_word_a": 20,
        "repeated_words_a": 0.1,
        "repeated_characters_a": 0.2,
        "very_long_words_a": 0.1,
        "symbols_a": 0.3,
        "capitals_a": 0.2,
        "straight_quotes_a": 1,
        "lower_case_start_a": 1,
        "same_first_word_a": 1,
        "same_last_token_a": 0,
        "same_first_word_b": 0,
        "same_last_word_b": 1,
        "same_last_token_b": 1,
        "hyphens_b": 1 / 3,
        "character_ratio_b": 1.7,
        "source_words": 4,
        "source_numbers": 0.25,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


sentences = st.lists(st.sampled_from("abcd"), min_size=1, max_size=7).map(" ".join)


@settings(max_examples=25)
@given(st.lists(sentences, min_size=3, max_size=5), sentences, sentences)
def test_agreement_matches_plain_sets(texts, reference, source):
    found = features(*texts[:2], reference, source=source, others=texts[2:])
    for n in (1, 2, 3):
        wanted, given_, own, *others = (
            set(zip(*(text.split()[k:] for k in range(n)), strict=False))
            for text in (reference, source, *texts)
        )
        votes = Counter(ngram for each in (own, *others) for ngram in each)
        fractions = {
            "alone": (len(own.difference(wanted, *others)), len(own)),
            "copied": (len((own & given_) - wanted), len(own)),
            "backed": (sum(votes[g] - 1 for g in own - wanted), len(own) * len(others)),
            "consensus": (sum(votes[g] for g in own), votes.total()),
            "overlooked": (sum(votes[g] for g in wanted - own), len(wanted) * len(others)),
        }
        for name, (part, whole) in fractions.items():
            assert found[f"{name}_{n}_a"] == pytest.approx(part / max(whole, 1))


def test_versions_of_one_engine_count_once_in_agreement():
    systems = {"x@2": ["odd one"], "x@1": ["odd one"], "y": ["plain one"], "z": ["plain one"]}
    outputs = Outputs.of_lines("en", ["s"], [["the one"]], systems)
    found = examples(Outputs(**vars(outputs) | {"engines": tuple("xxyz")}), 0, 2).columns()
    assert (found["alone_1_a"][0], found["alone_1_b"][0]) == (0.5, 0)


@pytest.mark.parametrize("text", ["", " ", "...", "船早上开了", "and so on " * 500])
def test_awkward_texts_give_finite_features(text):
    for found in (
        features(text, "a b", "a b c", source="", others=[""]),
        features(text, text, "", "?", source=text),
    ):
        assert np.isfinite([*found.values()]).all()


def test_features_follow_the_texts_whatever_the_side_or_the_batch(monkeypatch):
    outputs, _ = planted.dataset(20)
    whole = examples(outputs)
    monkeypatch.setattr(outputs_module, "BATCH_SIZE", 2000)
    assert len(list(outputs.parts())) > 2
    turned = examples(outputs, 1, 0).swapped()
    for name in ("a", "b", "texts"):
        np.testing.assert_array_equal(getattr(whole, name), getattr(turned, name))
