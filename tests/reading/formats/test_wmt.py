from tests.reading import samples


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


def test_sgml_with_a_segment_missing_from_its_source_is_refused(file, refused):
    content = samples.SGML_SOURCE + samples.SGML_OUTPUT.replace('docid="b"', 'docid="c"')
    assert "segment 1 of c has no source" in refused(file("a.sgm", content))
