"""A worksheet's rows as SpreadsheetML, made a column at a time.

Libraries make a call for each cell, which takes many times as long.
"""

import re
from collections.abc import Sequence
from html import escape

import pyarrow as pa
import pyarrow.compute as pc
from xlsxwriter.utility import xl_col_to_name

# Excel's limit, in UTF-16 units.
MAX_CELL = 32_767
# Excel counts days, and has this number for 1 January 1970.
_EPOCH = 25_569
_MICROSECONDS_IN_DAY = 86_400e6
_NOT_XML = "\x00-\x08\x0b-\x1f\ufffe\uffff"
# Excel spells such a character _x001F_, so an underscore that looks like that is spelt out too.
_SPELT_OUT = re.compile(f"[{_NOT_XML}]|_(?=x[0-9A-Fa-f]{{4}}[_{_NOT_XML}])")
_MAY_NEED_ESCAPES = f"[&<>{_NOT_XML}]|_x"


class SheetRows:
    """Counts the `rows` that it has made, below the heading, and the texts that it has `cut`."""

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
            cells.append(_joined(start, numbers, f'" s="{style}"{kind}', content, f"{end}</c>"))
        rows = _joined('<row r="', numbers, '">', *(cell.fill_null("") for cell in cells), "</row>")
        whole = pa.ListArray.from_arrays([0, len(rows)], rows)
        return pc.binary_join(whole, "")[0].as_buffer()

    def _content(self, values: pa.Array) -> tuple[str, pa.Array, str]:
        """What goes before each value, the values as text, and what goes after."""
        kind, types = values.type, pa.types
        if types.is_boolean(kind):
            return ' t="b"><v>', values.cast(pa.int8()).cast(pa.string()), "</v>"
        if types.is_date(kind) or types.is_timestamp(kind):
            moments = values.cast(pa.timestamp("us"), safe=False).cast(pa.int64())
            days = pc.divide(moments.cast(pa.float64(), safe=False), _MICROSECONDS_IN_DAY)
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
        odd = pc.or_(long, pc.match_substring_regex(values, _MAY_NEED_ESCAPES)).fill_null(False)
        mended = [_escaped(self._fitted(text)) for text in values.filter(odd).to_pylist()]
        return pc.replace_with_mask(values, odd, pa.array(mended, pa.string()))

    def _fitted(self, text: str) -> str:
        if len(units := text.encode("utf-16-le")) <= 2 * MAX_CELL:
            return text
        self.cut += 1
        return units[: 2 * (MAX_CELL - 1)].decode("utf-16-le", errors="ignore") + "…"


def _escaped(text: str) -> str:
    return escape(_SPELT_OUT.sub(lambda found: f"_x{ord(found[0]):04X}_", text), quote=False)


def _joined(*parts: str | pa.Array) -> pa.Array:
    """Null where any part is."""
    return pc.binary_join_element_wise(*parts, "")
