import pytest

from tests.reading.samples import EN_SK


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
def test_headers_name_languages(file, imported, header, pair, written):
    corpus = imported(file("a.csv", f"{header}\nOne,Eins\n"))
    assert (corpus.folder.name, corpus) == (f"a.{pair}", {written: {1: "Eins"}})


def test_columns_that_are_chosen_by_option_name_their_languages(file, imported):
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


def test_options_resolve_what_is_ambiguous(workbook, imported, refused):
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


def test_a_target_beside_another_engines_post_edit_is_the_reference(file, imported):
    corpus = imported(file("a.csv", "English,Slovak,DeepL,DeepL PE\nOne,Raz,Jedna,Jeden\n"))
    assert corpus["references/ref.txt"] == {1: "Raz"}
