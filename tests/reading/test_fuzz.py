"""A damaged file is either refused with its name, or read into something valid."""

import os
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mtassay import InputError
from mtassay.project.settings import read_settings
from mtassay.reading.tables import values
from mtassay.text.languages import known_language
from tests.reading.damage import FILES, damage, file_bytes

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 20))


@pytest.mark.parametrize("name", FILES)
def test_damaged_files(name, file):
    (content, read), draw = FILES[name], random.Random(name)
    read(file(f"whole/{name}", file_bytes(name, content)))
    for example in range(EXAMPLES):
        data = bytearray(file_bytes(name, damage(content, draw)))
        if example % 5 == 0:
            data[draw.randrange(len(data))] = draw.randrange(256)
        try:
            read(file(f"{example}/{name}", bytes(data)))
        except InputError as error:
            assert name in str(error)


@settings(max_examples=5 * EXAMPLES)
@given(st.lists(st.text("0123456789 .,:/-+eTZ²s", max_size=14), max_size=3))
def test_any_value_is_parsed_or_refused(cells):
    for parse in (values.parse_numbers, values.parse_dates):
        try:
            assert parse(cells).keys() == set(cells)
        except values.CellValueError as bad:
            assert bad.value in cells


@settings(max_examples=5 * EXAMPLES)
@given(st.text("enskx-_1Ž ", max_size=12))
def test_a_known_language_is_in_its_final_form(typed):
    code = known_language(typed)
    assert code is None or known_language(code) == code


@pytest.mark.parametrize("value", ["9" * 5000, "[" * 5000, '"a" ' * 50_000], ids=range(3))
def test_settings_that_overwhelm_their_parser(file, value):
    with pytest.raises(InputError, match=r"mtassay\.toml"):
        read_settings(file("mtassay.toml", f"a = {value}").parent)
