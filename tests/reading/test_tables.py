import csv
import io
import math
from datetime import datetime

import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mtassay import InputError
from mtassay.reading.tables import workbooks
from mtassay.reading.tables.table import read_table

COLUMNS = {"segment": ["id"], "text": ["translation"], "seconds": []}


def read(path):
    return read_table(path, COLUMNS, required=["segment", "text"], language="sk")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'segment,text,seconds\n1,"Áno, ťava",1.5\n2,NA,\n'),
        (
            "a.csv",
            "Report, March;;\r\n;;\r\nID;Translation;SECONDS;\r\n1;Áno, ťava;1,5;\r\n\r\n2;NA",
        ),
        ("a.csv", "sep=;\nsegment;text;seconds\n1;Áno, ťava;1,5\nsegment;text;seconds\n2;NA;n/a\n"),
        ("a.CSV", 'segment, text, seconds\n1, "Áno, ťava", "1.5" \n2, NA,\n'),
        ("a.tsv", "segment\ttext\tseconds\n1\tÁno, ťava\t1.5\n2\tNA\t\n"),
        ("a.tsv", 'segment\ttext\tseconds\r1.0\t"Áno, ťava"\t1.5\r2.0\tNA\t\r'),
        (
            "a.jsonl",
            '{"id":1,"text":"Áno, ťava\\u0000","seconds":1.5}\n\n'
            '{"id":2,"text":"NA","seconds":NaN}',
        ),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1250"])
def test_a_table_as_people_save_it(file, name, content, encoding):
    table = read(file(name, content, encoding))
    assert table.integers("segment") == [1, 2]
    assert table["text"] == ["Áno, ťava", "NA"]
    assert table.numbers("seconds") == pytest.approx([1.5, math.nan], nan_ok=True)


@pytest.mark.parametrize(
    "texts",
    [
        ['"stop', "go", "wait"],
        ['"stop', "go", 'wait"'],
        ['"Stop."', '"Go," he said', "x"],
        ['"Stop."'],
    ],
)
def test_a_quote_in_a_tsv_is_text(file, texts):
    rows = "".join(f"{number}\t{text}\n" for number, text in enumerate(texts))
    assert read(file("a.tsv", f"segment\ttext\n{rows}"))["text"] == texts


def test_a_tsv_from_a_spreadsheet_is_unquoted(file):
    table = read(file("a.tsv", 'segment\ttext\n1\t"two\nlines"\n2\t"say ""no"""\n'))
    assert list(table.rows("text")) == [(2, ["two\nlines"]), (4, ['say "no"'])]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.text('a ,;"\t\n|', max_size=8).map(str.strip), min_size=1), st.sampled_from(",;")
)
def test_what_csv_writes_is_read_back(file, texts, separator):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows([("segment", "text"), *enumerate(texts)])
    assert read(file("a.csv", buffer.getvalue()))["text"] == texts


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("segment,text\n1,a\n2,b, c\n", "line 3: has 3 cells"),
        ('segment,text\n1,a\n2,"b\n3,c\n', "line 3: a cell is badly quoted"),
        ("segment,words\n1,a\n", "line 1: has no column 'text'"),
        ("segment,text,Text\n1,a,b\n", "both mean text"),
        ("\n", "is empty"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(file, content, cause):
    with pytest.raises(InputError, match=cause):
        read(file("a.csv", content))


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
