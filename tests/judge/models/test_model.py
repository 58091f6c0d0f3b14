from dataclasses import replace

import msgspec
import numpy as np
import pytest

from mtassay.judge import cross_validation
from mtassay.judge.dataset import PairDataset
from mtassay.judge.features.encoders import Encoders
from mtassay.judge.models.model import learner_of, probabilities, train
from mtassay.judge.predictions import Utilities
from mtassay.judge.saved import FORMAT, Header, Judge, Variant
from mtassay.judge.settings import Experiment, JudgeSettings, NetworkSettings
from mtassay.models.settings import ModelSettings
from tests.judge import planted

SMALL = NetworkSettings(
    lstm_size=8, pair_size=8, dense_size=16, epochs=6, batch_size=64, learning_rate=0.01
)
SETTINGS = JudgeSettings(fused=SMALL)
SIDES = ("good", "smt")
EXPERIMENTS = [
    Experiment(),
    Experiment(model="svm", pca=True),
    Experiment(model="svm", features=("noise", "word_sets"), selection="rfecv"),
    Experiment(model="forest", selection="information_gain"),
    Experiment(selection="chi_square", engines=SIDES, smote=True),
    pytest.param(Experiment(model="fused"), marks=pytest.mark.models),
    pytest.param(Experiment(model="fused", engines=SIDES, smote=True), marks=pytest.mark.models),
]


@pytest.fixture(params=EXPERIMENTS, ids=lambda experiment: experiment.label)
def experiment(request):
    if request.param.model == "fused":
        request.getfixturevalue("torch")
    return request.param


def run(dataset, experiment, validation="split70", settings=SETTINGS):
    own = dataset.between(experiment.engines, planted.SYSTEMS)
    return cross_validation.cross_validate(own, experiment, settings, "cpu", [validation])


def test_a_model_learns_the_planted_rule_symmetrically_and_repeatably(dataset, experiment):
    result = run(dataset, experiment)
    row = next(cross_validation.evaluation_rows(result))
    assert row["accuracy"] > 0.85
    assert row["beats_chrf"]
    np.testing.assert_array_equal(
        result.margins["split70"], run(dataset, experiment).margins["split70"]
    )
    [(_, model)] = result.folds["split70"]
    forth = probabilities(model.margins(dataset.examples))
    back = probabilities(model.margins(dataset.examples.swapped()))
    assert (forth == 1 - back).all()
    assert (back == 1 - forth).all()


def test_with_shuffled_labels_a_model_falls_to_chance(dataset, experiment):
    # Each pair is there twice, so a model that met its twin in training would be found out.
    own = dataset.between(experiment.engines, planted.SYSTEMS)
    labels = np.random.default_rng(1).permutation(own.pairs["a_preferred"])
    shuffled = replace(own, pairs=own.pairs.assign(a_preferred=labels))
    result = run(PairDataset.pooled([shuffled, shuffled]), experiment, "cv10")
    # Over shuffles, the network's MCC has a mean of 0.01 and a standard deviation of 0.1.
    chance = 0.3 if experiment.model == "fused" else 0.15
    assert abs(next(cross_validation.evaluation_rows(result))["mcc"]) < chance


def test_the_feature_that_decides_is_the_most_important(dataset):
    difference = dataset.examples.difference("word_length")
    ruled = PairDataset(
        dataset.pairs.assign(a_preferred=difference > 0)[difference != 0],
        dataset.examples.take(difference != 0),
    )
    rows = cross_validation.permutation_importances(run(ruled, Experiment(model="svm")), seed=0)
    assert max(rows, key=lambda row: row["importance"])["feature"] == "word_length"


def test_a_segments_preferences_ignore_its_own_labels():
    outputs, dataset = planted.dataset()
    own = dataset.pairs["segment"] == dataset.pairs["segment"][0]
    flipped = replace(
        dataset, pairs=dataset.pairs.assign(a_preferred=dataset.pairs["a_preferred"] ^ own)
    )
    first, second = (
        Utilities.of(outputs, run(each, Experiment(), "cv10"), SETTINGS).values
        for each in (dataset, flipped)
    )
    row = dataset.pairs["segment"][0] - 1
    assert (first[row] == second[row]).all()
    assert (first != second).any()


def test_a_saved_judge_predicts_as_it_did(dataset, experiment, tmp_path):
    own = dataset.between(experiment.engines, planted.SYSTEMS)
    model = train(learner_of(experiment.model), own.training_set, experiment, SETTINGS)
    variant = Variant([measure.name for measure in model.measures], {})
    header = Header(FORMAT, "0", experiment.model, [], Encoders(ModelSettings(), {}), [variant])
    Judge(header, [model]).save(tmp_path / "judge")
    [loaded] = Judge.load(tmp_path / "judge").models
    np.testing.assert_array_equal(loaded.margins(dataset.examples), model.margins(dataset.examples))


@pytest.mark.models
@pytest.mark.parametrize("pretrained", [False, True])
def test_the_lstms_learn_a_rule_that_no_feature_shows(torch, tmp_path, pretrained):
    _, dataset = planted.dataset()
    labels = np.random.default_rng(0).random(len(dataset.pairs)) < 0.5
    texts = np.where(labels[:, None], ["Fine", "grim", "ref"], ["grim", "fine", "ref"])
    examples = replace(dataset.examples, texts=texts.astype(object))
    (tmp_path / "words.vec").write_text("2 3\nfine 1 0 0.5\ngrim 0 1 -0.5\n")
    vectors = tmp_path / "words.vec" if pretrained else None
    experiment = Experiment(model="fused", features=("source",), embeddings=vectors)
    settings = JudgeSettings(fused=msgspec.structs.replace(SMALL, epochs=20))
    result = run(
        PairDataset(dataset.pairs.assign(a_preferred=labels), examples),
        experiment,
        settings=settings,
    )
    assert next(cross_validation.evaluation_rows(result))["accuracy"] > 0.95
