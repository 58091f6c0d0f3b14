import pytest

from tests.reading.samples import pairs, part


@pytest.mark.parametrize("position", range(3))
@pytest.mark.parametrize(
    ("name", "count", "written"),
    [("deepl_postedited", 3, "post_edits/deepl.csv"), ("google", 10, "engines/google.csv")],
)
def test_part_of_a_text_lies_beside_the_whole(file, imported, position, name, count, written):
    paths = [file(f"pilot/{system}.tmx", part(system)) for system in ("human", "deepl")]
    paths.insert(position, file(f"pilot/{name}.tmx", part("x", count, start=5)))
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


def test_a_short_file_is_not_taken_for_another_system(file, imported):
    corpus = imported(
        file("long.tmx", pairs(OK="Dobre", a="A")), file("short.tmx", pairs(OK="Áno"))
    )
    assert corpus == {"references/ref.txt": {1: "Dobre", 2: "A", 3: "Áno"}}
