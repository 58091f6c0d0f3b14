"""Which references and segments an engine is scored on, alone and in groups."""

import pytest
import sacrebleu

CORPUS = "corpora/news.de-en"
R = "the ferry left the port at dawn"


def chrf(scores, corpus, reference, system):
    chosen = scores.query("metric == 'chrf'").set_index(["corpus", "reference", "system"])
    return chosen["score"][corpus, reference, system]


def oracle(outputs, *references):
    return pytest.approx(sacrebleu.corpus_chrf(outputs, references).score, abs=1e-9)


def test_each_choice_of_references_equals_sacrebleu(project, write_files, texts, frame_of):
    write_files(
        project,
        {
            f"{CORPUS}/references/second.txt": texts(4, 0.2),
            f"{CORPUS}/post_edits/poor.txt": texts(2, 0.3),
            "mtassay.toml": '[scoring]\nmetrics = ["chrF"]\nreferences = ["poor.pe"]',
        },
    )
    scores = frame_of(project, "system_scores")
    good, poor, edited = texts(1, 0.1), texts(2, 0.6), texts(2, 0.3)
    assert chrf(scores, "news.de-en", "second", "good") == oracle(good, texts(4, 0.2))
    assert chrf(scores, "news.de-en", "all", "good") == oracle(good, texts(0, 0), texts(4, 0.2))
    assert chrf(scores, "news.de-en", "post_edit", "poor") == oracle(poor, edited)
    assert chrf(scores, "news.de-en", "poor.pe", "good") == oracle(good, edited)
    assert scores.query("own_reference")[["reference", "system"]].values.tolist() == [
        ["poor.pe", "poor"]
    ]
    assert scores.query("reference == 'post_edit'")["system"].tolist() == ["poor"]


def test_a_group_pools_its_members_even_where_their_references_are_named_apart(
    project, write_files, texts, frame_of
):
    write_files(
        project,
        {
            "corpora/help.fr-en/Source.TXT": ["un", "deux"],
            "corpora/help.fr-en/References/human.txt": [R, "good night"],
            "corpora/help.fr-en/engines/good.txt": [R, "night"],
            "corpora/help.fr-en/engines/.DS_Store": "x",
            "corpora/help.fr-en/engines/~$good.txt": "x",
            "mtassay.toml": '[Scoring]\nMetrics = ["chrf"]\n'
            '[groups]\nenglish = ["news.de-en", "help.fr-en"]',
        },
    )
    pooled = chrf(frame_of(project, "system_scores"), "english", "all", "good")
    assert pooled == oracle([*texts(1, 0.1), R, "night"], [*texts(0, 0), R, "good night"])
    assert frame_of(project, "standings").query("corpus == 'english'")["verdict"].all()


def test_an_empty_reference_line_is_no_reference_and_an_empty_output_counts(
    tmp_path, write_files, frame_of
):
    write_files(
        tmp_path,
        {
            f"{CORPUS}/source.txt": ["a", "b", "c"],
            f"{CORPUS}/references/ref.txt": [R, "", "good night"],
            f"{CORPUS}/engines/e.txt": [R, "anything", ""],
        },
    )
    scores = frame_of(tmp_path, "segment_scores").query("metric == 'ter'")
    assert dict(zip(scores["segment"], scores["score"], strict=True)) == {1: 0, 3: 100}


def test_versions_sort_naturally(project, write_files, texts, frame_of):
    write_files(project, {f"{CORPUS}/engines/good@v{n}.txt": texts(n, 0.2) for n in (9, 10)})
    ages = frame_of(project, "systems").query("engine == 'good'").set_index("system")["age"]
    assert ages.to_dict() == {"good": 2, "good@v9": 1, "good@v10": 0}


@pytest.mark.parametrize("parts", [(), ("references",), ("engines",)])
def test_a_corpus_with_almost_nothing_publishes_every_table(tmp_path, write_files, cli, sql, parts):
    files = {f"{CORPUS}/{part}/only.txt": [R] for part in parts}
    cli("run", write_files(tmp_path, files | {f"{CORPUS}/source.txt": ["Die Fähre ist weg."]}))
    assert len(sql(tmp_path, "FROM segments")) == 1
    assert sql(tmp_path, "SELECT f, p_gg FROM anova").empty
    assert not sql(tmp_path, "FROM skipped").empty
