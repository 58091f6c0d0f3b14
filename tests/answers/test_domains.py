import numpy as np

from tests.answers.planted import DOMAINS, Planted, draw

TRIALS = 100


def test_equal_engines_seldom_differ_in_any_domain(rng):
    def alarms():
        rows = Planted(lexical=draw(rng, dict.fromkeys("abcd", 50))).recommendations[1:]
        return (rows["leaders"].str.count(",") < 3).any(), rows["switch"].any()

    excluded, switched = np.mean([alarms() for _ in range(TRIALS)], axis=0)
    assert excluded < 0.08
    assert switched < 0.03


def test_a_specialist_is_recommended_for_its_domain_alone(rng):
    scores = draw(rng, {"a": 60, "b": np.where(DOMAINS == "social", 66, 52), "c": 50})
    rows = Planted(lexical=scores).recommendations.fillna("whole").set_index("domain")
    assert rows["recommended"].to_dict() == dict.fromkeys(rows.index, "a") | {"social": "b"}
    assert rows.index[rows["switch"]].tolist() == ["social"]
    assert rows.loc[["whole", "news", "social"], "leaders"].tolist() == ["a", "a", "b"]
    assert rows["segments"].drop("whole").sum() == rows.loc["whole", "segments"]


def test_chrf_recommends_no_engine_that_people_find_worse_in_the_domain(rng):
    lexical = draw(rng, {"a": 60, "b": np.where(DOMAINS == "social", 66, 52), "new": 40})
    rows = Planted(lexical=lexical, people=draw(rng, {"a": 80, "b": 70})).recommendations
    assert set(rows["recommended"]) == {"a"}
