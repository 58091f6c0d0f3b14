"""Prints rows as a table, JSON or CSV, and escapes control characters for the terminal."""

import csv
import sys
from collections.abc import Iterable, Sequence
from typing import Any

import click
import msgspec


def print_rows(
    columns: Sequence[str], rows: Iterable[Sequence[Any]], form: str, decimals: int = 2
) -> None:
    """Print to standard output. Only the table rounds."""
    if form == "json":
        objects = [dict(zip(columns, row, strict=True)) for row in rows]
        encoder = msgspec.json.Encoder(enc_hook=str, decimal_format="number")
        click.echo(msgspec.json.format(encoder.encode(objects)).decode())
    elif form == "csv":
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(rows)
    else:
        click.echo(_table(columns, list(rows), decimals))


def printable(text: str) -> str:
    """Escape control characters, so that users' text cannot send commands to a terminal."""
    return text.translate(_CONTROLS)


_CONTROLS = {code: repr(chr(code))[1:-1] for code in [*range(0x20), *range(0x7F, 0xA0)]}


def _table(columns: Sequence[str], rows: list[Sequence[Any]], decimals: int) -> str:
    from tabulate import tabulate

    cells = [[_cell(value, decimals) for value in row] for row in rows]
    alignments = [
        "right" if any(type(value) in (int, float) for value in column) else "left"
        for column in zip(*rows, strict=True)
    ]
    return tabulate(cells, columns, disable_numparse=True, colalign=alignments)


def _cell(value: Any, decimals: int) -> str:
    if isinstance(value, float):
        # A small p-value must not read as zero.
        return f"{value:.1e}" if 0 < abs(value) < 10**-decimals else f"{value:.{decimals}f}"
    return "" if value is None else printable(str(value))
