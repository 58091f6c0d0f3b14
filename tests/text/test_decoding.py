import io
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mtassay import InputError
from mtassay.text import decoding
from mtassay.text.decoding import decode, read_lines, read_stream_lines


def test_only_lf_ends_a_line(file):
    first = "a\rb\u2028c\x85d\x0ce"
    assert read_lines(file("a.txt", f"\ufeff{first}\r\n second \r\n")) == [first, "second"]


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        ("", []),
        ("\n", [""]),
        ("a\n\n", ["a", ""]),
        ("a\rb\r", ["a", "b"]),
        ("a\n\ufeffb", ["a", "b"]),
    ],
)
def test_lines(content, lines):
    assert read_stream_lines(io.BytesIO(content.encode())) == lines


def test_text_is_composed(file):
    assert read_lines(file("a.txt", unicodedata.normalize("NFD", "très animé"))) == ["très animé"]


@pytest.mark.parametrize(
    ("words", "language", "encoding"),
    [
        ("Ľúbim ťa", "sk", "cp1250"),
        ("Ľúbim ťa", ("sk", "en"), "cp1250"),
        ("Größe", "de_AT", "cp1252"),
        ("Привет", "ru", "cp1251"),
        ("早上好", "zh_CN", "gb18030"),
        ("Ľúbim ťa", None, "utf_16"),
    ],
)
def test_a_file_that_is_not_utf8_is_read_and_named(file, caplog, words, language, encoding):
    assert decode(words.encode(encoding), "a", language) == (words, encoding)
    read_lines(file("old.txt", words, encoding), language)
    assert "old.txt is not UTF-8" in caplog.text


def test_encoding_replaces_the_code_page():
    assert decode("šťava".encode("latin2"), "a", "sk", "latin2")[0] == "šťava"
    assert decode("šťava".encode(), "a", "sk", "latin2")[0] == "šťava"


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")),
    st.sampled_from(["sk", "ru", "zh"]),
)
def test_utf8_is_never_taken_for_a_code_page(words, language):
    assert decode(words.encode(), "a", language) == (unicodedata.normalize("NFC", words), "utf_8")


@pytest.mark.parametrize(
    ("data", "encoding", "cause"),
    [(b"PK\3\4\0\0", None, "not text"), (b"\xe1", None, "its language"), (b"a", "hex", "unknown")],
)
def test_what_cannot_be_decoded_is_refused(data, encoding, cause):
    with pytest.raises(InputError, match=cause):
        decode(data, "a", None, encoding)


def test_missing_and_oversized_files_are_refused(file, monkeypatch):
    path = file("a.txt", "four")
    with pytest.raises(InputError, match="cannot be read"):
        read_lines(path.with_name("b.txt"))
    monkeypatch.setattr(decoding, "MAX_TEXT_BYTES", 3)
    with pytest.raises(InputError, match="over the limit"):
        read_lines(path)
