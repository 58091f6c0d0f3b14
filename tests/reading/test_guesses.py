"""What `import` makes of headers and file names, with no option to tell it."""

import pytest

from tests.reading.samples import pairs


def part(system, count=30, start=0):
    return pairs(**{f"s{n}": f"{system}{n}" for n in range(start, start + count)})


@pytest.mark.parametrize(
    ("header", "pair", "written"),
    [
        ("Source (EN),Human translation (DE)", "en-de", "references/Human-translation.txt"),
        ("Original text [en-US],Final [de-AT]", "en_US-de_AT", "engines/Final.txt"),
        ("Source (English),DeepL (German)", "en-de", "engines/DeepL.txt"),
        ("English source,German translation", "en-de", "references/ref.txt"),
        ("EN source,DE reference", "en-de", "references/reference.txt"),
        ("source_en,human_translation_de", "en-de", "references/human_translation.txt"),
        ("Source (EN),MT (DE)", "en-de", "engines/MT.txt"),
        ("English (US),German (Germany)", "en-de", "references/ref.txt"),
        ("English (source),German (human)", "en-de", "references/human.txt"),
    ],
)
def test_headers_tell_languages(file, imported, header, pair, written):
    corpus = imported(file("a.csv", f"{header}\nOne,Eins\n"))
    assert (corpus.folder.name, corpus) == (f"a.{pair}", {written: {1: "Eins"}})


def test_columns_that_are_pointed_at_tell_their_languages(file, imported):
    path = file("a.csv", "Vstup (EN),Eva (SK)\nOne,Raz\n")
    corpus = imported(path, "--source", "Vstup (EN)", "--reference", "Eva (SK)=eva")
    assert corpus.folder.name == "a.en-sk"


def test_systems_in_several_languages_need_a_choice(file, imported, refused):
    path = file("a.csv", "Source (EN),DeepL (DE),DeepL (FR),DeepL PE\nOne,Ein,Un,Eins\n")
    assert "has columns in de, fr" in refused(path)
    assert imported(path, "-l", "en-de") == {
        "engines/DeepL.txt": {1: "Ein"},
        "post_edits/DeepL.txt": {1: "Eins"},
    }


@pytest.mark.parametrize(
    "header",
    ["Source,Ref,Engine (AB),My translation", "Source (EN),Ref (DE),DeepL (EN-DE),MS Translator"],
)
def test_a_systems_name_is_not_taken_for_a_language(file, imported, header):
    assert len(imported(file("a.csv", f"{header}\nOne,a,b,c\n"), "-l", "en-de")) == 3


@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize(
    ("name", "count", "written"),
    [("deepl_postedited", 3, "post_edits/deepl.csv"), ("google", 10, "engines/google.csv")],
)
def test_part_of_a_text_lies_beside_the_whole(file, imported, place, name, count, written):
    paths = [file(f"pilot/{system}.tmx", part(system)) for system in ("human", "deepl")]
    paths.insert(place, file(f"pilot/{name}.tmx", part("x", count, start=5)))
    corpus = imported(*paths)
    assert corpus.sources == [f"s{n}" for n in range(30)]
    assert set(corpus) == {"references/human.txt", "engines/deepl.txt", written}
    assert corpus[written] == {n + 1: f"x{n}" for n in range(5, 5 + count)}


def test_a_folder_may_name_a_partial_post_edit(file, imported):
    corpus = imported(file("deepl/a.tmx", part("d")), file("pe/a.tmx", part("p", 2)))
    assert corpus["post_edits/deepl.csv"] == {1: "p0", 2: "p1"}


def test_an_extract_is_no_other_system(file, imported):
    corpus = imported(file("all.tmx", part("a")), file("job.tmx", part("a", 12)))
    assert list(corpus) == ["references/ref.txt"]


def test_a_refusal_names_the_file_that_fits_no_other(file, refused):
    paths = [file(f"{system}.tmx", part(system)) for system in ("human", "deepl")]
    assert "odd.tmx has another" in refused(*paths, file("odd.tmx", part("x", start=100)))


@pytest.mark.parametrize(
    ("names", "corpus"),
    [
        (["pilot/human.tmx", "pilot/deepl.tmx"], "pilot"),
        (["pilot/deepl.tmx", "pilot/deepl_pe.tmx"], "pilot"),
        (["deepl/deepl.tmx", "deepl/human.tmx"], "corpus"),
        (["in/news_2024.ref.tmx", "in/news_2024.google.tmx"], "news_2024"),
        (["ref/news.tmx", "google/news.tmx"], "news"),
    ],
)
def test_a_corpus_is_not_named_after_a_system(file, imported, names, corpus):
    paths = [file(name, part(f"{n}.")) for n, name in enumerate(names)]
    assert imported(*paths).folder.name == f"{corpus}.en-sk"
