import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.alignment import accuracy, gold_links
from benchmarks.harness import lines
from mtassay.alignment.aligner import align
from mtassay.alignment.evidence.embedding_scorer import EmbeddingScorer
from mtassay.text.sentences import presplit
from tests.alignment.texts import ARABIC, HAN, LATIN, halves, parallel


def links_of(source, target, **options):
    return align([presplit(source)], [presplit(target)], **options)[0]


def pairs(links):
    return {(tuple(link.source), tuple(link.target)) for link in links}


@pytest.mark.parametrize("alphabet", [LATIN, ARABIC, HAN], ids=["latin", "arabic", "han"])
@pytest.mark.parametrize("cut_side", [0, 1])
def test_a_text_with_a_third_cut_from_its_middle_aligns(alphabet, cut_side):
    sides = list(parallel(900, alphabet))
    del sides[cut_side][300:570]
    truth = {((k,), (k if k < 300 else k + 270,))[:: -1 if cut_side else 1] for k in range(630)}
    assert len(truth & pairs(links_of(*sides))) >= 0.98 * len(truth)


def test_links_of_one_to_four_and_two_to_one():
    source, target = parallel(200)
    long = max(range(20, 100), key=lambda k: len(target[k]))
    target[150:152] = [f"{target[150][:-1]}, {target[151].lower()}"]
    target[long : long + 1] = [part for half in halves(target[long]) for part in halves(half)]
    found = pairs(links_of(source, target))
    assert ((long,), tuple(range(long, long + 4))) in found
    assert ((150, 151), (153,)) in found


def test_a_dictionary_decides_what_lengths_cannot():
    source, target = ["The dog ran.", "The cat sat.", "The hen ate."], ["Mačka sedela."]
    assert ((0,), (0,)) in pairs(links_of(source, target, dictionary=[("dog", "mačka")]))
    assert ((2,), (0,)) in pairs(links_of(source, target, dictionary=[("hen", "mačka")]))


def test_embeddings_decide_what_lengths_cannot():
    source, target = ["aaa bbb."] * 6, ["ccc ddd."] * 5
    vectors = np.eye(6, dtype=np.float32)
    scorer = EmbeddingScorer((source, target), (vectors, vectors[[0, 1, 3, 4, 5]]))
    found = pairs(links_of(source, target, extra_scorers=[scorer]))
    assert {((0,), (0,)), ((4,), (3,)), ((5,), (4,))} <= found
    assert not any(source == (2,) and target for source, target in found)


SENTENCES = st.lists(st.text("ab 1.?船ش", max_size=12), min_size=1, max_size=9)


@settings(max_examples=60)
@given(st.lists(st.tuples(SENTENCES, SENTENCES), min_size=1, max_size=3))
def test_every_sentence_is_in_exactly_one_link_of_its_own_article(articles):
    found = align(*([presplit(side) for side in sides] for sides in zip(*articles, strict=True)))
    for (source, target), links in zip(articles, found, strict=True):
        assert [k for link in links for k in link.source] == list(range(len(source)))
        assert [k for link in links for k in link.target] == list(range(len(target)))
        assert all(0 <= link.confidence <= 1 for link in links)


@pytest.mark.parametrize(
    ("name", "least"),
    [
        ("textberg/dev", {"strict F1": 0.86, "kept precision": 0.95}),
        ("orwell/1984", {"precision": 0.989, "recall": 0.987, "kept precision": 0.989}),
    ],
)
def test_accuracy_on_hand_aligned_texts(shared, name, least):
    sides = (lines(shared / f"alignment/{name}.{side}.txt") for side in ("src", "tgt"))
    figures = accuracy(links_of(*sides), gold_links(shared / f"alignment/{name}.gold.tsv"))
    assert all(figures[measure] >= bar for measure, bar in least.items()), figures
