import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from mtassay.answers.details import doubtful_scores, left_out
from mtassay.core.errors import NotComputable
from mtassay.statistics.ranking import comparisons
from tests.answers.planted import ALPHA, ARTICLES, DOMAINS, Planted, draw


def test_lexical_scores_alone_are_called_a_weak_guide(rng):
    answer = Planted(lexical=draw(rng, {"a": 60, "b": 55, "c": 50})).answer
    assert (answer.evidence, answer.metric, answer.leaders) == ("lexical", "chrf", "a")
    assert answer.title == "a is the best of 3 engines, by chrF."
    assert "weak guide" in answer.headline
    assert "cheapest stronger evidence is a learned metric" in answer.headline


def test_people_decide_and_a_reversal_by_chrf_is_told(rng):
    lexical, people = draw(rng, {"a": 60, "b": 55}), draw(rng, {"a": 70, "b": 80})
    answer = Planted(lexical=lexical, people=people).answer
    assert (answer.evidence, answer.leaders) == ("people", "b")
    assert answer.headline == (
        "b is the best of 2 engines, by people's ratings. Weaker evidence (chrF) would pick a."
    )


def test_a_tie_says_what_would_settle_it(rng):
    answer = Planted(learned=draw(rng, {"a": 60, "b": 60, "c": 50})).answer
    assert set(answer.leaders.split(", ")) == {"a", "b"}
    assert "tied for the lead, by COMET." in answer.title
    found = re.search(r"difference of ([\d.]+); about ([\d,]+) seg", answer.margin)
    assert 1 < float(found[1]) < 2.5
    assert int(found[2].replace(",", "")) > len(ARTICLES)


def test_an_unrated_version_comes_first_and_people_are_still_heard(rng):
    people = draw(rng, {"a": 70, "b": 80, "c@1": 60})
    answer = Planted(
        lexical=draw(rng, {"a": 60, "b": 55, "c@1": 50, "c@2": 50}), people=people
    ).answer
    assert answer.title == (
        "The evidence changed from people's ratings to chrF, because c@2 is not yet rated."
    )
    assert (answer.evidence, answer.leaders, answer.lacking) == ("lexical", "b", "c@2")
    assert "a scores highest on chrF, but by people's ratings b is better." in answer.headline
    assert "Among the 3 rated engines, people's ratings put b first." in answer.headline
    assert "have c@2 rated" in answer.headline


def test_people_are_heard_on_versions_that_have_all_been_replaced(rng):
    lexical = draw(rng, {"a@1": 60, "a@2": 60, "b@1": 50, "b@2": 50})
    answer = Planted(lexical=lexical, people=draw(rng, {"a@1": 70, "b@1": 80})).answer
    assert "because a@2 and b@2 are not yet rated" in answer.title
    assert "put b@1 first" in answer.headline
    assert answer.leaders == "a@2"


def test_a_few_ratings_are_no_change_of_evidence(rng):
    people = draw(rng, {"a": 70, "b@1": 70}, rated=12)
    answer = Planted(lexical=draw(rng, {"a": 60, "b@1": 50, "b@2": 50}), people=people).answer
    assert answer.title == "a is the best of 2 engines, by chrF."
    assert "ratings on only 12 segments" in answer.headline


def test_a_named_metric_is_no_change_of_evidence_but_people_pick_the_leaders(rng):
    lexical, people = draw(rng, {"a": 60, "b": 55}), draw(rng, {"a": 70, "b": 80})
    answer = Planted(named="lexical", lexical=lexical, people=people).answer
    assert (answer.metric, answer.leaders, answer.lacking) == ("chrf", "b", None)
    assert 'metric = "auto"' in answer.headline


def test_a_reversal_by_another_reference_is_told(rng):
    planted = Planted(lexical=draw(rng, {"a": 60, "b": 55}), second=draw(rng, {"a": 55, "b": 60}))
    assert "Against the reference “second”, b comes first by chrF." in planted.answer.headline


def test_a_reversal_by_a_domain_is_told(rng):
    scores = draw(rng, {"a": 60, "b": np.where(DOMAINS == "speech", 70, 52)})
    assert "For speech texts, b is better than a." in Planted(learned=scores).answer.headline


def test_what_is_left_out_is_mentioned(rng):
    scores = draw(rng, {"a": 60, "b": 55}, rated=300) | draw(rng, {"c": 50}, rated=30)
    text = " ".join(left_out(Planted(lexical=scores).contest.primary, 400))
    assert "c is not ranked: scored on 30 of 300 segments" in text
    assert "leaves out 100 of the 400 segments" in text


def test_an_output_that_a_model_cut_is_counted_once(rng):
    flags = pd.DataFrame({"reference": ["ref", "all"]}).assign(
        metric="comet", system="a", segment=1, truncated=True, copies_source=False
    )
    rankings = Planted(learned=draw(rng, {"a": 1})).rankings.values()
    assert list(doubtful_scores(flags, rankings)) == [
        "Trust COMET less on 1 output too long for it."
    ]


