from datetime import datetime

import pytest

from mtassay import InputError
from mtassay.reading.tables import values
from tests.reading.tables.helpers import read


def column(file, cells, separator="\t"):
    rows = "".join(f"1{separator}{cell}\n" for cell in cells)
    return read(file("a.csv", f"segment{separator}text\n{rows}"))


@pytest.mark.parametrize(
    ("cells", "separator", "numbers"),
    [
        (["30.101", "２"], "\t", [30.101, 2]),
        (["30,101", "2"], ";", [30.101, 2]),
        (["30,101", "0,5"], "\t", [30.101, 0.5]),
        (["1.234,5", "2.000"], ";", [1234.5, 2000]),
        (["1,234.5", "1\xa0234", "1e3"], "\t", [1234.5, 1234, 1000]),
        (["0:01:30", "7 s"], "\t", [90, 7]),
    ],
)
def test_numbers(file, cells, separator, numbers):
    assert column(file, cells, separator).seconds("text") == numbers


@pytest.mark.parametrize("cells", [["2", "1,234"], ["0,5", "1.234"], ["2", "inf"], ["2", "1_0"]])
def test_an_unclear_number_is_refused_with_line_and_value(file, cells):
    with pytest.raises(InputError, match=f"line 3: the text '{cells[1]}'"):
        column(file, cells).numbers("text")


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-03-02"],
        ["2024-03-02T01:00:00+01:00"],
        ["2. 3. 2024"],
        ["2 March 2024"],
        ["2024/03/02", "14/03/2024"],
        ["02/03/2024", "14/03/2024"],
        ["3/2/2024", "3/14/2024"],
        ["45353"],
        ["2.3.2024 0:00", "2.3.2024 9:05:01"],
    ],
)
def test_dates(file, cells):
    assert column(file, cells).dates("text")[0] == datetime(2024, 3, 2)


@pytest.mark.parametrize("cell", ["02/03/2024", "March 2024", "7", "soon"])
def test_an_unclear_date_is_refused(file, cell):
    with pytest.raises(InputError, match=f"line 2: the text '{cell}'"):
        column(file, [cell]).dates("text")


def test_a_footnote_is_no_digit():
    with pytest.raises(values.CellValueError, match="not a number"):
        values.parse_numbers(["85¹"])
