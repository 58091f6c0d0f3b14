from tests.reading.samples import tmx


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
