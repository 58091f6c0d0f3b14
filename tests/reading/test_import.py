from pathlib import Path

import pytest

from mtassay.reading.formats.naming import safe_name
from tests.reading import samples
from tests.reading.samples import pairs

EN_SK = ("-l", "en-sk")


def test_a_column_for_each_system(file, imported):
    corpus = imported(file("march.csv", samples.WIDE), *EN_SK)
    assert corpus.sources == ["One", "Two"]
    assert corpus == {
        "references/Reference.txt": {1: "Raz", 2: "Dva"},
        "engines/MS.txt": {1: "NA", 2: ""},
        "engines/Language-Weaver.txt": {1: "Jeden", 2: "Dve"},
        "post_edits/MS.csv": {1: "Raz!", 2: "Dva!"},
    }
    assert '2,"Dva!","eva",2.5,' in (corpus.folder / "post_edits" / "MS.csv").read_text()
    assert "'MS' = engine" in corpus.output
    assert "'Notes' = left out" in corpus.output


def test_a_row_for_each_translation(file, imported):
    assert imported(file("long.en-sk.csv", samples.LONG)) == {
        "references/ref.csv": {1: "Raz"},
        "engines/Google.txt": {1: "Jeden", 2: "Dve"},
        "post_edits/Google.csv": {2: "Dva"},
    }


def test_a_repeated_source_is_a_further_segment(file, imported):
    rows = "src,engine,mt,ref\nOK,a,1a,r\nOK,a,2a,s\nOK,b,1b,r\nOK,b,2b,s\n"
    assert imported(file("a.csv", rows), *EN_SK) == {
        "references/ref.txt": {1: "r", 2: "s"},
        "engines/a.txt": {1: "1a", 2: "2a"},
        "engines/b.txt": {1: "1b", 2: "2b"},
    }


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "EN;sk\nOne;Raz\n"),
        ("a.tsv", "English\tSlovak\nOne\tRaz\n"),
        ("a.csv", "source_lang,target_lang,source,target\nen,SK,One,Raz\n"),
        ("a.jsonl", '{"translation": {"en": "One", "sk": "Raz"}}'),
    ],
)
def test_languages_come_from_headers(file, imported, name, content):
    corpus = imported(file(name, content))
    assert (corpus.folder.name, corpus) == ("a.en-sk", {"references/ref.txt": {1: "Raz"}})


def test_options_settle_what_is_ambiguous(workbook, imported, refused):
    rows = [["Vstup", "A", "B", "PE", "Eva", "C"], ["One", "a", "b", "p", "e", "c"]]
    path = workbook(one=rows, two=rows)
    assert "sheets one, two" in refused(path, *EN_SK)
    chosen = (path, *EN_SK, "--sheet", "Two")
    assert "--source" in refused(*chosen)
    chosen += ("--source", "vstup")
    assert "--post-edit LABEL=ENGINE" in refused(*chosen)
    assert "nearest known one is 'Eva'" in refused(*chosen, "--reference", "Evo")
    options = (
        "--post-edit",
        "PE=b",
        "--post-edit",
        "Eva=b+eva",
        "--reference",
        "A=ht",
        "--ignore",
        "C",
    )
    assert set(imported(*chosen, *options)) == {
        "references/ht.txt",
        "engines/B.txt",
        "post_edits/B.txt",
        "post_edits/B+eva.txt",
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("source,ref\nOne,Raz\n,Dva\n", "line 3: has a translation but no source"),
        ("id,source,system,text\n1,One,a,x\n1,Two,b,y\n", "line 3: segment 1 has another source"),
        ("id,source,system,text\n1,One,a,x\n1,One,a,y\n", "line 3: a has another text"),
        ("id,source,system,text\n1,One,a,x\n,Two,a,y\n", "line 3: names no segment"),
        ("source,a/b,a:b\nOne,x,y\n", "the same system"),
        ("source,ref,seconds\nOne,x,-1\n", "line 2: the seconds are below 0"),
        ("source,ref\nOne,x\n \ufeff,y\n", "last segment has no source"),
        ("source,none\nOne,x\n", "meaning of its own"),
        ("source,google,deepl_pe\nOne,x,y\n", "fits no one engine"),
    ],
)
def test_a_bad_table_writes_nothing(file, refused, content, cause):
    assert cause in refused(file("good.tmx", pairs(a="b")), file("bad.csv", content), *EN_SK)


def test_different_texts_become_articles(file, imported):
    file("in/one.tmx", pairs(OK="Dobre", a="A", b="B"))
    file("in/~$one.tmx", b"\0")
    corpus = imported(file("in/two.tmx", pairs(OK="Áno", c="C")).parent, "--name", "all")
    assert corpus.folder.name == "all.en-sk"
    assert corpus.segments.article.tolist() == ["one"] * 3 + ["two"] * 2
    assert list(corpus["references/ref.txt"].values()) == ["Dobre", "A", "B", "Áno", "C"]


