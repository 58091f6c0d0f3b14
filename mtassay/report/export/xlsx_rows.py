"""Writes a worksheet's data rows as XML with Arrow, and inserts them into an XLSX archive.

XlsxWriter needs a Python call for each cell, which makes `mtassay export` about three times as
slow for 27,000 translations, and four times for 100,000.
"""

import re
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from shutil import copyfileobj
from typing import BinaryIO
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

import pyarrow as pa
import pyarrow.compute as pc
from xlsxwriter.utility import xl_col_to_name

# Excel's limit, in UTF-16 units.
MAX_CELL = 32_767
# Higher levels take three times as long, for a file that is a fifth smaller.
_COMPRESSION = 1
# Excel counts days, and has this number for 1 January 1970.
_EPOCH = 25_569
_MICROSECONDS_IN_DAY = 86_400e6
_NOT_XML = "\x00-\x08\x0b-\x1f\ufffe\uffff"
# Excel escapes such characters as _x001F_, so text that looks like an escape is escaped too.
_EXCEL_ESCAPED = re.compile(f"[{_NOT_XML}]|_(?=x[0-9A-Fa-f]{{4}}[_{_NOT_XML}])")
_MAY_NEED_ESCAPES = f"[&<>{_NOT_XML}]|_x"


def insert_rows(skeleton: BinaryIO, row_files: Mapping[str, Path], path: Path) -> None:
    """Copy a workbook that has only headings to `path`, adding each worksheet's file of rows."""
    source = ZipFile(skeleton)
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=_COMPRESSION) as archive:
        for name in source.namelist():
            content = source.read(name)
            if name not in row_files:
                archive.writestr(name, content)
                continue
            # The filter covers every cell, so its range is the worksheet's dimension.
            (extent,) = re.findall(rb'<autoFilter ref="([^"]*)', content)
            content = re.sub(rb'(?<=<dimension ref=")[^"]*', extent, content)
            end, rows = content.index(b"</sheetData>"), row_files[name]
            huge = rows.stat().st_size > ZIP64_LIMIT // 2
            with archive.open(name, "w", force_zip64=huge) as sheet, rows.open("rb") as body:
                sheet.write(content[:end])
                copyfileobj(body, sheet)
                sheet.write(content[end:])


class SheetRows:
    """Turns batches into XML, and counts the data `rows` and the texts `cut` to fit a cell."""

    def __init__(self, styles: Sequence[int]) -> None:
        self._styles = styles
        self.rows = self.cut = 0

    def xml(self, batch: pa.RecordBatch) -> pa.Buffer:
        first = self.rows + 2
        numbers = pa.arange(first, first + len(batch)).cast(pa.string())
        self.rows += len(batch)
        cells = []
        for column, (values, style) in enumerate(zip(batch.columns, self._styles, strict=True)):
            kind, content, end = self._content(values)
            start = f'<c r="{xl_col_to_name(column)}'
            cells.append(_concat(start, numbers, f'" s="{style}"{kind}', content, f"{end}</c>"))
        rows = _concat('<row r="', numbers, '">', *(cell.fill_null("") for cell in cells), "</row>")
        whole = pa.ListArray.from_arrays([0, len(rows)], rows)
        return pc.binary_join(whole, "")[0].as_buffer()

    def _content(self, values: pa.Array) -> tuple[str, pa.Array, str]:
        """What goes before each value, the values as text, and what goes after."""
        kind, types = values.type, pa.types
        if types.is_boolean(kind):
            return ' t="b"><v>', values.cast(pa.int8()).cast(pa.string()), "</v>"
        if types.is_date(kind) or types.is_timestamp(kind):
            microseconds = values.cast(pa.timestamp("us"), safe=False).cast(pa.int64())
            days = pc.divide(microseconds.cast(pa.float64(), safe=False), _MICROSECONDS_IN_DAY)
            values = pc.add(days, _EPOCH)
        elif types.is_floating(kind):
            values = pc.if_else(pc.is_finite(values), values, None)
        elif not types.is_integer(kind) and not types.is_decimal(kind):
            return ' t="inlineStr"><is><t xml:space="preserve">', self._texts(values), "</t></is>"
        return "><v>", values.cast(pa.string()), "</v>"

    def _texts(self, values: pa.Array) -> pa.Array:
        if not pa.types.is_string(values.type):
            written = [None if value is None else str(value) for value in values.to_pylist()]
            values = pa.array(written, pa.string())
        long = pc.greater(pc.binary_length(values), MAX_CELL)
        special = pc.or_(long, pc.match_substring_regex(values, _MAY_NEED_ESCAPES)).fill_null(False)
        fixed = [_escape(self._truncate(text)) for text in values.filter(special).to_pylist()]
        return pc.replace_with_mask(values, special, pa.array(fixed, pa.string()))

    def _truncate(self, text: str) -> str:
        if len(units := text.encode("utf-16-le")) <= 2 * MAX_CELL:
            return text
        self.cut += 1
        return units[: 2 * (MAX_CELL - 1)].decode("utf-16-le", errors="ignore") + "…"


def _escape(text: str) -> str:
    return escape(_EXCEL_ESCAPED.sub(lambda found: f"_x{ord(found[0]):04X}_", text), quote=False)


def _concat(*parts: str | pa.Array) -> pa.Array:
    """Concatenate row by row; the result is null where any part is null."""
    return pc.binary_join_element_wise(*parts, "")
