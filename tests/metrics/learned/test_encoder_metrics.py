"""The oracles are bert-score 0.3.13 and sentence-transformers."""

import numpy as np
import pytest

from mtassay.core.errors import InputError
from mtassay.metrics.batch import Batch
from mtassay.metrics.learned import bertscore
from mtassay.metrics.learned.bertscore import BertScore
from mtassay.metrics.learned.labse import Labse
from mtassay.metrics.settings import ScoringSettings
from mtassay.models.encoding import embed_sentences
from mtassay.models.settings import ModelSettings

pytestmark = [pytest.mark.models, pytest.mark.usefixtures("models_on")]


@pytest.fixture(autouse=True)
def _oracle_reads_empty_lines(monkeypatch):
    """For an empty line, bert-score calls a method that transformers 5 no longer has."""
    monkeypatch.setattr(
        pytest.importorskip("transformers").PreTrainedTokenizerBase,
        "build_inputs_with_special_tokens",
        lambda self, ids: [self.cls_token_id, *ids, self.sep_token_id],
        raising=False,
    )


def our_bertscore(encoder, layer=3):
    pytest.importorskip("sentence_transformers")
    settings = ModelSettings(bertscore=str(encoder), bertscore_layer=layer, precision="float32")
    return BertScore(ScoringSettings(), "de", settings)


def their_bertscore(encoder, outputs, references):
    package = pytest.importorskip("bert_score")
    return package.score(outputs, references, model_type=str(encoder), num_layers=3)[2].numpy()


@pytest.mark.parametrize(("block", "kept"), [(60_000, 1 << 20), (200, 5000)])
def test_bertscore_equals_the_package(encoder, texts, monkeypatch, block, kept):
    monkeypatch.setattr(bertscore, "BLOCK_CHARACTERS", block)
    monkeypatch.setattr(bertscore, "KEPT_BYTES", kept)
    other_engine, outputs, references = texts
    metric = our_bertscore(encoder)
    for engine in (other_engine, outputs):
        found = metric.assess(Batch.of(engine, [references]))
        assert found.scores == pytest.approx(their_bertscore(encoder, engine, references), abs=1e-4)
    assert found.scores[0] == 0
    assert np.flatnonzero(found.truncated).tolist() == [2]


def test_bertscore_takes_the_best_reference(encoder, texts):
    second, outputs, first = texts
    expected = their_bertscore(encoder, outputs, list(zip(first, second, strict=True)))
    found = our_bertscore(encoder).scores(Batch.of(outputs, [first, second]))
    assert found == pytest.approx(expected, abs=1e-4)


def test_the_judges_measures_and_the_scores_come_from_one_encoding(encoder, texts):
    sources, outputs, references = texts
    metric, batch = our_bertscore(encoder), Batch.of(outputs, [references], sources)
    encoded = []
    metric._model[1].register_forward_pre_hook(lambda _, inputs: encoded.extend(inputs[0]))
    found = metric.measures(batch)
    metric.assess(batch)
    assert len(encoded) == len(batch.strings)
    package = pytest.importorskip("bert_score")
    for name, others in (("bertscore", references), ("bertscore_source", sources)):
        precision, recall, _ = package.score(outputs, others, model_type=str(encoder), num_layers=3)
        assert found[f"{name}_precision"] == pytest.approx(precision.numpy(), abs=1e-4)
        assert found[f"{name}_recall"] == pytest.approx(recall.numpy(), abs=1e-4)


def test_bertscore_never_guesses_a_layer(encoder):
    with pytest.raises(InputError, match="set bertscore_layer"):
        our_bertscore(encoder, layer=None)
    with pytest.raises(InputError, match="has layers 0 to 4"):
        our_bertscore(encoder, layer=9).scores(Batch.of(["a"], [["b"]]))


def test_labse_equals_sentence_transformers(sentence_encoder, texts):
    from sentence_transformers import SentenceTransformer

    sources, outputs, _ = texts
    model = SentenceTransformer(str(sentence_encoder))
    expected = model.similarity_pairwise(model.encode(sources), model.encode(outputs)).numpy()
    assert expected.std() > 0.001
    settings = ModelSettings(labse=str(sentence_encoder), precision="float32")
    found = Labse(ScoringSettings(), "de", settings).assess(Batch.of(outputs, [], sources))
    assert found.scores == pytest.approx(expected, abs=1e-4)
    assert found.truncated[2] and not found.truncated[10]


def test_sentence_vectors_equal_sentence_transformers(sentence_encoder, texts):
    from sentence_transformers import SentenceTransformer

    vectors = embed_sentences(str(sentence_encoder), texts[1])
    assert vectors.dtype == np.float32
    expected = SentenceTransformer(str(sentence_encoder)).encode(texts[1])
    assert vectors == pytest.approx(expected, abs=1e-5)
    assert embed_sentences(str(sentence_encoder), []).shape == (0, 32)
