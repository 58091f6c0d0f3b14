from tests.reading import samples
from tests.reading.samples import trados

ACCEPTED = 'conf="Translated" origin="nmt" origin-system="Weaver">'
EDITED = 'conf="Translated"><sdl:prev-origin origin="nmt" origin-system="Weaver"/>'
AFTER = trados(
    ("Cat", '<mrk mtype="x-sdl-deleted">Kocúr</mrk>Mačka', EDITED), ("Dog", "Pes", ACCEPTED)
)
RAW = 'conf="Draft" origin="nmt" origin-system="Weaver">'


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


def test_trados_accepted_segments_do_not_pass_for_the_engines_whole_output(file, imported):
    assert imported(file("after.sdlxliff", AFTER)) == {"references/ref.txt": {1: "Mačka", 2: "Pes"}}


def test_trados_files_from_before_and_after_editing_are_linked(file, imported):
    before = file("before.sdlxliff", trados(("Cat", "Kocúr", RAW), ("Dog", "Pes", RAW)))
    assert imported(before, file("after.sdlxliff", AFTER)) == {
        "engines/Weaver.txt": {1: "Kocúr", 2: "Pes"},
        "post_edits/Weaver.txt": {1: "Mačka", 2: "Pes"},
    }
