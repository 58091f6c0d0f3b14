"""Dropping a hard sentence or inventing one never helps an engine; splitting one never hurts."""

import random

import pytest

from tests.alignment.texts import LATIN, halves, language, meanings, spell

ARTICLES, SENTENCES = 6, 20
HARD = range(4, ARTICLES * SENTENCES, 10)
CORPUS = "corpora/news.en-de"


@pytest.fixture(scope="module")
def project(tmp_path_factory, write_files):
    draw, sense = random.Random(0), meanings(ARTICLES * SENTENCES)
    ours, theirs = language(LATIN, 1), language(LATIN, 2)

    def translated(number):
        error_rate = 0.6 if number in HARD else 0.15
        words = [
            draw.randrange(len(theirs)) if draw.random() < error_rate else w for w in sense[number]
        ]
        return spell(words, theirs)

    honest = [translated(number) for number in range(len(sense))]
    invented = [spell(meaning, theirs) for meaning in meanings(len(sense), seed=9)]

    def edited(edit):
        return [edit(k) if k in HARD else text for k, text in enumerate(honest)]

    texts = {
        "source": [spell(meaning, ours) for meaning in sense],
        "references/ref": [spell(meaning, theirs) for meaning in sense],
        "engines/honest": honest,
        "engines/dropping": edited(lambda k: ""),
        "engines/inventing": edited(lambda k: f"{honest[k]} {invented[k]}"),
        "engines/replacing": edited(lambda k: invented[k]),
        "engines/splitting": edited(lambda k: " ".join(halves(honest[k]))),
    }
    files = {
        f"{CORPUS}/{folder}/a{article}.txt": " ".join(filter(None, text[start : start + SENTENCES]))
        for folder, text in texts.items()
        for article, start in enumerate(range(0, len(sense), SENTENCES))
    }
    files[f"{CORPUS}/engines/splitting_by_line.txt"] = texts["engines/splitting"]
    files["mtassay.toml"] = '[scoring]\nmetrics = ["chrf", "ter"]'
    return write_files(tmp_path_factory.mktemp("fair"), files)


@pytest.fixture(scope="module")
def scores(project, frame_of):
    frame = frame_of(project, "system_scores")
    return frame[frame["reference"] == "ref"].set_index(["metric", "system"])


@pytest.mark.parametrize("system", ["dropping", "inventing", "replacing"])
def test_cheating_keeps_every_segment_and_scores_worse(scores, system):
    assert scores.loc[("chrf", system), "segments"] == ARTICLES * SENTENCES
    assert scores.loc[("chrf", system), "score"] < scores.loc[("chrf", "honest"), "score"]
    assert scores.loc[("ter", system), "score"] > scores.loc[("ter", "honest"), "score"]


@pytest.mark.parametrize("metric", ["chrf", "ter"])
def test_split_sentences_score_as_they_would_on_one_line(scores, metric):
    by_system = scores.loc[metric, "score"]
    assert by_system["splitting"] == by_system["splitting_by_line"]


def test_a_dropped_sentence_has_an_empty_row(project, frame_of):
    rows = frame_of(project, "translations").query("system == 'dropping' and text == ''")
    assert rows["segment"].tolist() == [k + 1 for k in HARD]
