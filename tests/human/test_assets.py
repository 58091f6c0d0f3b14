"""Whole projects, through the real assets."""

import numpy as np
import pytest
from scipy.stats import rankdata

SEGMENTS, ENGINES = 48, ["a", "b", "c", "d"]
WORDS = [f"w{number}" for number in range(12)]


def corpus(name, judge="rank", sign=1, seed=0):
    """People mind a missing word much, and an extra one little. They judge human texts too."""
    random = np.random.default_rng(seed)
    missing, extra = random.integers(0, 5, (2, len(ENGINES), SEGMENTS))
    files = {
        "source.txt": [f"source {n}" for n in range(SEGMENTS)],
        "docs.txt": [f"article{n // 8}" for n in range(SEGMENTS)],
        "references/ref.txt": [" ".join(WORDS)] * (SEGMENTS - 1) + [""],
        "post_edits/a.txt": [" ".join(WORDS)] * SEGMENTS,
    }
    for engine, lost, added in zip(ENGINES, missing, extra, strict=True):
        outputs = (WORDS[m:] + ["more"] * e for m, e in zip(lost, added, strict=True))
        files[f"engines/{engine}.txt"] = [" ".join(words) for words in outputs]
    badness = 4 * missing + extra + random.normal(0, 2, missing.shape)
    badness = sign * np.vstack([badness, np.zeros((2, SEGMENTS))])
    values = rankdata(badness, "min", axis=0) if judge == "rank" else -badness
    systems = [*ENGINES, "ref", "a.pe"]
    rows = [f"{n + 1},{systems[s]},r,{value}" for (s, n), value in np.ndenumerate(values)]
    files["judgements.csv"] = [f"segment,system,rater,{judge}", *rows]
    return {f"corpora/{name}.de-en/{path}": lines for path, lines in files.items()}


@pytest.fixture
def project(write_files, frame_of, tmp_path):
    def tables(files, settings=""):
        settings = f'[scoring]\nmetrics = ["chrf", "ter", "terp"]\n{settings}'
        write_files(tmp_path, files | {"mtassay.toml": settings})
        return lambda name: frame_of(tmp_path, name)

    return tables


def test_a_group_pools_ranks_and_scores_on_each_members_reference(project):
    files = corpus("ranked") | corpus("scored", "score", seed=1)
    files["corpora/scored.de-en/references/second.txt"] = [" ".join(WORDS[::-1])] * SEGMENTS
    table = project(files, '[groups]\nboth = ["ranked.de-en", "scored.de-en"]')
    models = table("error_models").query("model == 'full'").set_index("corpus")
    assert models["reference"].to_dict() == {
        "ranked.de-en": "ref",
        "scored.de-en": "all",
        "both": "all, ref",
    }
    assert models["ranks"].tolist() == [47 * 4, 48 * 4, 95 * 4]
    effects = table("error_impact").query("corpus == 'ranked.de-en' and model == 'reduced'")
    mis, ext = effects.set_index("term").loc[["mis", "ext"], "estimate"]
    assert mis > 2 * ext > 0

    agreement = table("metric_agreement").query("corpus == 'both' and reference == 'all'")
    assert agreement["pairs"].tolist() == [95 * 6] * 3
    assert (agreement["kendall_tau_low"] > 0).all()
    behind = agreement["kendall_tau"] - agreement["kendall_tau"].max()
    assert agreement["tau_gap"].tolist() == pytest.approx(behind.tolist())
    standings = table("human_standings").query("corpus == 'both'")
    assert set(standings.nlargest(2, "win_share")["system"]) == {"ref", "a.pe"}
    shares = table("rank_distribution").groupby(["corpus", "system"])["share"].sum()
    assert shares.tolist() == pytest.approx([1] * 18)


def test_an_engine_is_not_measured_against_its_own_post_edit(project):
    table = project(corpus("news"), 'references = ["a.pe"]\n[analysis]\nreference = "a.pe"')
    assert table("error_models")["ranks"].tolist() == [48 * 3] * 2
    assert table("tuning")["pairs"].item() == 48 * 3
    pairs = table("metric_agreement").groupby("reference")["pairs"].max()
    assert pairs.to_dict() == {"a.pe": 48 * 3, "ref": 47 * 6}


def test_tuned_costs_are_adopted_by_pasting(project):
    table = project(corpus("news"))
    [tuned] = table("tuning").itertuples()
    costs = table("tuned_costs").set_index("kind")["cost"]
    assert costs["ext"] / costs["mis"] == pytest.approx(1 / 4, abs=0.1)
    assert (tuned.held_out, tuned.folds, tuned.pairs) == ("article", 6, 47 * 6)
    assert tuned.gain_low > 0

    adopted = project({}, tuned.settings)
    assert adopted("tuned_costs")["current_cost"].tolist() == costs.tolist()
    assert adopted("tuning")["settings"].item() == tuned.settings
    assert project({}, "[human]\ntune = false")("tuning").empty


