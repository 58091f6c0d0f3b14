import numpy as np

from mtassay.answers.leaders import overrule
from mtassay.statistics.ranking import comparisons
from tests.answers.planted import ALPHA, ARTICLES, Planted, draw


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


def test_a_pair_that_stronger_evidence_reverses_has_no_winner(rng):
    planted = Planted(
        lexical=draw(rng, {"a": 70, "b": 50, "c": 50, "d": 50, "e": 50}),
        learned=draw(rng, {"a": 60, "b": 50, "c": 70, "d": 70}),
        people=draw(rng, {"a": 60, "b": 70, "c": 50}),
    )
    lexical, learned, people = planted.matrices.values()
    tests = comparisons(lexical, ALPHA)
    found = overrule(tests, lexical, [people, learned], ALPHA).query("system_a == 'a'")
    assert found["overruled_by"].fillna("").tolist() == ["human", "", "comet", ""]
    assert found["winner"].fillna("").tolist() == ["", "a", "", "a"]
    kept = overrule(tests, lexical, [people, learned], ALPHA, keep_winners=True)
    assert kept["winner"].equals(tests["winner"])


def test_equal_engines_all_lead_nineteen_times_in_twenty(rng):
    found = [leaders(lexical=draw(rng, dict.fromkeys("abcdef", 50))) for _ in range(100)]
    assert sum(len(each) < 6 for each in found) <= 8


def test_the_first_is_corrected_only_for_its_own_tests(rng):
    """With eight engines, p = 0.02 is lost among 28 pairs, but not among the first's seven."""
    scores = draw(rng, {"a": 60} | dict.fromkeys("cdefgh", 40))
    scores |= dict.fromkeys("defgh", scores["c"])
    noise = draw(rng, {"b": 0})["b"]
    gap = 2.5 * np.sqrt(np.square(np.bincount(ARTICLES, noise)).sum()) / len(noise)
    contest = Planted(lexical=scores | {"b": scores["a"] + noise - noise.mean() - gap}).contest
    assert contest.primary.test("a", "b")["winner"] is None
    assert contest.leaders == ["a"]


def test_an_unrated_version_does_not_change_which_engine_is_recommended(rng):
    people = draw(rng, {"a": 80, "b": 80, "c@1": 60})
    people["b"] += people["a"].mean() - people["b"].mean() + 0.1
    planted = Planted(lexical=draw(rng, {"a": 60, "b": 50, "c@1": 40, "c@2": 40}), people=people)
    assert planted.contest.leaders == ["b", "a"]
    assert set(planted.recommendations["recommended"]) == {"b"}
    assert planted.recommendations["leaders"].str.contains("b").all()
    assert "by people's ratings, on" in planted.answer.margin
    assert "over a could be chance" in planted.answer.margin


def test_an_engine_is_not_first_because_a_better_one_has_fewer_scores(rng):
    learned = draw(rng, {"a": 80}, rated=200) | draw(rng, {"b": 70, "c": 60})
    answer = Planted(lexical=draw(rng, {"a": 60, "b": 50, "c": 40}), learned=learned).answer
    assert answer.leaders == "a"
    assert "on the segments scored so far, a is better than b." in answer.headline
    assert "over b is unlikely to be chance." in answer.margin


def test_a_metric_that_never_scored_the_first_makes_no_leader(rng):
    lexical = draw(rng, {"a": 60, "b": 50, "c": 40})
    assert leaders(lexical=lexical, learned=draw(rng, {"b": 70, "c": 60})) == ["a"]


def test_a_metric_that_scored_an_earlier_version_of_the_first_does(rng):
    lexical = draw(rng, {"a@1": 60, "a@2": 60, "b": 50})
    assert leaders(lexical=lexical, learned=draw(rng, {"a@1": 60, "b": 70})) == ["a@2", "b"]
