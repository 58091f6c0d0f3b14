import pytest

from mtassay.reading.formats.naming import safe_name


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("../../etc/x", "etc-x"),
        ("CON", "_CON"),
        ("=1+1", "1+1"),
        ("..", "unnamed"),
        ("ť" * 200, "ť" * 60),
    ],
)
def test_names_are_safe_as_paths(name, safe):
    assert safe_name(name) == safe
