"""TERp and its error classes, against snover/terp's and Hjerson's sample outputs and TER."""

import random
import re
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import asdict

from benchmarks.harness import lines
from mtassay.diagnosis.error_classes import CLASSES, REFERENCE_CLASSES, error_counts
from mtassay.metrics.batch import Batch
from mtassay.metrics.edits.pairs import Pairs
from mtassay.metrics.lexical.ter import Ter
from mtassay.metrics.lexical.terp import Terp, alignments
from mtassay.metrics.matching.words import TerpWords
from mtassay.metrics.settings import EditCosts, MatchingSettings, ScoringSettings
from tests.metrics.lexical.test_edit_rates import generated, scores, statistics

WORDNET = Path("/usr/share/wordnet")
needs_wordnet = pytest.mark.skipif(not WORDNET.is_dir(), reason="needs Debian's wordnet-base")
UNIT_COSTS = EditCosts(1, 1, 1, 1, 1, 1)
EARLY = "the ferry left early"


def classes(output, reference, language="en", **settings):
    counts = error_counts(Batch.of([output], [[reference]]), MatchingSettings(**settings), language)
    return {name: count for name, count in zip(CLASSES, counts[0], strict=True) if count}


def corpus_counts(folder, engine, language):
    batch = Batch.of(
        lines(folder / f"engines/{engine}.txt"), [lines(folder / "references/ref.txt")]
    )
    return dict(zip(CLASSES, error_counts(batch, MatchingSettings(), language).sum(0), strict=True))


@pytest.mark.parametrize(
    ("output", "score", "expected"),
    [
        ("the old ferry left early", 6.471318919075457, {"exa": 4, "ext": 1}),
        ("the ferry left", 35.67341168883341, {"exa": 3, "mis": 1}),
        ("early the ferry left", 14.05134691849329, {"exa": 4, "reo": 1}),
        ("The ferries left early", 0, {"exa": 3, "inf": 1}),
        ("the bus left early", 38.91369573126453, {"exa": 3, "lex": 1}),
        ("", 100, {"mis": 4}),
    ],
)
def test_examples(output, score, expected):
    assert scores(Terp, [output], [EARLY]) == pytest.approx([score], abs=1e-9)
    assert classes(output, EARLY) == expected


def test_a_stem_that_is_no_cheaper_is_a_substitution():
    assert classes("the ferries left early", EARLY, costs=UNIT_COSTS) == {"exa": 3, "lex": 1}


def test_the_cheapest_reference_gives_the_cost_and_the_classes():
    references = [["no such thing at all here", None], [EARLY, None]]
    rows = statistics(Terp, ["the ferry left", "x"], *references)
    assert rows[0, :2] == pytest.approx([EditCosts().mis, 5])
    counts = error_counts(Batch.of(["the ferry left", "x"], references), MatchingSettings(), "en")
    assert counts.tolist() == [[3, 1, 0, 0, 0, 0, 0, 0], [0] * 8]


@pytest.mark.parametrize(("count", "longest"), [(3000, 9), (1000, 30), (300, 150)])
def test_unit_costs_give_ter(count, longest):
    texts = list(zip(*generated(1, count, longest), strict=True))
    plain = MatchingSettings(inflections=False, costs=UNIT_COSTS)
    np.testing.assert_array_equal(statistics(Terp, *texts, matching=plain), statistics(Ter, *texts))


@needs_wordnet
def test_terp_sample(shared):
    folder = shared / "oracles/terp"
    report = (folder / "terpa.simple.pra").read_text()
    texts = [
        re.findall(f"Original {side}: (.*?)\n(?=Original|Reference)", report, re.DOTALL)
        for side in ("Hypothesis", "Reference")
    ]
    matching = MatchingSettings(
        wordnet=WORDNET,
        paraphrases=folder / "sample.pt.txt",
        stop_words=folder / "shift_word_stop_list.txt",
    )
    rows = statistics(Terp, *texts, matching=matching)
    expected = [
        100 * float(row.split()[4]) for row in lines(folder / "terpa.simple.sample.seg.scr")
    ]
    assert Terp.segment_scores(rows) == pytest.approx(expected, abs=1e-9)
    assert Terp.corpus_scores(rows.sum(0)) == pytest.approx(48.476032364086474, abs=1e-9)


