import pickle
import shutil
from collections import defaultdict

import pytest

from benchmarks.harness import lines
from mtassay.alignment.corpus import align_system, source_segments
from mtassay.alignment.io.corrections_file import check_named_systems
from mtassay.alignment.settings import AlignmentSettings
from mtassay.core.errors import InputError
from mtassay.project.project import open_project
from mtassay.reading.corpus_files import read_segments

SOURCE = [
    "The ferry Aurora left Dover at 6 in the morning.",
    "Captain Novak had 240 passengers on board, and he expected a calm crossing to Calais.",
    "A storm from Iceland reached the Channel at 11.",
    "Nobody was hurt.",
    "The company Sealink will pay each passenger 50 euros.",
]
TARGET = [
    "Die Fähre Aurora verließ Dover um 6 Uhr morgens.",
    "Kapitän Novak hatte 240 Passagiere an Bord und erwartete eine ruhige Überfahrt nach Calais.",
    "Ein Sturm aus Island erreichte den Kanal um 11 Uhr.",
    "Niemand wurde verletzt.",
    "Die Firma Sealink zahlt jedem Passagier 50 Euro.",
]
SPLIT = (
    "Kapitän Novak hatte 240 Passagiere an Bord. Er erwartete eine ruhige Überfahrt nach Calais."
)
EXTRA = "Abonnieren Sie jetzt unseren wöchentlichen Rundbrief für weitere spannende Geschichten."
HEADER = "system,article,source_sentences,target_sentences"


@pytest.fixture
def aligned(tmp_path, write_files):
    """Align `engines/mt` or another system, in a corpus with these files besides the usual."""

    def run(output=TARGET, files=(), system="mt", **settings):
        usual = {"source/a.txt": SOURCE, "references/ref/a.txt": TARGET, "engines/mt/a.txt": output}
        texts = {name: " ".join(text) for name, text in usual.items()} | dict(files)
        write_files(tmp_path / "corpora/news.en-de", texts)
        corpus = open_project(tmp_path).corpora["news.en-de"]
        chosen = next(each for each in corpus.systems if each.name == system)
        if corpus.links:
            check_named_systems(corpus, None)
        segments = source_segments(corpus.source, "en")
        return align_system(corpus, chosen, segments, AlignmentSettings(**settings), None, remotely)

    return run


def remotely(function, *arguments):
    """As a cluster would."""
    function, arguments = pickle.loads(pickle.dumps((function, arguments)))
    return function(*arguments)


def rows(alignment):
    return dict(alignment.translations.itertuples(index=False))


def test_segments_are_numbered_in_natural_order(tmp_path, write_files):
    files = {
        "a10.txt": "Last one.",
        "a2.md": "# Title\n\nOne. Two.",
        ".DS_Store": "",
        "~$a.docx": "",
    }
    assert source_segments(write_files(tmp_path, files), "en").to_numpy().tolist() == [
        [1, "a2", 1, 1, "Title"],
        [2, "a2", 2, 2, "One."],
        [3, "a2", 3, 2, "Two."],
        [4, "a10", 1, 1, "Last one."],
    ]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({".DS_Store": ""}, "holds no articles"),
        ({"a.txt": " \n"}, r"a\.txt: holds no running text"),
        ({"a.txt": "One.", "A.html": "One."}, "name one article"),
        ({"a.pdf": "%PDF"}, r"a\.pdf: is not an article"),
        ({"a.docx": "One."}, r"a\.docx: is not a Word file"),
    ],
)
def test_bad_folders_are_refused(tmp_path, write_files, files, message):
    with pytest.raises(InputError, match=message):
        source_segments(write_files(tmp_path, files), "en")


def test_a_split_sentence_is_joined_unless_strict(aligned):
    output = [TARGET[0], SPLIT, *TARGET[2:]]
    assert rows(aligned(output)) == dict(enumerate(output, 1))
    assert list(rows(aligned(output, strict=True))) == [1, 3, 4, 5]


def test_a_stop_that_ends_no_sentence_is_no_split(aligned):
    output = [TARGET[0].replace("um 6 Uhr", "am 6. Tag"), *TARGET[1:]]
    found = aligned(output, strict=True)
    assert rows(found) == dict(enumerate(output, 1))
    assert found.links["target_sentences"].tolist() == ["1", "2", "3", "4", "5"]


def test_merged_sentences_have_no_row_but_a_link(aligned):
    found = aligned([f"{TARGET[0][:-1]}, und {TARGET[1]}", *TARGET[2:]])
    assert list(rows(found)) == [3, 4, 5]
    link = found.links.iloc[0]
    assert (link["source_sentences"], link["target_sentences"], link["kept"]) == ("1,2", "1", False)
    assert "60.0%" in found.warnings[0]


@pytest.mark.parametrize("gone", range(5))
def test_a_sentence_that_is_left_out_has_an_empty_row(aligned, gone):
    output = ["" if k == gone else text for k, text in enumerate(TARGET)]
    assert rows(aligned(output)) == dict(enumerate(output, 1))


@pytest.mark.parametrize("strict", [False, True])
def test_an_added_sentence_joins_the_row_before_it_or_the_first(aligned, strict):
    assert (
        rows(aligned([*TARGET[:3], EXTRA, *TARGET[3:]], strict=strict))[3] == f"{TARGET[2]} {EXTRA}"
    )
    assert rows(aligned([EXTRA, *TARGET], strict=strict))[1] == f"{EXTRA} {TARGET[0]}"


