"""The options and error messages of `mtassay export`."""

import openpyxl
import pytest

from tests.report.samples import MAIN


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
def test_what_cannot_be_exported_is_explained_and_leaves_no_file(export, arguments, message):
    path, output = export(*arguments, status=2)
    assert message in output
    assert list(path.parent.iterdir()) == []
