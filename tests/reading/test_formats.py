import polib
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mtassay import InputError
from mtassay.reading.formats.detection import (
    check_same_segments,
    read_contents,
    read_references,
    read_source,
    read_system,
)
from tests.reading import samples
from tests.reading.samples import pairs, tmx, trados


def test_tmx_loses_its_codes_and_keeps_its_words(file, imported):
    inside = '<bpt i="1">&lt;a <sub>tip</sub></bpt>A<ept i="1"/><ph>&lt;br></ph><hi>b</hi><ph/>\n c'
    units = {"PT-br": "x", "EN-us": inside}, {"en": "d", "pt-BR": "<![CDATA[<y>]]>"}, {"en": "e"}
    corpus = imported(file("m.tmx", tmx(*units, source="en-US")))
    assert (corpus.folder.name, corpus.sources) == ("m.en_US-pt_BR", ["A b c", "d"])
    assert corpus == {"references/ref.txt": {1: "x", 2: "<y>"}}
    assert "nothing translates them: 1" in corpus.output


def test_a_multilingual_tmx_needs_a_pair(file, imported, refused):
    path = file("m.tmx", tmx({"en": "a", "sk": "b", "de-DE": "c"}))
    assert "-l among sk, de_DE" in refused(path)
    corpus = imported(path, "-l", "de-sk")
    assert (corpus.sources, corpus["references/ref.txt"]) == (["c"], {1: "b"})


@pytest.mark.parametrize(
    ("declared", "saved"),
    [
        ("UTF-8", "utf-16"),
        ("UTF-16", "utf-8-sig"),
        ("ISO-8859-2", "latin2"),
        ("cp1250", "utf-8"),
        ("UTF-8", "cp1250"),
    ],
)
def test_xml_saved_in_another_encoding(file, declared, saved):
    content = f'\n<?xml version="1.0" encoding="{declared}"?><!DOCTYPE tmx SYSTEM "tmx14.dtd">'
    assert read_system(file("m.tmx", content + pairs(juice="šťava"), saved), "sk") == ["šťava"]


@pytest.mark.parametrize(
    ("prolog", "inside", "cause"),
    [
        ('<!DOCTYPE tmx [<!ENTITY e "text">]>', "&e;", "declares entities"),
        ('<!DOCTYPE tmx [<!ENTITY e SYSTEM "other.txt">]>', "&e;", "declares entities"),
        ('<!DOCTYPE tmx SYSTEM "own.dtd">', "a&e;", "line 2: holds the entity &e;"),
        ("", "<hi>" * 200 + "</hi>" * 200, "nested over 100"),
        ("", "<hi>" * 5000 + "</hi>" * 5000, "nested over 2,048"),
        ("", "a & b", "line 2: is not well-formed"),
        ("", "a&nbsp;b", "nbsp"),
    ],
    ids=range(7),
)
def test_xml_that_is_refused(file, refused, prolog, inside, cause):
    file("own.dtd", '<!ENTITY e "text">')
    assert cause in refused(file("m.tmx", prolog + pairs(one=inside)))


def test_a_truncated_file_is_refused(file, refused):
    assert "not well-formed" in refused(file("m.tmx", pairs(a="b", c="d")[:-20]))


def test_units_survive_the_blocks_in_which_xml_is_read(file):
    units = "".join(
        f"<group><trans-unit><source>s{n}</source><target>ť{n}</target></trans-unit></group>"
        for n in range(15_000)
    )
    assert read_system(file("a.xlf", samples.xliff(units))) == [f"ť{n}" for n in range(15_000)]


def test_xliff_segments_and_proposals(file, imported):
    corpus = imported(file("a.xlf", samples.SEGMENTED))
    assert corpus.sources == ["One.", "Two."]
    assert corpus == {
        "engines/MT.txt": {1: "Jeden.", 2: "Dve."},
        "post_edits/MT.txt": {1: "Raz.", 2: "Dva."},
    }


def test_xliff_2(file, imported):
    corpus = imported(file("a.xliff", samples.XLIFF_2), "--engine", "deepl=deepl@2")
    assert corpus == {"engines/deepl@2.txt": {1: "Dve."}, "post_edits/deepl@2.txt": {1: "Dva."}}


def test_phrase_gives_editor_and_time_and_no_unconfirmed_post_edit(file, imported):
    corpus = imported(file("a.mxliff", samples.PHRASE))
    assert corpus.sources == ["One cat", "Dog"]
    assert corpus["engines/machine-trans.txt"] == {1: "Jeden mačka", 2: "Pes"}
    rows = (corpus.folder / "post_edits" / "machine-trans.csv").read_text("utf-8").splitlines()
    assert rows[1:] == ['1,"Jedna mačka","t1",5.25,2024-03-02 00:00:00']


def test_a_blank_document_name_gives_way_to_the_files(file, imported):
    path = file("job.mqxliff", samples.MEMOQ.replace("a.docx", " "))
    assert imported(path).segments.article.tolist() == ["job"]


def test_memoq(file, imported):
    corpus = imported(file("a.mqxliff", samples.MEMOQ))
    assert corpus == {"engines/DeepL.txt": {1: "Kocúr"}, "post_edits/DeepL.csv": {1: "Mačka"}}


