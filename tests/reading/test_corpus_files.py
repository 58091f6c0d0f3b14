import logging
from logging.handlers import BufferingHandler
from pathlib import Path

import pytest

from mtassay import InputError
from mtassay.core.corpus import System
from mtassay.reading.articles.files import read_article
from mtassay.reading.corpus_files import (
    read_errors,
    read_judgements,
    read_segments,
    read_translations,
)

SOURCE = Path("source.txt")
SYSTEMS = [
    System(name, "engine", Path(name), engine=name.partition("@")[0])
    for name in ("google@2", "deepl@1", "deepl@2")
]


@pytest.fixture
def segments(file):
    return read_segments(
        file("source.txt", "a\nb\nc\n\n"), file("docs.txt", "news\tx\nnews\tx\ny\n")
    )


def values(frame):
    return frame.astype(object).where(frame.notna(), None).to_numpy().tolist()


def test_segments(segments):
    assert values(segments) == [
        [1, "news", "x", 1, "a"],
        [2, "news", "x", 2, "b"],
        [3, None, "y", 1, "c"],
    ]


@pytest.mark.parametrize(
    "docs", ["news;x\nnews;y", '"news"\t"x"\n\nnews\ty\n', "Domain\tArticle\nnews\tx\nnews\ty"]
)
def test_docs_as_people_save_them(file, docs):
    segments = read_segments(file("source.txt", "a\nb"), file("docs.txt", docs))
    assert values(segments[["domain", "article"]]) == [["news", "x"], ["news", "y"]]


@pytest.mark.parametrize("content", ["A\nB\n\n", "A\nB\n\n\n \n"])
def test_only_surplus_blank_lines_are_dropped(file, segments, content):
    assert read_translations(file("g.txt", content), segments, SOURCE).text.tolist() == [
        "A",
        "B",
        "",
    ]


@pytest.mark.parametrize("count", [2, 4])
def test_unequal_counts_name_both_files(file, segments, count):
    with pytest.raises(InputError, match=rf"g\.txt: has {count} lines, but source\.txt has 3"):
        read_translations(file("g.txt", "A\n" * count), segments, SOURCE)


def test_a_table_names_segments_by_number_or_by_article_and_sentence(file, segments):
    path = file(
        "g.csv", "segment;article;sentence;text;translator;seconds\n;Y;1;null;Eva;1,5\n1;;;A;eva;\n"
    )
    assert values(read_translations(path, segments, SOURCE)) == [
        [1, "A", "Eva", None, None],
        [3, "null", "Eva", 1.5, None],
    ]


def test_judgements(file, segments):
    rows = "1,GOOGLE,a,1,1,\n1,deepl@1,a,1.0,2,\n1,google,b,1,1,\n"
    rows += "2,google,a,,1,\n3,google,a,,,−1\n3,deepl@1,a,,,"
    frame = read_judgements(
        file("j.csv", f"segment,system,rater,ranking,rank,score\n{rows}"), segments, SYSTEMS
    )
    assert frame.system.tolist() == ["google@2", "deepl@1", "google@2", "google@2", "google@2"]
    assert frame.ranking.factorize()[0].tolist() == [0, 0, 1, 2, -1]
    assert values(frame[["rank", "score"]])[-2:] == [[1, None], [None, -1]]


def test_errors(file, segments):
    path = file(
        "e.csv",
        "segment,system,category,severity,start,end\n1,google,Style,minor,0,2\n2,google,No-error,No-error",
    )
    assert values(read_errors(path, segments, SYSTEMS)) == [
        [1, "google@2", None, "Style", "minor", 0, 2],
        [2, "google@2", None, None, None, None, None],
    ]


@pytest.mark.parametrize(
    ("reader", "content", "cause"),
    [
        (read_translations, "segment,text\n1,a\n1,b", "line 3: repeats the segment of line 2"),
        (read_translations, "segment,text\n4,a", "line 2: unknown segment 4"),
        (read_translations, "article,sentence,text\ny,2,a", "line 2: the source has no sentence 2"),
        (read_translations, "segment,text,seconds\n1,a,-1", "line 2: the seconds are below 0"),
        (read_judgements, "segment,system,rank\n1,gogle,1", "line 2: unknown system 'gogle'"),
        (read_judgements, "segment,system,rank\n1,deepl,1", "line 2: .* deepl@1 or deepl@2"),
        (read_judgements, "segment,system,rank\n1,google,1.5", "line 2: the rank '1.5'"),
        (read_judgements, "segment,system,rank\n1,google,1\n1,google,2", "line 3: .* twice"),
        (read_errors, "segment,system,category,start,end\n1,google,x,3,1", "line 2: a span"),
    ],
)
def test_a_bad_row_is_refused(file, segments, reader, content, cause):
    with pytest.raises(InputError, match=cause):
        reader(file("t.csv", content), segments, SOURCE if reader is read_translations else SYSTEMS)


def test_a_table_with_no_rows_is_an_empty_frame(file, segments):
    assert read_judgements(file("j.csv", "segment,system,rank\n"), segments, SYSTEMS).empty


def test_real_judgements(shared):
    folder = shared / "wmt16" / "corpora" / "newstest2016.en-de"
    systems = [System(path.stem, "engine", path) for path in folder.glob("engines/*")]
    frame = read_judgements(
        folder / "judgements.csv", read_segments(folder / "source.txt", None), systems
    )
    assert (len(frame), frame.ranking.nunique(), frame.rater.nunique()) == (9276, 3025, 28)


def test_a_run_leaves_a_files_encoding_to_its_summary(file, frame_of, tmp_path, monkeypatch):
    printed = BufferingHandler(capacity=10)
    monkeypatch.setattr(logging.getLogger("mtassay"), "handlers", [printed])
    source = file("corpora/c.sk-en/source.txt", "Mačka spí.", "cp1250")
    file("corpora/c.sk-en/engines/a.txt", "The cat sleeps.")
    assert frame_of(tmp_path, "segments")["source"].tolist() == ["Mačka spí."]
    assert not printed.buffer
    read_article(source, "sk")
    assert len(printed.buffer) == 1
