from pathlib import Path

import pytest

from tests.reading import samples
from tests.reading.samples import pairs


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


@pytest.mark.parametrize("name", ["Q1; report", ";", '"Ferry"', 'a;"b'])
def test_a_documents_name_survives_its_import(file, imported, name):
    path = file("a.xlf", samples.XLIFF_2.replace('id="f"', f"id='{name}'"))
    assert set(imported(path).segments.article) == {name}
