import pytest

from mtassay.reading.formats.detection import (
    read_system,
)
from tests.reading import samples
from tests.reading.samples import pairs


@pytest.mark.parametrize(
    ("declared", "saved"),
    [
        ("UTF-8", "utf-16"),
        ("UTF-16", "utf-8-sig"),
        ("ISO-8859-2", "latin2"),
        ("cp1250", "utf-8"),
        ("UTF-8", "cp1250"),
    ],
)
def test_xml_saved_in_another_encoding(file, declared, saved):
    content = f'\n<?xml version="1.0" encoding="{declared}"?><!DOCTYPE tmx SYSTEM "tmx14.dtd">'
    assert read_system(file("m.tmx", content + pairs(juice="šťava"), saved), "sk") == ["šťava"]


@pytest.mark.parametrize(
    ("prolog", "inside", "cause"),
    [
        ('<!DOCTYPE tmx [<!ENTITY e "text">]>', "&e;", "declares entities"),
        ('<!DOCTYPE tmx [<!ENTITY e SYSTEM "other.txt">]>', "&e;", "declares entities"),
        ('<!DOCTYPE tmx SYSTEM "own.dtd">', "a&e;", "line 2: holds the entity &e;"),
        ("", "<hi>" * 200 + "</hi>" * 200, "nested over 100"),
        ("", "<hi>" * 5000 + "</hi>" * 5000, "nested over 2,048"),
        ("", "a & b", "line 2: is not well-formed"),
        ("", "a&nbsp;b", "nbsp"),
    ],
    ids=range(7),
)
def test_xml_that_is_refused(file, refused, prolog, inside, cause):
    file("own.dtd", '<!ENTITY e "text">')
    assert cause in refused(file("m.tmx", prolog + pairs(one=inside)))


def test_a_truncated_file_is_refused(file, refused):
    assert "not well-formed" in refused(file("m.tmx", pairs(a="b", c="d")[:-20]))


def test_units_survive_the_blocks_in_which_xml_is_read(file):
    units = "".join(
        f"<group><trans-unit><source>s{n}</source><target>ť{n}</target></trans-unit></group>"
        for n in range(15_000)
    )
    assert read_system(file("a.xlf", samples.xliff(units))) == [f"ť{n}" for n in range(15_000)]


def test_xml_that_leaves_utf8_late_is_refused_with_its_line(file, refused):
    content = samples.pairs(one="a" * 2**20, two="Mačka")
    assert "line 3: is not all in utf-8" in refused(file("a.tmx", content, "cp1250"))
