from datetime import datetime

import pytest
import xlsxwriter

from mtassay import InputError
from mtassay.reading.tables import workbooks
from tests.reading.tables.helpers import read


def test_the_table_is_found_among_a_workbooks_sheets(workbook):
    rows = [[], ["Title"], ["ID", "Text", "Date"], [1, 2024, datetime(2024, 3, 2)]]
    table = read(workbook(notes=[["Read me", "first"], ["a", "b"]], data=rows))
    assert list(table.rows("segment", "text")) == [(4, ["1", "2024"])]
    assert table.dates("date") == [datetime(2024, 3, 2)]
    with pytest.raises(InputError, match="sheets one, two each hold a table"):
        read(workbook(one=rows, two=rows))


def test_a_workbook_past_the_limits_is_refused(tmp_path, monkeypatch):
    path = tmp_path / "far.xlsx"
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "segment")
        sheet.write("XFD1048576", "stray")
    with pytest.raises(InputError, match="spans over"):
        read(path)
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match="unpacks to"):
        read(path)