RAW = 'conf="Draft" origin="nmt" origin-system="Weaver">'
ACCEPTED = 'conf="Translated" origin="nmt" origin-system="Weaver">'
EDITED = 'conf="Translated"><sdl:prev-origin origin="nmt" origin-system="Weaver"/>'
AFTER = trados(
    ("Cat", '<mrk mtype="x-sdl-deleted">Kocúr</mrk>Mačka', EDITED), ("Dog", "Pes", ACCEPTED)
)


def test_trados_accepted_segments_do_not_pass_for_the_engines_whole_output(file, imported):
    assert imported(file("after.sdlxliff", AFTER)) == {"references/ref.txt": {1: "Mačka", 2: "Pes"}}


def test_trados_files_from_before_and_after_editing_are_bound(file, imported):
    before = file("before.sdlxliff", trados(("Cat", "Kocúr", RAW), ("Dog", "Pes", RAW)))
    assert imported(before, file("after.sdlxliff", AFTER)) == {
        "engines/Weaver.txt": {1: "Kocúr", 2: "Pes"},
        "post_edits/Weaver.txt": {1: "Mačka", 2: "Pes"},
    }


def test_po(file, imported):
    corpus = imported(file("app.po", samples.PO, "cp1250"))
    assert (corpus.folder.name, corpus.sources) == ("app.en-sk_SK", ['Say "no"', "file", "files"])
    assert corpus == {"references/ref.csv": {1: "Povedz\nnie", 2: "súbor", 3: "súbory"}}


MESSAGES = st.text('ať "\\\n\t#', min_size=1, max_size=120).map(str.strip).filter(bool)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=50)
@given(st.dictionaries(MESSAGES, MESSAGES, min_size=1, max_size=4))
def test_po_as_polib_writes_it(file, messages):
    catalogue = polib.POFile(wrapwidth=30)
    catalogue.extend(polib.POEntry(msgid=source, msgstr=text) for source, text in messages.items())
    contents = read_contents(file("a.po", str(catalogue)))
    assert dict(zip(contents.sources, contents.outputs["a"], strict=True)) == messages


def test_wmt_xml(file, imported):
    corpus = imported(file("a.xml", samples.WMT_XML))
    assert (corpus.folder / "docs.txt").read_text() == "social\td1\n" * 2
    assert corpus == {
        "references/refA.txt": {1: "Raz", 2: "Dva"},
        "engines/GPT-4.1.txt": {1: "Jeden", 2: ""},
    }


def test_sgml_is_joined_by_id(file, imported):
    corpus = imported(file("a.sgm", samples.SGML_OUTPUT), file("b.sgm", samples.SGML_SOURCE))
    assert (corpus.folder.name, corpus.sources) == ("news.en-sk", ["R&D < 5", "Two & more"])
    assert corpus == {"engines/moses.txt": {1: "Výskum", 2: "Dva"}}


def test_sgml_with_a_segment_that_its_source_lacks_is_refused(file, refused):
    content = samples.SGML_SOURCE + samples.SGML_OUTPUT.replace('docid="b"', 'docid="c"')
    assert "segment 1 of c has no source" in refused(file("a.sgm", content))


def test_files_for_scoring_must_line_up(file):
    first = file("a.tmx", pairs(one="Raz", two="Dva"))
    check_same_segments([first, file("b.csv", "source,mt\none,x\ntwo,y\n")])
    with pytest.raises(InputError, match="segment 1 has another source"):
        check_same_segments([first, file("b.tmx", pairs(two="Dve", one="Jeden"))])
    with pytest.raises(InputError, match="segment 1 has another id"):
        check_same_segments(
            [file("a.sgm", samples.SGML_SOURCE), file("b.sgm", samples.SGML_OUTPUT)]
        )


def test_files_for_scoring_keep_a_place_for_each_segment(file):
    path = file("a.xlf", samples.XLIFF_2)
    assert (read_source(path), read_system(path)) == (["One.", "Two."], ["", "Dve."])
    assert read_references(path) == [["", "Dva."]]
    assert read_system(file("a.csv", "segment,text\n3,c\n1,a\n")) == ["a", "", "c"]
    with pytest.raises(InputError, match=r"several translations \(MS, Language-Weaver\)"):
        read_system(file("wide.csv", samples.WIDE))


@pytest.mark.parametrize(
    ("name", "count"),
    {
        "drupal_ru_cp1251.po": 11,
        "pootle_af.po": 292,
        "inline_codes_utf16.tmx": 7,
        "minimal_header.tmx": 70,
        "okapi_paragraphs.tmx": 7,
        "trados_utf16.tmx": 11,
        "memsource_timed.mxliff": 107,
        "ocelot_2_0.xlf": 8,
        "okapi_2_0.xlf": 2,
        "rainbow_1_2.xlf": 7,
        "segmented_1_2.xlf": 3,
        "swordfish_1_2.xlf": 90,
        "studio_manual.sdlxliff": 1,
        "wmt_hyp.xml": 59,
        "wmt_src_ref.xml": 59,
        "memoq.mqxliff": 0,
        "studio_docx.sdlxliff": 0,
        "worldserver_html.sdlxliff": 0,
        "wmt_src.sgm": 0,
    }.items(),
)
def test_real_files(shared, imported, refused, name, count):
    path = shared / "formats" / name
    if count:
        assert len(imported(path).sources) == count
    else:
        assert "holds no translations" in refused(path)