def test_a_reference_that_reverses_chrf_is_told_beside_stronger_evidence(rng):
    a_ahead, b_ahead = draw(rng, {"a": 60, "b": 55}), draw(rng, {"a": 55, "b": 60})
    answer = Planted(lexical=a_ahead, second=b_ahead, people=b_ahead).answer
    assert "Against the reference “second”, b comes first by chrF." in answer.other_metrics


def test_the_evidence_changes_for_a_single_engine_too(rng):
    answer = Planted(
        lexical=draw(rng, {"a@1": 60, "a@2": 60}), people=draw(rng, {"a@1": 80})
    ).answer
    assert answer.title.endswith("to chrF, because a@2 is not yet rated.")


def test_people_are_heard_on_a_version_too_old_to_be_tested(rng):
    lexical = draw(rng, {"a@1": 50, "a@2": 50, "a@3": 50, "b": 60})
    answer = Planted(lexical=lexical, people=draw(rng, {"a@1": 80, "b": 70})).answer
    assert "Among the 2 rated engines, people's ratings put a@1 first." in answer.headline


def level(rng, means, ahead, behind):
    """Scores on which one engine is ahead of another by far too little to tell."""
    scores = draw(rng, means)
    scores[ahead] += scores[behind].mean() - scores[ahead].mean() + 0.1
    return scores


def test_a_tie_is_credited_only_to_the_evidence_that_ties(rng):
    answer = Planted(
        lexical=draw(rng, {"a": 60, "b": 50, "c@1": 55, "c@2": 55}),
        learned=draw(rng, {"a": 60, "b": 55, "c@1": 40}),
        people=level(rng, {"a": 80, "b": 80, "c@1": 60}, "b", "a"),
    ).answer
    assert "b and a are tied for the lead, by people's ratings. " in answer.headline
    assert "b is 3rd in the chrF table and loses to a on COMET and chrF, but" in answer.headline
    assert re.match(r"b scores [\d.]+ by people's ratings", answer.margin)
    assert not re.search("chrF|COMET", answer.margin)


def test_leaders_that_no_evidence_ties_are_not_called_tied(rng):
    lexical = draw(rng, {"new": 70, "a": 60, "b": 50})
    answer = Planted(lexical=lexical, people=draw(rng, {"a": 70, "b": 80})).answer
    assert "new and b share the lead" in answer.headline
    assert "first by people's ratings, which new lacks." in answer.headline


def test_the_margin_is_over_the_real_rival(rng):
    lexical = draw(rng, {"a": 60, "b@1": 57, "b@2": 57, "c": 58})
    people = level(rng, {"a": 80, "b@1": 80, "c": 60}, "b@1", "a")
    margin = Planted(lexical=lexical, people=people).answer.margin
    assert "would put a above b@2" in margin
    assert "the earlier version b@1 was ahead of a." in margin


def test_without_an_earlier_version_the_evidence_has_not_changed(rng):
    lexical = draw(rng, {"a": 60, "b": 50, "c": 40})
    answer = Planted(lexical=lexical, learned=draw(rng, {"b": 70, "c": 60})).answer
    assert answer.title == "The ranking is by chrF instead of COMET, because a is not yet scored."


def test_the_headline_names_an_engine_that_is_not_ranked(rng):
    scores = draw(rng, {"a": 60, "b": 55}) | draw(rng, {"c": 70}, rated=30)
    assert (
        "That leaves out c, which could not be ranked." in Planted(lexical=scores).answer.headline
    )
    del scores["b"]
    assert Planted(lexical=scores).answer.margin.endswith("until c can be ranked.")


def test_a_shifted_second_engine_is_to_be_corrected_and_not_added(rng):
    (matrix,) = Planted(lexical=draw(rng, {"a": 60, "b": 55})).matrices.values()
    matrix = replace(matrix, systems=matrix.systems.assign(fault=[None, "it is out of line"]))
    with pytest.raises(NotComputable) as raised:
        comparisons(matrix, ALPHA)
    assert raised.value.remedy.startswith("Correct the output of b")


def test_a_tied_engine_that_is_no_leader_gets_a_reason(rng):
    learned = level(rng, {"a": 60, "b": 60}, "a", "b")
    answer = Planted(learned=learned, people=draw(rng, {"a": 80, "b": 60}, rated=60)).answer
    assert "b is no leader, because by people's ratings a is better." in answer.headline


def test_a_metric_that_must_be_named_is_pointed_out(rng):
    planted = Planted(lexical=draw(rng, {"a": 60, "b": 55}))
    planted.rankings |= Planted(learned=draw(rng, {"a": 60, "b": 55})).rankings
    assert planted.answer.headline.endswith('set [analysis] metric = "comet".')
