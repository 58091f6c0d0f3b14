"""The tables of `edit_rows` and `error_profiles`, made by the real assets."""

import duckdb
import pandas as pd
import pyarrow as pa
import pytest

from mtassay.diagnosis.edit_rows import score_and_classify
from mtassay.metrics import batching
from mtassay.metrics.settings import ScoringSettings
from warehouse.tables.errors import EDIT_WORDS, ERRORS_BY_POS

CORPUS = "corpora/news.de-en"
FILES = {
    f"{CORPUS}/source.txt": ["eins", "zwei", "drei", "vier"],
    f"{CORPUS}/references/a.txt": ["Early, the 🙂 ferry left.", "The ferry left", "", "Good night"],
    f"{CORPUS}/references/b.txt": ["Nothing of the kind was ever said", "A boat left", "", ""],
    f"{CORPUS}/engines/new.txt": ["Early, the 🙂 Ferries left.", "A bus left", "Why", "Good night"],
    f"{CORPUS}/engines/old.txt": ["The old 🙂 ferries left early,", "A bus left", "Why", ""],
    "corpora/more.de-en/source.txt": ["eins"],
    "corpora/more.de-en/references/a.txt": ["a " * 8 + "b " * 8],
    "corpora/more.de-en/engines/new.txt": ["b " * 8 + "a " * 8],
    "corpora/bare.de-en/source.txt": ["eins"],
    "corpora/bare.de-en/engines/new.txt": ["one"],
    "mtassay.toml": '[groups]\nboth = ["news.de-en", "more.de-en"]\n[analysis]\nbaseline = "old"',
}


@pytest.fixture(scope="module")
def table(write_files, frame_of, tmp_path_factory):
    project = write_files(tmp_path_factory.mktemp("errors"), FILES)
    return lambda name: frame_of(project, name)


def rows(frame, condition, columns):
    return frame.query(condition)[columns.split()].to_numpy().tolist()


def run_view(view, **tables):
    with duckdb.connect() as connection:
        for name, frame in tables.items():
            connection.register(name, frame)
        frame = connection.sql(view.query).df()
    assert list(frame) == list(view.columns)
    return frame


def test_counts_take_the_cheapest_reference(table):
    columns = "segment reference_system reference_words exa mis ext lex inf reo"
    assert rows(table("error_counts"), "reference == 'all' and system == 'old'", columns) == [
        [1, "a", 7, 5, 1, 1, 0, 1, 1],
        [2, "b", 3, 2, 0, 0, 1, 0, 0],
        [4, "a", 2, 0, 2, 0, 0, 0, 0],
    ]


def test_spans_give_the_words(table):
    words = run_view(EDIT_WORDS, edits=table("edits"), translations=table("translations"))
    words = words.sort_values(["segment", "number"])
    assert rows(words, "reference == 'all' and system == 'old'", "kind written expected") == [
        ["ext", "old", ""],
        ["inf", "ferries", "ferry"],
        ["mis", "", "."],
        ["reo", "early,", "Early,"],
        ["lex", "bus", "boat"],
        ["mis", "", "Good"],
        ["mis", "", "night"],
    ]


def test_parts_of_speech(table):
    tokens = pd.DataFrame(
        [
            ("old", 1, 2, "ADJ", 4, 7),
            ("a", 4, 1, "ADP", 0, 4),
            ("a", 4, 2, "DET", 0, 4),
            ("a", 4, 3, "NOUN", 5, 10),
        ],
        columns=["system", "segment", "position", "upos", "start", "end"],
    ).assign(corpus="news.de-en")
    found = run_view(ERRORS_BY_POS, edits=table("edits"), tokens=tokens).sort_values("upos")
    assert rows(found, "reference == 'all'", "system kind upos errors share") == [
        ["old", "ext", "ADJ", 1, 1],
        ["old", "mis", "ADP", 1, 0.5],
        ["old", "mis", "NOUN", 1, 0.5],
    ]


def test_confusions(table):
    found = rows(
        table("confusions"),
        "reference == 'all' and system == 'new'",
        "kind written expected occurrences",
    )
    assert found == [["lex", "bus", "boat", 1], ["inf", "ferries", "ferry", 1]]


def test_profile(table):
    profile = table("error_profile").set_index(["corpus", "reference", "system", "kind"])
    missing = profile.loc["news.de-en", "all", "old", "mis"]
    assert (missing["errors"], missing["rate"], missing["segments"]) == (3, 25, 3)
    assert missing["ci_low"] < 25 < missing["ci_high"]
    assert profile.loc[("both", "a", "new", "exa"), "segments"] == 4


def test_changes(table):
    changes = table("error_changes").query("corpus == 'news.de-en' and reference == 'all'")
    assert rows(
        changes, "vanished + persisted + appeared > 0", "kind vanished persisted appeared"
    ) == [
        ["mis", 3, 0, 0],
        ["ext", 1, 0, 0],
        ["lex", 0, 1, 0],
        ["inf", 0, 1, 0],
        ["reo", 1, 0, 0],
    ]
    assert rows(changes, "kind == 'mis'", "baseline system delta") == [["old", "new", -25]]


def test_limited_scores(table):
    assert rows(table("limited_scores"), "metric == 'ter'", "corpus segment") == [["more.de-en", 1]]


def test_batches_change_nothing(table, write_files, frame_of, tmp_path, monkeypatch):
    whole = {name: table(name) for name in ("error_counts", "edits", "confusions")}
    monkeypatch.setattr(batching, "BATCH_SIZE", 1)
    for name, frame in whole.items():
        pd.testing.assert_frame_equal(frame_of(write_files(tmp_path, FILES), name), frame)


@pytest.mark.parametrize("count", [0, 1])
def test_a_perfect_or_absent_output_has_no_edits_even_where_no_metric_is_lexical(count):
    rows = pa.table(
        {"segment": [1], "output": ["the ferry left"], "references": [["The ferry left"]]}
    )
    scores, found = score_and_classify(rows[:count], ["a"], [], ScoringSettings(), "en")
    assert len(scores) == sum(map(len, [*found.edits, *found.confusions])) == 0
    assert [counts["exa"].to_pylist() for counts in found.counts] == [[3]] * count
