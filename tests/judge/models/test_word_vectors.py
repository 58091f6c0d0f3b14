import pytest

from mtassay.core.errors import InputError
from mtassay.judge.models.word_vectors import read_vectors


@pytest.mark.parametrize(
    "text",
    [
        "3 2\nÉté 1 2 \nété 5 5\nb 3 4\n",
        "\ufeff3 2\r\nE\u0301te\u0301\t1\t2\r\n\r\nb 3 4",
        "été 1 2\nb 3.0 4e0\n",
    ],
)
def test_word_vectors_are_read_as_their_makers_write_them(tmp_path, text):
    (tmp_path / "v.vec").write_bytes(text.encode())
    words, vectors = read_vectors(tmp_path / "v.vec", 10)
    assert (words, vectors.tolist()) == (["été", "b"], [[1, 2], [3, 4]])


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"2 2\na 1 2\nb 1\n", "line 3"), (b"\x1f\x8b\x08 \xff\n", "unpacked"), (b"", "no word")],
)
def test_bad_word_vectors_are_refused(tmp_path, content, message):
    (tmp_path / "v.vec").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_vectors(tmp_path / "v.vec", 10)
