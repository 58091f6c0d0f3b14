import pytest

from mtassay.reading.articles.files import read_article


@pytest.fixture
def read(tmp_path):
    def run(name, content, language="en"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_article(path, language)

    return run
