from dataclasses import asdict

import numpy as np
import pandas as pd
from scipy.special import ndtr

from mtassay.answers.overall import overall_answer, overall_standings, pair_results
from tests.answers.planted import ALPHA, Planted, draw


def overall(*corpora):
    named = {f"c{number}": corpus for number, corpus in enumerate(corpora)}
    pairs = pd.concat(
        [pair_results(c.contest, c.engines).assign(corpus=name) for name, c in named.items()],
        ignore_index=True,
    )
    answers = pd.DataFrame([asdict(c.answer) | {"corpus": name} for name, c in named.items()])
    standings = overall_standings(pairs, ALPHA)
    return standings, overall_answer(standings, pairs, answers, ALPHA)


def test_an_engine_gains_nothing_by_missing_a_hard_corpus(rng):
    hard = Planted(lexical=draw(rng, {"a": 30, "c": 20}))
    easy = Planted(lexical=draw(rng, {"a": 80, "b": 75, "c": 70}))
    standings, answer = overall(hard, easy)
    assert standings["engine"].tolist() == ["a", "b", "c"]
    assert standings["corpora"].tolist() == [2, 1, 2]
    assert answer.title.startswith("a is the best of 3 engines, over 2 corpora")
    assert "weak guide" in answer.headline


def standings_of(rows):
    pairs = pd.DataFrame(rows, columns=["corpus", "engine_a", "engine_b", "z"])
    pairs = pairs.assign(chance=ndtr(pairs["z"] / 2).clip(0.01, 0.99), winner=None)
    return overall_standings(pairs, ALPHA).set_index("engine")


def test_an_engine_that_is_first_everywhere_is_first_overall():
    rows = [(0, "a", "b", 0.2), (0, "a", "c", 6), (0, "b", "c", 6), (1, "a", "c", 0.2)]
    assert standings_of(rows)["rank"].to_dict() == {"a": 1, "b": 2, "c": 3}


def test_no_engine_is_above_one_that_is_ahead_wherever_they_meet(rng):
    for _ in range(30):
        quality, rows = rng.normal(0, 2, 9), []
        for corpus in range(3):
            engines, scale = sorted(rng.choice(9, 5, replace=False)), rng.lognormal(0, 1.5)
            gaps = ((a, b, quality[a] - quality[b]) for a in engines for b in engines if a < b)
            rows += [(corpus, a, b, scale * gap) for a, b, gap in gaps]
        standings = standings_of(rows)
        rank = standings["rank"]
        assert all((rank[a] < rank[b]) == (z > 0) for _, a, b, z in rows)
        assert standings["win_share"].is_monotonic_decreasing


def test_a_circle_of_wins_loses_its_weakest_link():
    rows = [(0, "a", "b", 3), (1, "b", "c", 2), (2, "a", "c", -1)]
    assert standings_of(rows).index.tolist() == ["a", "b", "c"]


def test_a_large_scale_does_not_outweigh_two_small_ones(rng):
    def small():
        return Planted(learned={n: s / 100 for n, s in draw(rng, {"a": 85, "b": 80}).items()})

    standings, answer = overall(Planted(lexical=draw(rng, {"a": 40, "b": 45})), small(), small())
    assert standings["engine"].tolist() == ["a", "b"]
    assert (answer.evidence, answer.metric) == ("lexical", None)
    assert "In c0, b is better than a." in answer.headline


def test_one_clear_win_each_is_a_tie_however_large(rng):
    means = ({"a": 90, "b": 40}, {"a": 50, "b": 53})
    standings, _ = overall(*(Planted(learned=draw(rng, each)) for each in means))
    assert standings["leader"].all()


def test_an_engine_that_never_met_the_first_is_judged_by_those_it_met(rng):
    means = ({"a": 60, "b": 50}, {"b": 60, "c": 50})
    _, answer = overall(*(Planted(learned=draw(rng, each)) for each in means))
    assert answer.leaders == "a"
    assert "a is not ranked in every corpus." in answer.caveats


def test_leaders_of_separate_corpora_are_said_not_to_have_met(rng):
    means = ({"a": 60, "b": 50}, {"c": 60, "d": 59})
    _, answer = overall(*(Planted(learned=draw(rng, each)) for each in means))
    assert "But no corpus compares a with c" in answer.headline


def test_a_change_of_evidence_comes_first(rng):
    lexical, people = draw(rng, {"a": 60, "b@1": 50, "b@2": 50}), draw(rng, {"a": 80, "b@1": 70})
    _, answer = overall(Planted(lexical=lexical, people=people), Planted(people=people))
    assert answer.title == "The evidence changed in c0, because b@2 is not yet rated or scored."


def test_equal_engines_are_seldom_told_apart(rng):
    def alarm():
        rows = []
        for corpus, engines in enumerate(("abcde", "abc", "bcde", "ae")):
            luck = dict(zip(engines, rng.normal(0, 0.5**0.5, len(engines)), strict=True))
            rows += [(corpus, a, b, luck[a] - luck[b]) for a in engines for b in engines if a < b]
        return not standings_of(rows)["leader"].all()

    assert 0.01 < np.mean([alarm() for _ in range(200)]) < 0.07
