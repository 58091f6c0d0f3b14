import pandas as pd

from mtassay.statistics.pairs import compared_pairs
from mtassay.statistics.settings import AnalysisSettings

ENGINES = pd.DataFrame(
    [
        ("argos", "argos", 0, None, "nmt"),
        ("g-neural@1", "g-neural", 2, "g", "nmt"),
        ("g-neural@2", "g-neural", 1, "g", "nmt"),
        ("g-neural@10", "g-neural", 0, "g", "nmt"),
        ("g-phrase", "g-phrase", 0, "g", "SMT"),
        ("z", "z", 0, None, "smt"),
    ],
    columns=["system", "engine", "age", "vendor", "approach"],
)


def pairs_of(**settings):
    frame = compared_pairs(ENGINES, AnalysisSettings(**settings))
    return set(frame.itertuples(index=False, name=None))


def test_the_default_pairs():
    assert pairs_of() == {
        ("g-neural@2", "g-neural@10", "version"),
        ("g-phrase", "g-neural@10", "approach"),
        *(("argos", system, "baseline") for system in ("g-neural@10", "g-phrase", "z")),
    }
    assert pairs_of(baseline="of-another-corpus") == pairs_of()
    assert compared_pairs(ENGINES[:1], AnalysisSettings()).empty
    assert compared_pairs(ENGINES[:0], AnalysisSettings()).empty


def test_a_pair_appears_once_and_a_request_sets_its_direction():
    pairs = pairs_of(baseline="g-neural", pairs=(("z", "g-neural"), ("g-neural@1", "z")))
    assert {pair for pair in pairs if "z" in pair} == {
        ("z", "g-neural@10", "requested"),
        ("g-neural@1", "z", "requested"),
    }
    assert ("g-neural@10", "argos", "baseline") in pairs
