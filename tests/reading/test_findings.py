"""Odd files that fuzzing has turned up."""

import logging
from logging.handlers import BufferingHandler

import pytest

from mtassay import InputError
from mtassay.project.settings import read_settings
from mtassay.reading.articles.files import read_article
from mtassay.reading.tables import values
from mtassay.reading.tables.table import read_table
from tests.reading import samples
from tests.reading.damage import saved


@pytest.mark.parametrize("name", ["Q1; report", ";", '"Ferry"', 'a;"b'])
def test_a_documents_name_survives_its_import(file, imported, name):
    path = file("a.xlf", samples.XLIFF_2.replace('id="f"', f"id='{name}'"))
    assert set(imported(path).segments.article) == {name}


def test_escaped_bytes_in_a_catalogue_are_its_letters(file, imported, refused):
    entry = 'msgid "Cat"\nmsgstr "{}"\n'
    corpus = imported(file("sk.po", entry.format(r"Ma\304\215ka \xc3\xa1 \\101")))
    assert corpus["references/ref.txt"] == {1: r"Mačka á \101"}
    assert "escaped bytes" in refused(file("cs.po", entry.format(r"Ko\350ka")))


def test_xml_that_leaves_utf8_late_is_refused_with_its_line(file, refused):
    content = samples.pairs(one="a" * 2**20, two="Mačka")
    assert "line 3: is not all in utf-8" in refused(file("a.tmx", content, "cp1250"))


def test_a_footnote_is_no_digit():
    with pytest.raises(values.BadValue, match="not a number"):
        values.parse_numbers(["85¹"])


def test_a_headline_before_text_with_a_control_character(file):
    page = "<h1>Ferry</h1><main>\fIt left at dawn.</main>"
    assert read_article(file("a.html", page)) == ["Ferry", "It left at dawn."]


def test_a_page_that_is_all_comment(file):
    with pytest.raises(InputError, match="no running text"):
        read_article(file("a.html", "<!-- Ferry"))


def test_a_paragraph_within_another_is_read_once(file):
    document = '<d xmlns="w"><p><p><r><t>Ferry</t></r></p></p></d>'
    assert read_article(file("a.docx", saved("a.docx", document))) == ["Ferry"]


@pytest.mark.parametrize(("name", "read"), [("a.docx", read_article), ("a.xlsx", read_table)])
@pytest.mark.parametrize(
    ("record", "offset", "value"),
    [(b"PK\5\6", 18, 255), (b"PK\1\2", 10, 12), (b"PK\1\2", 10, 14)],
    ids=["directory's place", "bzip2", "lzma"],
)
def test_a_damaged_archive(file, name, read, record, offset, value):
    data = bytearray(saved(name, samples.WORD))
    data[data.index(record) + offset] = value
    with pytest.raises(InputError, match="that can be read"):
        read(file(name, bytes(data)))


@pytest.mark.parametrize("value", ["9" * 5000, "[" * 5000, '"a" ' * 50_000], ids=range(3))
def test_settings_that_overwhelm_their_parser(file, value):
    with pytest.raises(InputError, match=r"mtassay\.toml"):
        read_settings(file("mtassay.toml", f"a = {value}").parent)


def test_a_run_leaves_a_files_encoding_to_its_summary(file, frame_of, tmp_path, monkeypatch):
    printed = BufferingHandler(capacity=10)
    monkeypatch.setattr(logging.getLogger("mtassay"), "handlers", [printed])
    source = file("corpora/c.sk-en/source.txt", "Mačka spí.", "cp1250")
    file("corpora/c.sk-en/engines/a.txt", "The cat sleeps.")
    assert frame_of(tmp_path, "segments")["source"].tolist() == ["Mačka spí."]
    assert not printed.buffer
    read_article(source, "sk")
    assert len(printed.buffer) == 1
