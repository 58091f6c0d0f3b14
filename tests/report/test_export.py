import base64
import re
from datetime import date, datetime
from decimal import Decimal
from xml.etree import ElementTree

import dagster as dg
import openpyxl
import pyarrow as pa
import pytest
from python_calamine import CalamineWorkbook

from mtassay.core.output_folder import OutputFolder
from mtassay.report.export import workbook
from pipelines.instance import opened_instance
from tests.report.samples import FORMULA, MAIN, MARKUP, MARKUP_ENGINE, RICH_TEXT


@pytest.fixture
def export(cli, project, tmp_path):
    def exported(name, *options, status=0):
        result = cli("export", project, "--to", tmp_path / name, *options, status=status)
        return tmp_path / name, result.output

    return exported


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


def test_rows_past_excels_limit_go_on_in_further_sheets(export, monkeypatch):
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


def test_latex_escapes_names(export):
    text = export("tables.tex", "--corpus", MAIN)[0].read_text(encoding="utf-8")
    assert r"\textless{}img src=x onerror=alert(1)\textgreater{}" in text
    assert r"my\_engine@2" in text
    assert not re.search(r"[<>|]|(?<!\\)_", text)
    assert text.count(r"\begin{longtable}") == text.count(r"\end{longtable}") == 4


def test_markdown_has_the_chosen_metrics_tables(export, project, sql):
    text = export("tables.md", "--corpus", MAIN, "--metric", "TER")[0].read_text(encoding="utf-8")
    query = f"SELECT min(score) AS best FROM standings WHERE corpus = '{MAIN}' AND metric = 'ter'"
    assert re.search(rf"\| +1 \| &lt;img .* {sql(project, query)['best'][0]:.2f} \|", text)
    assert "TER (lower is better)" in text
    assert all(f"### {title}" in text for title in ("Analysis of variance", "Post-hoc tests"))
    assert "<" not in text


@pytest.mark.parametrize("plot", ["leaderboard", "significance", "residuals"])
def test_a_plot_names_its_metric_and_signature(export, plot):
    path, _ = export("plot.svg", "--corpus", MAIN, "--plot", plot, "--metric", "ter")
    text = " ".join(ElementTree.parse(path).getroot().itertext())
    assert "TER (lower is better) against the reference “ref”: nrefs:1" in text
    assert "my_engine" in text or FORMULA in text


def test_a_plot_as_png(export):
    assert export("plot.PNG", "--corpus", MAIN)[0].read_bytes().startswith(b"\x89PNG")


def test_a_rating_sheet_is_blind_and_is_never_overwritten(export):
    options = ("--rating-sheet", "--corpus", MAIN, "--sample", 5)
    path, _ = export("rate.xlsx", *options)
    rows = list(openpyxl.load_workbook(path).active.values)[2:]
    assert len({row[0] for row in rows}) == 5
    assert "my_engine" not in str(rows)
    assert "exists already" in export("rate.xlsx", *options, status=2)[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["results.pdf"], "must end in one of .xlsx"),
        (["plot.svg"], "choose one corpus with --corpus"),
        (["plot.svg", "--corpus", MAIN, "--plot", "erors"], "nearest known one is 'errors'"),
        (["plot.svg", "--corpus", MAIN, "--plot", "agreement"], "judgements.csv"),
        (["plot.svg", "--corpus", "waiting.en-de"], "has no rows"),
        (["tables.md", "--corpus", "a.en-dd"], f"nearest known one is '{MAIN}'"),
        (["tables.md", "--metric", "comet"], "no such scores"),
        (["tables.md", "--plot", "errors"], "--plot does not apply"),
        (["results.xlsx", "--table", "segment"], "nearest known one is 'segments'"),
    ],
)
def test_what_cannot_be_exported_is_told_and_leaves_no_file(export, arguments, message):
    path, output = export(*arguments, status=2)
    assert message in output
    assert list(path.parent.iterdir()) == []


def test_dagster_shows_the_key_plots(project):
    with opened_instance(OutputFolder.of(project)) as instance:
        event = instance.get_latest_materialization_event(dg.AssetKey("report"))
    metadata = event.asset_materialization.metadata
    for name in "leaderboard", "quality":
        image = metadata[f"{name}: {MAIN}"].value.partition("data:image/svg+xml;base64,")[2]
        picture = ElementTree.fromstring(base64.b64decode(image.removesuffix(")")))
        assert {FORMULA, "my_engine@2"} <= set(picture.itertext())


def test_a_very_long_table_is_left_out_unless_it_is_named(export, monkeypatch):
    monkeypatch.setattr("warehouse.export_frames._MAX_UNASKED_ROWS", 50)
    path, output = export("short.xlsx")
    assert "translations" not in openpyxl.load_workbook(path).sheetnames
    assert "--table translations writes it" in output
    path, _ = export("named.xlsx", "--table", "translations")
    assert openpyxl.load_workbook(path)["translations"].max_row > 50
