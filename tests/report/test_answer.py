import pytest

from mtassay.report.answer import answer
from tests.report.samples import FORMULA, MAIN, MARKUP_ENGINE
from warehouse.report_frames import read_results


def answer_text(warehouse, corpus=MAIN):
    sentences = answer(read_results(warehouse, "project"), corpus).sentences
    return " ".join(" ".join(sentences).split())


@pytest.mark.parametrize(
    ("corpus", "headline"),
    [
        (MAIN, f"{MARKUP_ENGINE} is the best of 3 engines."),
        ("tie.en-de", "left and right are tied for the lead."),
        ("single.en-ar", "only is the only engine."),
        ("unreferenced.en-de", "The engines cannot be ranked without a reference."),
        ("waiting.en-de", "There is no engine to assess yet."),
    ],
)
def test_headline(results, corpus, headline):
    assert answer(results, corpus).headline == headline


def test_the_lead_and_the_change_carry_the_tables_numbers(warehouse):
    scores = dict(
        warehouse.sql(
            f"SELECT system, score FROM system_scores WHERE corpus = '{MAIN}' AND metric = 'chrf'"
        ).fetchall()
    )
    best, new, old = (scores[name] for name in (MARKUP_ENGINE, "my_engine@2", "my_engine@1"))
    text = answer_text(warehouse)
    assert f"scores {best:.2f} chrF on 40 segments" in text
    assert f"lead of {best - new:.2f} over my_engine@2 is significant (p < 0.001)" in text
    assert f"significantly worse than my_engine@1: chrF went from {old:.2f} to {new:.2f}" in text


def test_an_error_rate_leads_by_being_low(warehouse):
    for table in ("metrics", "standings"):
        warehouse.execute(f"UPDATE {table} SET verdict = metric = 'ter'")
    text = answer_text(warehouse)
    assert text.startswith(f"{MARKUP_ENGINE} is the best")
    assert " TER on 40 segments" in text
    assert "lead of −" not in text


def test_no_winner_is_named_where_no_test_names_one(warehouse):
    warehouse.execute("UPDATE comparisons SET winner = NULL, p_value = 0.4")
    text = answer_text(warehouse)
    assert text.startswith("There is no clear winner among the 3 engines.")
    assert "is not significant (p = 0.400)" in text


def test_a_tie_with_the_third_is_mentioned(warehouse):
    warehouse.execute(
        "UPDATE comparisons SET winner = NULL WHERE ? IN (system_a, system_b)", [FORMULA]
    )
    assert f"cannot show it to be better than {FORMULA}" in answer_text(warehouse)


def test_metrics_that_disagree_are_named(warehouse):
    warehouse.execute("UPDATE standings SET rank = 3 - rank WHERE metric = 'bleu' AND rank < 3")
    warehouse.execute(
        "UPDATE comparisons SET winner = 'my_engine@2' "
        "WHERE metric = 'bleu' AND 'my_engine@2' IN (system_a, system_b)"
    )
    text = answer_text(warehouse)
    assert f"{MARKUP_ENGINE} by 11 of the 12; my_engine@2 by BLEU." in text
    assert f"By BLEU, my_engine@2 is significantly better than {MARKUP_ENGINE}" in text


def test_stale_results_say_so_first(warehouse):
    warehouse.execute("UPDATE corpora SET stale = true, fault = 'source.txt: is empty'")
    assert answer_text(warehouse).startswith("These results are out of date: source.txt: is empty")


def test_what_is_left_out_is_mentioned(warehouse):
    warehouse.execute("UPDATE standings SET segments = 37")
    warehouse.execute(
        "UPDATE standings SET rank = NULL, note = 'not ranked: too few' WHERE system = ?", [FORMULA]
    )
    warehouse.execute(
        f"INSERT INTO model_flags VALUES ('{MAIN}', 'ref', 'comet', 'x', 1, true, false)"
    )
    text = answer_text(warehouse)
    assert f"{FORMULA} is not ranked: too few." in text
    assert "leaves out 3 of the 40 segments" in text
    assert "Trust COMET less on 1 output too long for it." in text
