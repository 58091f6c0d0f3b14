"""The tables of the statistical analyses, in the warehouse of a real run."""

import numpy as np
import pytest
from sacrebleu import corpus_chrf

WORDS = [
    "loď",
    "rieka",
    "most",
    "prístav",
    "ráno",
    "večer",
    "vlak",
    "cesta",
    "mesto",
    "dom",
    "okno",
    "strom",
]
SEGMENTS = 60
LOOPING = 7


def lines(rng):
    return [" ".join(rng.choice(WORDS, rng.integers(4, 15))) for _ in range(SEGMENTS)]


def spoiled(reference, share, rng):
    return [" ".join("xq" if rng.random() < share else w for w in x.split()) for x in reference]


@pytest.fixture(scope="module")
def texts():
    rng = np.random.default_rng(3)
    made = {}
    for corpus in ("news.en-sk", "news.de-sk"):
        reference = lines(rng)
        good = spoiled(reference, 0.1, rng)
        good[LOOPING - 1] = "xq " * 500
        made[corpus] = {
            "source": [f"{corpus} {number}" for number in range(SEGMENTS)],
            "docs": [f"news\tarticle{number // 3}" for number in range(SEGMENTS)],
            "references/ref": reference,
            "engines/bad": spoiled(reference, 0.6, rng),
            "engines/good": good,
            "engines/twin": good,
            "post_edits/bad": spoiled(reference, 0.2, rng),
            "post_edits/good": spoiled(reference, 0.05, rng),
        }
    made["news.en-sk"]["references/second"] = spoiled(
        made["news.en-sk"]["references/ref"], 0.3, rng
    )
    made["news.en-sk"]["engines/local"] = lines(rng)
    return made


@pytest.fixture(scope="module")
def ask(texts, write_files, cli, sql, tmp_path_factory):
    files = {
        f"corpora/{corpus}/{name}.txt": content
        for corpus, own in texts.items()
        for name, content in own.items()
    }
    files["mtassay.toml"] = """
        scoring.metrics = ["chrf", "ter"]
        groups.slovak = ["news.en-sk", "news.de-sk"]
    """
    project = write_files(tmp_path_factory.mktemp("analyses"), files)
    cli("run", project)
    return lambda query: sql(project, query)


def test_a_groups_leaderboard_pools_its_members(ask, texts):
    board = ask("FROM leaderboard WHERE corpus = 'slovak'")
    assert board["system"].tolist() == ["good", "twin", "bad", "local"]
    assert board["rank"].fillna(0).tolist() == [1, 1, 3, 0]
    assert board["tied_with"].fillna("").tolist() == ["twin", "good", "", ""]
    german = ask("FROM leaderboard WHERE corpus = 'news.de-sk' AND system = 'bad'")
    own = texts["news.de-sk"]
    oracle = corpus_chrf(own["engines/bad"], [own["references/ref"]]).score
    assert german["score"].tolist() == pytest.approx([oracle])


def test_one_file_under_two_names_has_p_one_on_every_metric(ask):
    twins = "WHERE system_a = 'good' AND system_b = 'twin'"
    found = ask(f"SELECT p_raw FROM comparisons {twins} UNION SELECT p_raw FROM post_hoc {twins}")
    assert found["p_raw"].tolist() == [1]


def test_a_looping_line_makes_ter_disagree_but_is_capped_in_the_anova(ask):
    found = ask("FROM disagreements WHERE corpus = 'news.de-sk' AND system_b = 'good'")
    assert found[["metric", "kind", "verdict_winner"]].to_numpy().tolist() == [
        ["ter", "tie", "good"]
    ]
    (test,) = ask(
        "FROM anova WHERE corpus = 'news.de-sk' AND metric = 'ter' AND reference = 'ref'"
    ).itertuples()
    assert test.capped == 1
    assert test.p_gg < 1e-6


def test_outliers_carry_their_own_corpus_texts(ask, texts):
    outliers = ask("FROM outliers WHERE corpus = 'slovak'")
    assert set(outliers["member_corpus"]) == set(texts)
    assert {"all", "post_edit"} <= set(outliers["reference"])
    assert outliers["z_length"].abs().is_monotonic_decreasing
    for row in outliers.itertuples():
        own = {name: x[row.segment - 1].strip() for name, x in texts[row.member_corpus].items()}
        references = {
            "all": "\n".join(own[name] for name in own if name.startswith("references/")),
            "post_edit": own.get(f"post_edits/{row.system}"),
            "ref": own["references/ref"],
        }
        assert (row.source, row.reference_text) == (own["source"], references[row.reference])
        assert row.baseline_text.strip() == own[f"engines/{row.baseline}"]
        assert row.system_text.strip() == own[f"engines/{row.system}"]


def test_articles_of_one_name_stay_apart_in_a_group(ask):
    articles = ask("FROM article_scores WHERE corpus = 'slovak' AND system = 'bad'")
    assert set(articles["segments"]) == {3}
    assert set(ask("FROM comparisons")["unit"]) == {"article"}


def test_every_text_is_described_and_human_ones_are_compared(ask, texts):
    composition = ask("FROM text_composition WHERE corpus = 'news.de-sk'").set_index("system")
    assert set(composition.index) == {"source", "ref", "bad", "good", "twin", "bad.pe", "good.pe"}
    reference = " ".join(texts["news.de-sk"]["references/ref"]).split()
    assert composition.loc["ref", "words"] == len(reference)
    pairs = ask("SELECT DISTINCT system_a, system_b FROM similarity WHERE corpus = 'news.de-sk'")
    assert set(map(tuple, pairs.to_numpy())) == {
        ("ref", "bad.pe"),
        ("ref", "good.pe"),
        ("bad.pe", "good.pe"),
    }
    accuracy = ask("FROM word_accuracy WHERE corpus = 'news.de-sk' AND system = 'bad'")
    assert accuracy["reference_words"].sum() == len(reference)


def test_a_missing_effect_is_explained_once(ask):
    skipped = ask("FROM skipped WHERE corpus = 'slovak' AND reason LIKE '%interaction%'")
    assert len(skipped) == 1


@pytest.mark.parametrize(
    "engines",
    [{}, {"a": ["jedna"]}, {"a": [""], "b": [""]}, {"a@1": ["jedna"], "a@2": ["dve"]}],
    ids=["no engine", "one engine", "empty outputs", "two versions"],
)
def test_a_corpus_of_one_segment_gets_no_made_up_number(engines, write_files, frame_of, tmp_path):
    files = {"source": ["one"], "references/ref": ["jedna"]}
    files |= {f"engines/{name}": output for name, output in engines.items()}
    project = write_files(tmp_path, {f"corpora/c.en-sk/{n}.txt": x for n, x in files.items()})
    scores = frame_of(project, "system_scores")
    assert set(scores["system"]) == set(engines)
    assert scores[["ci_low", "sd"]].isna().all(axis=None)
    assert set(frame_of(project, "comparisons")["p_raw"]) <= {1}
    assert frame_of(project, "anova").empty
    assert frame_of(project, "correlations")["p_value"].isna().all()
    assert not frame_of(project, "residual_series")["sd"].any()
    assert len(frame_of(project, "text_composition")) == len(files)
