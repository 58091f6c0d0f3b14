"""TER, WER, PER and CharacTER against sacrebleu 2.6, jiwer 4.0 and cer 1.2."""

import random
from collections import Counter

import jiwer
import numpy as np
import pytest
from cer import calculate_cer
from sacrebleu.metrics import TER

from benchmarks.harness import lines
from mtassay.core.errors import InputError
from mtassay.metrics.batch import Batch
from mtassay.metrics.lexical.character import Character
from mtassay.metrics.lexical.per import Per
from mtassay.metrics.lexical.ter import Ter
from mtassay.metrics.lexical.wer import Wer
from mtassay.metrics.settings import ScoringSettings

R, R2 = "the ferry left the port at dawn", "a ferry sailed at noon"
H = "the ferry left port at noon"
SIXTY = [f"w{i}" for i in range(60)]


def statistics(metric, outputs, *references, language=None, **settings):
    return metric(ScoringSettings(**settings), language).statistics(Batch.of(outputs, references))


def scores(metric, *texts, **options):
    return metric.segment_scores(statistics(metric, *texts, **options))


def per(output, reference):
    output, reference = output.lower().split(), reference.lower().split()
    shared = (Counter(output) & Counter(reference)).total()
    return 100 * (1 - (shared - max(0, len(output) - len(reference))) / len(reference))


ORACLES = {
    Ter: lambda output, reference: TER().sentence_score(output, [reference]).score,
    Wer: lambda *pair: 100 * jiwer.wer(*(" ".join(text.lower().split()) for text in pair[::-1])),
    Per: per,
    Character: lambda output, reference: 100 * calculate_cer(output.split(), reference.split()),
}


def generated(seed, count, longest):
    """Pairs that are unrelated, or differ by moves, cuts and insertions, over few or many words."""
    rng = random.Random(seed)
    for _ in range(count):
        words = ["é" * (i % 3) + str(i) for i in range(rng.choice([2, longest // 2, 3 * longest]))]
        reference = rng.choices(words, k=rng.randint(1, longest))
        output = (
            list(reference) if rng.random() < 0.7 else rng.choices(words, k=rng.randint(0, longest))
        )
        for _ in range(rng.randint(0, 6)):
            start = rng.randint(0, len(output))
            span = output[start : start + rng.choice([1, 2, 4, 12, longest // 3])]
            del output[start : start + len(span)]
            position = rng.randint(0, len(output))
            output[position:position] = rng.choice(
                [span, span, [], rng.choices(words, k=len(span))]
            )
        yield " ".join(output), " ".join(reference)


def assert_equals_oracle(metric, pairs):
    pairs = list(pairs)
    expected = [ORACLES[metric](*pair) for pair in pairs]
    np.testing.assert_allclose(
        scores(metric, *zip(*pairs, strict=True)), expected, rtol=0, atol=1e-9
    )


@pytest.mark.parametrize(
    ("metric", "output", "references", "expected"),
    [
        (Ter, H, [R], 200 / 7),
        (Ter, H, [R, R2], 100 / 3),
        (Ter, "At dawn the ferry left", ["the ferry left at dawn"], 20),
        (Ter, " ".join(SIXTY[50:]), [" ".join(SIXTY)], 5600 / 60),
        (Ter, "ferry left port", [R, ""], 400 / 7),
        (Ter, "", [R], 100),
        (Wer, H, [R, R2], 100 / 3),
        (Wer, "At dawn the ferry left", ["the ferry left at dawn"], 80),
        (Wer, " ".join(SIXTY[50:]), [" ".join(SIXTY)], 5000 / 60),
        (Per, "At dawn the ferry left", ["the ferry left at dawn"], 0),
        (Per, "the the the the", ["the ferry"], 150),
        (Character, H, [R2, R], 700 / 27),
        (Character, "at dawn the ferry left", ["the ferry left at dawn"], 300 / 22),
        (Character, "no", ["absolutely not"], 100),
        (Character, "", [R], 100),
        (Character, "sea sea at night sea", ["sky at red sea sea sea"], 55),
    ],
)
def test_examples(metric, output, references, expected):
    assert scores(metric, [output], *([text] for text in references)) == pytest.approx([expected])


@pytest.mark.parametrize("metric", ORACLES)
@pytest.mark.parametrize(("count", "longest"), [(600, 9), (40, 30), (8, 80)])
def test_generated_text(metric, count, longest):
    assert_equals_oracle(metric, generated(longest, count, longest))


def test_ter_where_one_side_is_far_longer():
    rng = random.Random(0)
    sizes = [(1, 50), (1, 51), (2, 99), (2, 100), (2, 101), (3, 400), (4, 130), (90, 2), (70, 28)]
    pairs = [[" ".join(rng.choices(SIXTY, k=size)) for size in pair] for pair in sizes * 4]
    assert_equals_oracle(Ter, pairs)


@pytest.mark.parametrize("metric", ORACLES)
def test_sample_of_real_text(shared, metric):
    rng = random.Random(0)
    for corpus in [*sorted(shared.glob("flores/corpora/*")), *shared.glob("wmt24/corpora/*")]:
        output, reference = (
            lines(min(corpus.glob(f"{role}/*"))) for role in ("engines", "references")
        )
        assert_equals_oracle(metric, rng.sample(list(zip(output, reference, strict=True)), 25))


def test_tercom_sample(shared):
    def read(name):
        text = (shared / "oracles/tercom" / name).read_text("cp1252")
        return [line.rsplit("(", 1)[0] for line in text.splitlines()]

    references = read("ref.txt")
    totals = statistics(Ter, read("hyp.txt"), *(references[i::4] for i in range(4))).sum(0)
    # tercom counts 1787: on ANN20040204.004-4, it finds 44 edits where sacrebleu's search finds 43.
    assert list(totals[:2]) == [1787 - 1, 3180.75]


def test_chinese_is_split_into_characters():
    outputs, references = ["船早上开了", "船早上开了."], ["船晚上开了", "船晚上开了."]
    assert scores(Ter, outputs, references, language="zh") == pytest.approx([20, 100 / 6])


def test_reference_of_punctuation_alone():
    assert list(scores(Ter, ["yes", "!"], ["...", "..."], ter_no_punct=True)) == [100, 0]


def test_ter_flags_a_search_that_meets_its_limit():
    rows = statistics(Ter, ["a " * 8 + "b " * 8, H], ["b " * 8 + "a " * 8, R])
    assert list(rows[:, 0]) == [16, 2]
    assert list(Ter.limited(rows)) == [1, 0]
    assert "work limit on 1 " in Ter.remark(rows.sum(0))


def test_character_flags_a_search_that_meets_its_limit():
    rows = statistics(Character, ["a b c d " * 500, H], ["b a d c a " * 400, R])
    assert list(Character.limited(rows)) == [1, 0]


def test_a_search_too_large_for_memory_is_refused_but_a_runaway_output_is_not():
    assert scores(Ter, ["a " * 30_000], ["a b"]) == pytest.approx([100 * 29_999 / 2])
    with pytest.raises(InputError, match=r"30,000 words .* of 15,000 are over.*: the ferry a a"):
        scores(Ter, ["b", "the ferry " + "a " * 29_998], ["b", "a " * 15_000])


@pytest.mark.parametrize("metric", ORACLES)
def test_no_rows(metric):
    assert len(scores(metric, [], [])) == 0
