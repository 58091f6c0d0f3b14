from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pytest
from python_calamine import CalamineWorkbook

from mtassay.report.export import workbook
from tests.report.samples import FORMULA, MAIN, MARKUP, MARKUP_ENGINE, RICH_TEXT


def test_the_workbook_has_the_results_and_no_formula(export, project, sql):
    path, output = export("results.xlsx")
    book = openpyxl.load_workbook(path)
    assert book.sheetnames[:3] == ["answer", "contents", "leaderboard"]
    heading, *rows = book["leaderboard"].values
    scores = [row[heading.index("score")] for row in rows]
    assert scores == pytest.approx(sql(project, "FROM leaderboard")["score"].tolist())
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
    assert {FORMULA, MARKUP, MARKUP_ENGINE, RICH_TEXT} <= {cell.value for cell in cells}
    assert max(len(str(cell.value)) for cell in cells) == workbook.MAX_CELL
    assert "translations: 1 cell cut to Excel's limit" in output


def test_rows_past_excels_limit_continue_in_further_sheets(export, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_ROWS", 21)
    path, output = export("long.xlsx", "--table", "segments", "--corpus", MAIN)
    book = openpyxl.load_workbook(path)
    assert book.sheetnames == ["segments", "segments (2)"]
    assert [row[1] for sheet in book for row in list(sheet.values)[1:]] == list(range(1, 41))
    assert "takes 2 sheets" in output


def test_every_kind_of_value_is_read_back(tmp_path):
    texts = ["=1+1", " a & <b> ", "<r>x</r>", "a\x01\r\nb", "_x0041_", "_x0041\x02", "é😀", "007"]
    columns = {
        "text": texts,
        "count": [2**40, None, -1],
        "p_value": [1e-300, float("nan"), 0.1 + 0.2, float("inf")],
        "truth": [True, False],
        "day": [date(2024, 2, 29)],
        "moment": [datetime(2024, 2, 29, 13, 30)],
        "sum": [Decimal(12)],
        "list": [[1, 2]],
    }
    table = pa.table({n: c + [None] * (len(texts) - len(c)) for n, c in columns.items()})
    sheets = [("all", table.to_reader(3)), ("none", table[:0].to_reader())]
    workbook.write_workbook(tmp_path / "a.xlsx", [workbook.Sheet(*s, {}) for s in sheets])

    calamine = CalamineWorkbook.from_path(tmp_path / "a.xlsx")
    read = calamine.get_sheet_by_name("all", load_merged_cells=False).to_python()
    expected = columns | {"p_value": [1e-300, 0.1 + 0.2], "count": [2**40, -1], "list": ["[1, 2]"]}
    assert {
        name: [v for v in rest if v != ""] for name, *rest in zip(*read, strict=True)
    } == expected
    book = openpyxl.load_workbook(tmp_path / "a.xlsx", read_only=True)
    assert (book["all"].max_row, book["none"].max_row) == (len(texts) + 1, 1)
    assert book["all"]["A1"].font.b and book["all"]["E2"].number_format == "yyyy-mm-dd"


def test_a_very_long_table_is_left_out_unless_it_is_named(export, monkeypatch):
    monkeypatch.setattr("warehouse.export_frames._MAX_DEFAULT_ROWS", 50)
    path, output = export("short.xlsx")
    assert "translations" not in openpyxl.load_workbook(path).sheetnames
    assert "--table translations writes it" in output
    path, _ = export("named.xlsx", "--table", "translations")
    assert openpyxl.load_workbook(path)["translations"].max_row > 50
