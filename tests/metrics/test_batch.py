from mtassay.metrics.batch import MISSING, Batch
from mtassay.metrics.tokens import WHITESPACE


def test_a_batch_holds_each_text_once():
    batch = Batch.of(["a", "b", "a"], [["b", " ", None]], ["c", "c", "a"])
    assert batch.strings == ["a", "b", "c"]
    assert batch.outputs.tolist() == [0, 1, 0]
    assert batch.references.tolist() == [[1], [MISSING], [MISSING]]
    assert batch.sources.tolist() == [2, 2, 0]
    assert batch.words(WHITESPACE).vocabulary.to_pylist() == ["a", "b", "c"]
