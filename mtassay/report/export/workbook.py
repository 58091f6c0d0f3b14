"""Writes tables as a formatted Excel workbook, in which users' text is never a formula.

XlsxWriter writes the styles and the headings; `xlsx_rows` adds the data rows.
"""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from io import BytesIO
from itertools import chain, groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter
from xlsxwriter.worksheet import Worksheet

from mtassay.answers.phrases import pluralise
from mtassay.core.files import atomic_write
from mtassay.report.export.xlsx_rows import MAX_CELL, SheetRows, insert_rows
from mtassay.report.wording import P_COLUMN

log = logging.getLogger(__name__)

# Excel's limits.
MAX_ROWS = 1_048_576
_MAX_NAME, _MAX_DESCRIPTION = 31, 255
_WIDTHS = (9, 60)
_DATE_WIDTH = 17
_ROWS_MEASURED = 200
_STYLES: dict[str, dict[str, Any]] = {
    "heading": {"bold": True, "font_color": "white", "bg_color": "#1d63b5"},
    "plain": {},
    "wrapped": {"text_wrap": True},
    "number": {"num_format": "0.00##"},
    "p": {"num_format": "[=0]0;[<0.001]0.0E+00;0.000"},
    "date": {"num_format": "yyyy-mm-dd"},
    "timestamp": {"num_format": "yyyy-mm-dd hh:mm"},
}


@dataclass(frozen=True)
class Sheet:
    name: str
    batches: pa.RecordBatchReader
    # Shown when a column's heading is selected.
    descriptions: Mapping[str, str]


def write_workbook(path: Path, sheets: Iterable[Sheet]) -> None:
    """A table too long for one sheet continues in the next. A text too long for a cell is cut."""
    skeleton = BytesIO()
    with atomic_write(path) as scratch, TemporaryDirectory() as folder:
        with xlsxwriter.Workbook(skeleton, {"in_memory": True}) as book:
            writer = _Writer(book, Path(folder))
            for sheet in sheets:
                writer.add(sheet)
        insert_rows(skeleton, writer.row_files, scratch)


class _Writer:
    def __init__(self, book: xlsxwriter.Workbook, folder: Path) -> None:
        self._book, self._folder = book, folder
        self._styles = {
            name: book.add_format(style | {"valign": "top", "xf_index": number})
            for number, (name, style) in enumerate(_STYLES.items(), 1)
        }
        # The temporary file of each worksheet's rows, by the worksheet's path in the archive.
        self.row_files: dict[str, Path] = {}

    def add(self, sheet: Sheet) -> None:
        cut = part = 0
        for part, pieces in groupby(_split_by_sheet(sheet.batches), key=lambda piece: piece[0]):
            suffix = f" ({part})" * (part > 1)
            page = self._book.add_worksheet(sheet.name[: _MAX_NAME - len(suffix)] + suffix)
            cut += self._write(page, sheet, (batch for _, batch in pieces))
        if part > 1:
            log.warning(
                "%s has more rows than Excel's limit, so it takes %d sheets.", sheet.name, part
            )
        if cut:
            cells = pluralise(cut, "cell")
            log.warning(
                "%s: %s cut to Excel's limit of %d characters.", sheet.name, cells, MAX_CELL
            )

    def _write(self, page: Worksheet, sheet: Sheet, batches: Iterator[pa.RecordBatch]) -> int:
        """Fill a worksheet, and return how many texts were cut."""
        first = next(batches)
        rows = SheetRows(self._write_headings(page, sheet, first[:_ROWS_MEASURED]))
        name = f"sheet{len(self.row_files) + 1}.xml"
        self.row_files[f"xl/worksheets/{name}"] = self._folder / name
        with (self._folder / name).open("wb") as body:
            body.writelines(map(rows.xml, chain([first], batches)))
        page.autofilter(0, 0, rows.rows, first.num_columns - 1)
        return rows.cut

    def _write_headings(self, page: Worksheet, sheet: Sheet, sample: pa.RecordBatch) -> list[int]:
        """Write the headings, and return the index of each column's style."""
        page.freeze_panes(1, 0)
        styles = []
        for column, (field, values) in enumerate(zip(sample.schema, sample.columns, strict=True)):
            longest = pa.types.is_string(field.type) and pc.max(pc.utf8_length(values)).as_py()
            # The filter's button takes room beside the heading.
            width = max(_WIDTHS[0], len(field.name) + 4, (longest or 0) + 1)
            style = _style(field, wraps=width > _WIDTHS[1])
            width = _DATE_WIDTH if style in ("date", "timestamp") else min(width, _WIDTHS[1])
            page.set_column(column, column, width)
            page.write_string(0, column, field.name, self._styles["heading"])
            if description := sheet.descriptions.get(field.name):
                options = {"validate": "any", "input_message": description[:_MAX_DESCRIPTION]}
                page.data_validation(0, column, 0, column, options)
            styles.append(self._styles[style].xf_index)
        return styles


def _split_by_sheet(batches: pa.RecordBatchReader) -> Iterator[tuple[int, pa.RecordBatch]]:
    """Yield batches with their worksheet's number, from 1. An empty table yields one batch."""
    done = 0
    for batch in batches:
        while len(batch):
            page, used = divmod(done, MAX_ROWS - 1)
            piece = batch[: MAX_ROWS - 1 - used]
            yield page + 1, piece
            done, batch = done + len(piece), batch[len(piece) :]
    if not done:
        yield 1, pa.RecordBatch.from_pylist([], batches.schema)


def _style(field: pa.Field, wraps: bool) -> str:
    if pa.types.is_floating(field.type):
        return "p" if P_COLUMN.search(field.name) else "number"
    if pa.types.is_temporal(field.type):
        return "date" if pa.types.is_date(field.type) else "timestamp"
    return "wrapped" if wraps else "plain"
