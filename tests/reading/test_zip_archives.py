import pytest

from mtassay import InputError
from mtassay.reading.articles.files import read_article
from mtassay.reading.tables.table import read_table
from tests.reading import samples
from tests.reading.damage import file_bytes


@pytest.mark.parametrize(("name", "read"), [("a.docx", read_article), ("a.xlsx", read_table)])
@pytest.mark.parametrize(
    ("record", "offset", "value"),
    [(b"PK\5\6", 18, 255), (b"PK\1\2", 10, 12), (b"PK\1\2", 10, 14)],
    ids=["directory offset", "bzip2", "lzma"],
)
def test_a_damaged_archive(file, name, read, record, offset, value):
    data = bytearray(file_bytes(name, samples.WORD))
    data[data.index(record) + offset] = value
    with pytest.raises(InputError, match="that can be read"):
        read(file(name, bytes(data)))
