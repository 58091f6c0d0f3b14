import csv
import io
import math

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mtassay import InputError
from tests.reading.tables.helpers import read


def column(file, cells, separator="\t"):
    rows = "".join(f"1{separator}{cell}\n" for cell in cells)
    return read(file("a.csv", f"segment{separator}text\n{rows}"))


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
