import pandas as pd

from mtassay.answers.leaders import overruled_by
from tests.answers.planted import Planted, draw


def leaders(**kinds):
    return Planted(**kinds).contest.leaders


def test_a_significant_result_on_few_ratings_overrules_chrf(rng):
    people = draw(rng, {"a": 60, "b": 80}, rated=60)
    assert leaders(lexical=draw(rng, {"a": 60, "b": 50}), people=people) == ["b"]


def test_a_chance_result_on_few_ratings_does_not(rng):
    people = draw(rng, {"a": 60}, rated=20)
    people["b"] = people["a"] + rng.permutation([-5, 5.1] * 10 + [0] * (len(people["a"]) - 20))
    assert leaders(lexical=draw(rng, {"a": 60, "b": 50}), people=people) == ["a"]


def test_peoples_first_stays_a_leader_beside_an_unrated_engine(rng):
    lexical = draw(rng, {"new": 70, "a": 60, "b": 50})
    assert leaders(lexical=lexical, people=draw(rng, {"a": 70, "b": 80})) == ["new", "b"]


def test_ratings_of_two_poor_engines_make_neither_a_leader(rng):
    lexical = draw(rng, {"a": 70, "b": 60, "c": 60, "d": 40, "e": 40})
    assert leaders(lexical=lexical, people=draw(rng, {"d": 50, "e": 40})) == ["a"]


def test_people_outrank_a_learned_metric(rng):
    kinds = {
        "lexical": {"a": 60, "b": 55, "new": 40},
        "learned": {"a": 50, "b": 60},
        "people": {"a": 80, "b": 70},
    }
    assert leaders(**{kind: draw(rng, means) for kind, means in kinds.items()}) == ["a"]


def test_the_strongest_metric_with_a_winner_overrules():
    pairs = pd.DataFrame({"system_a": "a", "system_b": list("bcde")})
    stronger = {
        "human": pairs.assign(winner=["b", "a", None, None])[:3],
        "comet": pairs.assign(winner=["a", "c", "d", None]),
    }
    for delta, higher_is_better in ((1, True), (-1, False)):
        found = overruled_by(pairs.assign(delta=delta), higher_is_better, stronger)
        assert found.fillna("").tolist() == ["human", "", "comet", ""]
