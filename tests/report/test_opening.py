"""The table `answers` of a real run, and that every output prints it."""

import pytest

from mtassay.report.opening import opening, overall_opening
from tests.report.samples import MAIN, MARKUP_ENGINE
from warehouse.report_frames import read_results


def text_of(warehouse, corpus=MAIN):
    return " ".join(
        " ".join(opening(read_results(warehouse, "project"), corpus).paragraphs).split()
    )


@pytest.mark.parametrize(
    ("corpus", "evidence", "title"),
    [
        (MAIN, "lexical", f"{MARKUP_ENGINE} is the best of 3 engines, by chrF."),
        ("tie.en-de", "lexical", "left and right are tied for the lead, by chrF."),
        ("single.en-ar", "lexical", "only is the only engine."),
        ("unreferenced.en-de", "checks", "only is the only engine."),
        ("waiting.en-de", "checks", "There is no engine to assess yet."),
    ],
)
def test_title(results, corpus, evidence, title):
    answer = opening(results, corpus).answer
    assert (answer["evidence"], answer["title"]) == (evidence, title)


def test_the_lead_and_the_change_carry_the_tables_numbers(warehouse):
    query = f"SELECT system, score FROM system_scores WHERE corpus = '{MAIN}' AND metric = 'chrf'"
    scores = dict(warehouse.sql(query).fetchall())
    best, new, old = (scores[name] for name in (MARKUP_ENGINE, "my_engine@2", "my_engine@1"))
    text = text_of(warehouse)
    assert f"scores {best:.2f} by chrF, on 40 segments" in text
    assert f"lead of {best - new:.2f} over my_engine@2 is unlikely to be chance" in text
    assert f"significantly worse than my_engine@1: chrF went from {old:.2f} to {new:.2f}" in text


def test_the_terminal_and_the_exports_print_every_headline(project, cli, sql, tmp_path):
    outputs = [cli("run", project).stdout, cli("run", project, "--format", "csv").stderr]
    for name in ("answer.md", "answer.tex"):
        cli("export", project, "--to", tmp_path / name)
        outputs.append((tmp_path / name).read_text())
    answers = sql(project, "FROM answers")
    assert answers["scope"].value_counts().to_dict() == {"corpus": 5, "overall": 1}
    for headline in answers["headline"]:
        # What precedes the name is escaped in each format's own way.
        plain = headline.rpartition(MARKUP_ENGINE)[2]
        assert all(plain in output for output in outputs)


def test_an_overall_answer_that_repeats_a_corpus_is_not_shown(warehouse):
    assert overall_opening(read_results(warehouse, "project"))
    warehouse.execute("UPDATE answers SET headline = 'The same.'")
    assert overall_opening(read_results(warehouse, "project")) is None


def test_stale_results_say_so_first(warehouse):
    warehouse.execute("UPDATE corpora SET stale = true, fault = 'source.txt: is empty'")
    assert text_of(warehouse).startswith("These results are out of date: source.txt: is empty")