@pytest.mark.parametrize("costs", [EditCosts(), EditCosts(0.9, 1.3, 0.7, 0.2, 0, 0.1)])
def test_edits_account_for_every_word_and_the_whole_cost(tmp_path, costs):
    (tmp_path / "th.dat").write_text("UTF-8\nferry|1\n-|boat|ship\n")
    (tmp_path / "table.txt").write_text(
        "at dawn ||| early\nset sail ||| left\na boat ||| the ship\n"
    )
    sentence = "the ferry left at dawn , a boat set sail early , ferries leave ship"
    words = sentence.split()
    rng = random.Random(0)
    sizes = [rng.choice([8, 8, 20, 90]) for _ in range(600)]
    outputs, references = (
        [" ".join(rng.choices(words, k=rng.randint(least, size))) for size in sizes]
        for least in (0, 1)
    )
    batch = Batch.of(outputs, [references])
    files = {"thesaurus": tmp_path / "th.dat", "paraphrases": tmp_path / "table.txt"}
    settings = MatchingSettings(costs=costs, **files)
    counts = error_counts(batch, settings, "en")
    assert counts.min() == 0 < counts.sum(0).min()
    assert list(counts[:, REFERENCE_CLASSES].sum(1)) == [len(text.split()) for text in references]

    aligned, pairs = alignments(batch, settings, "en"), Pairs.of(batch).of_rows[:, 0]
    by_class = [asdict(costs).get(name, 0) for name in CLASSES]
    assert aligned.costs[pairs] == pytest.approx(counts @ by_class)
    edits = aligned.edits[aligned.edits["kind"] != CLASSES.index("reo")]
    edited = np.bincount(edits["pair"], edits["stop"] - edits["start"], len(aligned.costs))[pairs]
    assert list(edited + counts[:, 0]) == [len(text.split()) for text in outputs]


def test_hjerson_sample(shared):
    """Hjerson pairs words anywhere in a sentence and TERp along one path, so `lex`, `mis` and
    `ext` are alike only in their sums: the words with no counterpart."""
    folder = shared / "oracles/hjerson"
    labelled = [
        re.findall(r"~~(\w+)", row) for row in lines(folder / "example.cats") if row.strip()
    ]
    pairs = zip(lines(folder / "example.hyp"), lines(folder / "example.ref"), strict=False)
    for pair, reference, output in zip(pairs, labelled[::2], labelled[1::2], strict=True):
        found = dict.fromkeys(CLASSES, 0) | classes(*pair)
        assert found["inf"] == reference.count("infl")
        assert found["exa"] == reference.count("x") + reference.count("reord")
        assert found["mis"] + found["lex"] == reference.count("miss") + reference.count("lex")
        assert found["ext"] + found["lex"] == output.count("ext") + output.count("lex")
        assert bool(found["reo"]) == ("reord" in reference)


def test_hjerson_examples():
    assert classes("we sold the very old piano", "we sold the piano") == {"exa": 4, "ext": 2}
    found = classes("the cats sleep on a rug today", "today the cat sleeps on the warm mat")
    assert found == {"exa": 3, "inf": 2, "reo": 1, "lex": 2, "mis": 1}


def test_nmt_reorders_less_than_smt(shared):
    """As Toral and Sánchez-Cartagena (2017) found on these outputs."""
    folder = shared / "wmt16/corpora/newstest2016.en-de"
    shifts = {
        path.stem: corpus_counts(folder, path.stem, "de")["reo"]
        for path in folder.glob("engines/*")
    }
    neural = [shifts.pop(name) for name in ("uedin-nmt", "metamind", "NYU-UMontreal")]
    assert max(neural) < min(shifts.values())


def test_real_arabic_has_inflections(shared):
    counts = corpus_counts(next(shared.glob("flores/corpora/*-ar")), "google", "ar")
    assert counts["inf"] > 0.1 * counts["exa"]


def test_words_and_their_spans():
    text = "İt's „3,5 km“ —\u00a0the U.S. well-known 10-12 &quot;don’t&quot;; 船早 كَتَبَ، ok."
    words = TerpWords.of(Batch.of([text], []))
    expected = (
        "İt 's „ 3,5 km “ — the U.S. well-known 10 - 12 &quot; don’t &quot; ; 船 早 كَتَبَ ، ok ."
    )
    assert [text[start:end] for start, end in words.spans] == expected.split()
    assert {'"', "don't", "u.s."} < set(words.tokens.words)


def test_signature_names_costs():
    tuned = ScoringSettings(matching=MatchingSettings(costs=EditCosts(ext=0.5)))
    assert "costs:terp-a" in Terp(ScoringSettings(), "sk").signature(1)
    assert "ext=0.5," in Terp(tuned, "sk").signature(1)


def test_no_rows():
    assert error_counts(Batch.of([], [[]]), MatchingSettings(), "sk").shape == (0, 8)