@pytest.mark.parametrize("pattern", ["{text}.{system}.tmx", "{system}/{text}.tmx"])
def test_files_with_one_source_become_systems(file, imported, pattern):
    paths = [
        file(pattern.format(text=text, system=system), pairs(**{text: system + text}))
        for text in ("a", "b")
        for system in ("ref", "google")
    ]
    assert imported(*paths) == {
        "references/ref.txt": {1: "refa", 2: "refb"},
        "engines/google.txt": {1: "googlea", 2: "googleb"},
    }


def test_a_short_file_is_not_taken_for_another_system(file, imported):
    corpus = imported(
        file("long.tmx", pairs(OK="Dobre", a="A")), file("short.tmx", pairs(OK="Áno"))
    )
    assert corpus == {"references/ref.txt": {1: "Dobre", 2: "A", 3: "Áno"}}


def test_one_text_translated_twice_among_others_is_ambiguous(file, refused, imported):
    paths = file("a.tmx", pairs(a="A")), file("b.tmx", pairs(b="B")), file("c.tmx", pairs(b="C"))
    assert "c.tmx: has the source of" in refused(*paths)
    assert imported(*paths, "--engine", "c=google")["engines/google.csv"] == {2: "C"}


def test_line_files(file, imported, refused):
    source = file("test.src", "One\nTwo\n")
    short = file("test.short", "Raz\n")
    assert "has 1 lines, but" in refused(source, short, *EN_SK, "--source", "test.src")
    corpus = imported(source, file("ref.txt", "Raz\nDva\n"), file("deepl.txt", "Jeden\n\n"), *EN_SK)
    assert corpus == {
        "references/ref.txt": {1: "Raz", 2: "Dva"},
        "engines/deepl.txt": {1: "Jeden", 2: ""},
    }


def test_files_named_by_language(file, imported):
    corpus = imported(
        file("news.en", "One"), file("news.sk", "Raz"), file("news.moses", "Jeden"), *EN_SK
    )
    assert corpus == {"references/ref.txt": {1: "Raz"}, "engines/moses.txt": {1: "Jeden"}}


def test_files_in_different_languages_are_refused(file, refused):
    german = file("b.tmx", samples.tmx({"en": "a", "de": "b"}))
    assert "differ in language" in refused(file("a.tmx", pairs(a="b")), german)


def test_nothing_is_overwritten_unasked(file, imported, refused):
    folder = imported(file("a.tmx", pairs(one="Raz"))).folder
    (folder / "judgements.csv").write_text("mine")
    again = file("A.tmx", pairs(one="Jeden"))
    assert "exists already" in refused(again)
    assert imported(again, "--overwrite") == {"references/ref.txt": {1: "Jeden"}}
    assert [path.read_text() for path in folder.parent.glob(".replaced/*/*/*.csv")] == ["mine"]


def test_a_failed_swap_leaves_the_old_corpus(file, cli, imported, monkeypatch):
    path = file("a.tmx", pairs(one="Raz"))
    folder, rename = imported(path).folder, Path.rename

    def failing(self, target):
        if self.suffix == ".tmp":
            raise OSError("the disk is full")
        return rename(self, target)

    monkeypatch.setattr(Path, "rename", failing)
    cli(
        "import",
        file("a.tmx", pairs(one="Dva")),
        "--into",
        folder.parents[1],
        "--overwrite",
        status=2,
    )
    assert (folder / "references" / "ref.txt").read_text() == "Raz\n"
    assert not list(folder.parent.glob("*.tmp"))


def test_systems_are_added_by_their_source(file, imported, refused):
    imported(file("a.tmx", pairs(one="Raz", two="Dva")))
    output = file("out.tmx", pairs(two="Dve", one="Jeden"))
    corpus = imported(output, "--add", "--engine", "google")
    assert corpus["engines/google.txt"] == {1: "Jeden", 2: "Dve"}
    edits = file("google.pe.csv", "segment,text\n2,Dva!\n")
    assert imported(edits, "--add")["post_edits/google.csv"] == {2: "Dva!"}
    assert "exists already" in refused(output, "--add", "--engine", "google")
    assert "does not translate" in refused(file("b.tmx", pairs(three="Tri")), "--add")


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("../../etc/x", "etc-x"),
        ("CON", "_CON"),
        ("=1+1", "1+1"),
        ("..", "unnamed"),
        ("ť" * 200, "ť" * 60),
    ],
)
def test_names_are_safe_as_paths(name, safe):
    assert safe_name(name) == safe


@pytest.mark.parametrize("content", ["Hello there.\tAhoj.\nBye.\tZbohom.\n", "Loď odišla.\nÁno.\n"])
def test_a_first_segment_is_not_taken_for_a_header(file, refused, content):
    assert "starts with a segment" in refused(file("a.tsv", content), *EN_SK)


def test_a_target_beside_another_engines_post_edit_is_the_reference(file, imported):
    corpus = imported(file("a.csv", "English,Slovak,DeepL,DeepL PE\nOne,Raz,Jedna,Jeden\n"))
    assert corpus["references/ref.txt"] == {1: "Raz"}