def test_reversed_ranks_give_no_costs(project):
    assert project(corpus("news", sign=-1))("tuned_costs").empty


@pytest.mark.parametrize(
    "rows",
    [[], ["1,a,50"], ["1,ref,50", "1,a.pe,60"], ["48,a,50", "48,b,60"]],
    ids=["none", "one system", "no engine", "no reference"],
)
def test_nothing_is_made_up_from_too_little(project, rows):
    files = corpus("news")
    files["corpora/news.de-en/judgements.csv"] = ["segment,system,score", *rows]
    table = project(files)
    assert all(table(name).empty for name in ("error_impact", "metric_agreement", "tuning"))


def test_a_corpus_with_no_reference_still_has_its_standings(project):
    files = {path: lines for path, lines in corpus("news").items() if "/ref" not in path}
    del files["corpora/news.de-en/post_edits/a.txt"]
    rows = files["corpora/news.de-en/judgements.csv"]
    del rows[1 + len(ENGINES) * SEGMENTS :]
    table = project(files)
    assert table("human_standings")["system"].tolist() == ENGINES
    assert table("tuning").empty and table("error_impact").empty


def test_tuned_terp_beats_ter_on_wmt16(real):
    [tuned] = real("wmt16", "tuning").itertuples()
    assert (tuned.held_out, tuned.pairs) == ("article", 8215)
    assert tuned.gain >= 0.03


def test_sparse_ranks_take_every_metrics_paths(project):
    files = corpus("news")
    header, *rows = files["corpora/news.de-en/judgements.csv"]
    # Each screen lacks one engine, so no segment is common to all.
    shown = [row for n, row in enumerate(rows) if n // SEGMENTS != n % len(ENGINES)]
    files["corpora/news.de-en/judgements.csv"] = [header, *shown]
    table = project(files, '[analysis]\nmetric = "human"')

    def human(name):
        return table(name).query("metric == 'human'")

    standings = human("standings")
    assert standings["rank"].count() == 4 and standings["verdict"].all()
    assert standings["segments"].tolist() == [36] * 4
    assert set(standings["reference"]) == {"none"}
    assert human("segment_scores")["score"].count() == len(human("segment_scores")) == 4 * 36
    assert human("comparisons")["segments"].tolist() == [SEGMENTS] * 6
    assert human("anova")["segments"].tolist() == [SEGMENTS]
    assert human("article_scores")["segments"].tolist() == [6] * 24
    assert human("residual_series")["residuals"].map(len).tolist() == [24] * 3
    assert human("metric_agreement").empty
    assert "leaves out" not in human("corpus_answers")["caveats"].fillna("").item()


def test_the_answer_says_that_raters_are_confounded_with_engines(project):
    files = corpus("news")
    rows = [f"{n + 1},{e},{e},{n + 9 * (e == 'a')}" for n in range(SEGMENTS) for e in ENGINES]
    files["corpora/news.de-en/judgements.csv"] = ["segment,system,rater,score", *rows]
    answers = project(files, '[analysis]\nmetric = "human"')("corpus_answers")
    assert "harsh and lenient raters" in answers["headline"].item()


def test_a_group_pools_people_only_on_one_scale(project):
    files = corpus("ranked") | corpus("scored", "score", seed=1) | corpus("more", seed=2)
    groups = 'alike = ["ranked.de-en", "more.de-en"]\nunlike = ["ranked.de-en", "scored.de-en"]'
    scores = project(files, f"[groups]\n{groups}")("system_scores").query("metric == 'human'")
    assert scores.groupby("corpus")["segments"].max().to_dict() == {
        "alike": 2 * SEGMENTS,
        **dict.fromkeys(["ranked.de-en", "scored.de-en", "more.de-en"], SEGMENTS),
    }


def test_error_marks_with_no_raters_are_a_metric(project):
    files = corpus("news")
    del files["corpora/news.de-en/judgements.csv"]
    marks = ["1,a,Accuracy,major", "1,b,Style,minor", "2,a,Style,minor"]
    files["corpora/news.de-en/errors.csv"] = ["segment,system,category,severity", *marks]
    scores = project(files)("system_scores").query("metric == 'human'")
    assert dict(zip(scores["system"], scores["score"], strict=True)) == {"a": -3, "b": -0.5}
