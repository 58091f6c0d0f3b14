import pytest

from mtassay import InputError
from mtassay.reading.formats.detection import (
    check_same_segments,
    read_references,
    read_source,
    read_system,
)
from tests.reading import samples
from tests.reading.samples import pairs


def test_files_for_scoring_must_line_up(file):
    first = file("a.tmx", pairs(one="Raz", two="Dva"))
    check_same_segments([first, file("b.csv", "source,mt\none,x\ntwo,y\n")])
    with pytest.raises(InputError, match="segment 1 has another source"):
        check_same_segments([first, file("b.tmx", pairs(two="Dve", one="Jeden"))])
    with pytest.raises(InputError, match="segment 1 has another id"):
        check_same_segments(
            [file("a.sgm", samples.SGML_SOURCE), file("b.sgm", samples.SGML_OUTPUT)]
        )


def test_files_for_scoring_keep_a_line_for_each_segment(file):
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
