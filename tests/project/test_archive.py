"""Overwritten outputs, and the human work that was done on them."""

import pytest

from assets.building.build import Build
from assets.building.publishing import judgements_by_system
from mtassay.project.archive import Archive
from mtassay.project.project import open_project

NAME = "news.de-en"
CORPUS = f"corpora/{NAME}"
JUDGED = ["segment,system,rater,score", "1,good,r1,90", "1,poor,r1,20"]


def record(project):
    opened = open_project(project)
    corpus = opened.corpora[NAME]
    Archive(opened.out.history, NAME).record(corpus, judgements_by_system(Build(opened), corpus))


def former(project):
    return [s.name for s in open_project(project).corpora[NAME].systems if s.former_name]


@pytest.fixture
def overwritten(project, write_files, texts):
    """`good` was judged, and then replaced."""
    record(write_files(project, {f"{CORPUS}/judgements.csv": JUDGED}))
    record(write_files(project, {f"{CORPUS}/engines/good.txt": texts(7, 0.4)}))
    return project


def test_saving_an_output_as_windows_does_makes_no_version(project):
    record(project)
    output = project / CORPUS / "engines/good.txt"
    output.write_bytes(b"\xef\xbb\xbf" + output.read_bytes().replace(b"\n", b"\r\n"))
    assert former(project) == []


def test_a_rollback_gives_each_output_its_own_judgements(overwritten, write_files, texts, frame_of):
    record(write_files(overwritten, {f"{CORPUS}/judgements.csv": [*JUDGED, "2,good,r1,40"]}))
    write_files(overwritten, {f"{CORPUS}/engines/good.txt": texts(1, 0.1)})
    (withdrawn,) = former(overwritten)
    assert frame_of(overwritten, "judgements")["system"].tolist() == ["good", "poor", withdrawn]


def test_a_judged_engine_can_be_renamed(overwritten, write_files, frame_of):
    (overwritten / CORPUS / "engines/poor.txt").rename(overwritten / CORPUS / "engines/weak.txt")
    write_files(overwritten, {f"{CORPUS}/judgements.csv": [*JUDGED[:2], "1,weak,r1,20"]})
    assert frame_of(overwritten, "judgements")["system"].tolist() == [*former(overwritten), "weak"]


def test_a_former_version_outlives_a_corrected_source_but_not_a_new_one(overwritten):
    source = overwritten / CORPUS / "source.txt"
    source.write_text(source.read_text().replace("Nummer 17", "Nr. 17"))
    assert len(former(overwritten)) == 1
    source.write_text(source.read_text().replace("Satz", "Zeile"))
    assert former(overwritten) == []
