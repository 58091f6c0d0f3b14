import numpy as np

from mtassay.human import preferences
from mtassay.human.pairs import human_pairs
from mtassay.human.preferences import Preferences

SCORES = ["segment", "system", "score"]


def test_pairs_come_in_batches_and_beyond_a_limit_from_a_sample(judged, monkeypatch, caplog):
    rows = [(n, system, n * ord(system) % 7) for n in range(1, 41) for system in "abcde"]
    judgements, segments = judged(rows, SCORES)
    monkeypatch.setattr(preferences, "PAIRS_AT_ONCE", 150)
    pairs = Preferences.of(judgements, segments)
    order = np.lexsort([pairs.b, pairs.a, pairs.row])
    assert pairs.preference[order].tolist() == human_pairs(judgements)["preference"].tolist()
    monkeypatch.setattr(preferences, "MAX_PAIRS", 200)
    assert len(Preferences.of(judgements, segments)) == 200
    assert "a random 20 segments" in caplog.text