def test_a_looping_output_keeps_all_its_rows_and_text(aligned):
    output = [*TARGET[:3], " ".join([TARGET[3]] * 500), TARGET[4]]
    found = rows(aligned(output))
    assert list(found) == [1, 2, 3, 4, 5]
    assert " ".join(found.values()) == " ".join(output)


def test_missing_and_surplus_articles_are_reported(aligned):
    found = aligned(files={"source/b.txt": "It rained.", "engines/mt/c.txt": "Es regnete."})
    assert list(rows(found)) == [1, 2, 3, 4, 5]
    assert found.warnings[0].endswith(": b.")
    assert found.warnings[1].endswith(": c.txt.")


def test_an_empty_translation_is_an_error_that_names_it(aligned):
    with pytest.raises(InputError, match=r"mt.a\.txt: holds no running text"):
        aligned([])


def test_a_new_engine_moves_no_links(aligned):
    before = aligned().links
    assert aligned(files={"engines/other/a.txt": EXTRA}).links.equals(before)


@pytest.mark.parametrize("cell", ['"2,3"', "2 3", "2-3", "2.3"])
def test_a_correction_overrides_the_aligner(aligned, cell):
    found = aligned(files={"links.csv": [HEADER, f"MT,A,2,{cell}", "mt,a,3,"]})
    assert rows(found) == {
        1: TARGET[0],
        2: " ".join(TARGET[1:3]),
        3: "",
        4: TARGET[3],
        5: TARGET[4],
    }
    assert found.links["corrected"].tolist() == [False, True, True, False, False]


def test_corrections_may_cross(aligned):
    found = rows(aligned(files={"links.csv": [HEADER, "mt,a,3,4", "mt,a,4,3"]}))
    assert (found[3], found[4]) == (TARGET[3], TARGET[2])


def test_a_correction_lapses_when_its_text_has_changed(aligned):
    found = aligned(files={"links.csv": [f"{HEADER},target_text", "mt,a,3,4,Alle blieben heil."]})
    assert rows(found) == dict(enumerate(TARGET, 1))
    assert "line 2" in found.warnings[0]


@pytest.mark.parametrize(
    ("lines_", "message"),
    [
        (["mx,a,1,1"], "line 2: unknown system"),
        (["mt,b,1,1"], "line 2: unknown article"),
        (["mt,a,1,9"], "line 2: the article has only 5 target"),
        (["mt,a,0,1"], "line 2: '0' should be consecutive"),
        (["mt,a,1 3,1"], "line 2: '1 3' should be consecutive"),
        (["mt,a,1,1", "mt,a,2,1"], "line 3: target sentence 1 is also linked on line 2"),
    ],
)
def test_bad_corrections_are_refused(aligned, lines_, message):
    with pytest.raises(InputError, match=message):
        aligned(files={"links.csv": [HEADER, *lines_]})


@pytest.mark.skipif(not shutil.which("hunalign"), reason="hunalign is not on PATH")
def test_hunalign_can_do_the_aligning(aligned):
    assert rows(aligned(aligner="hunalign")) == dict(enumerate(TARGET, 1))


def test_a_line_of_several_sentences_gets_them_all(tmp_path, write_files, frame_of):
    files = {
        "source.txt": [" ".join(SOURCE[:4]), SOURCE[4]],
        "docs.txt": ["a", "a"],
        "references/ref.txt": [" ".join(TARGET[:4]), TARGET[4]],
        "engines/mt/a.txt": " ".join(TARGET),
    }
    write_files(tmp_path / "corpora/news.en-de", files)
    texts = frame_of(tmp_path, "aligned_sentences")["text"]
    assert texts.tolist() == files["references/ref.txt"]


def test_the_next_run_honours_corrections_and_references(tmp_path, aligned, write_files, frame_of):
    aligned()
    assert frame_of(tmp_path, "alignment_links")["corrected"].sum() == 0
    write_files(tmp_path / "corpora/news.en-de", {"links.csv": [HEADER, "mt,a,4,"]})
    assert frame_of(tmp_path, "alignment_links")["corrected"].sum() == 1


def test_news_articles_keep_their_sentences(shared, tmp_path, write_files, frame_of):
    folder = shared / "wmt16/corpora/newstest2016.en-de"
    segments = read_segments(folder / "source.txt", folder / "docs.txt")
    segments = segments[segments["article"].isin(segments["article"].unique()[:60])]
    reference, files = lines(folder / "references/ref.txt"), defaultdict(list)
    for article, source, text in zip(
        segments["article"], segments["source"], reference, strict=False
    ):
        files[f"source/{article}.txt"].append(source)
        files[f"references/ref/{article}.txt"].append(text)
    write_files(tmp_path / "corpora/news.en-de", files)
    found = frame_of(tmp_path, "segments").merge(frame_of(tmp_path, "translations"), on="segment")
    truth = set(zip(segments["source"], reference, strict=False))
    whole = found[found["source"].isin(segments["source"])]
    right = sum(pair in truth for pair in zip(whole["source"], whole["text"], strict=True))
    assert len(whole) >= 0.95 * len(segments)
    assert right >= 0.995 * len(whole)
