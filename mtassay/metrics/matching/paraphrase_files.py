"""Reading paraphrases: PPDB, Moses's and TERp's phrase tables, or a table of two columns."""

import gzip
import math
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from mtassay.core.errors import InputError
from mtassay.reading.tables.table import read_table
from mtassay.text.decoding import nfc, read_lines

# A phrase of the reference, a phrase of the output, and the probability that they mean the same.
type Paraphrase = tuple[str, str, float]

MAX_PARAPHRASES = 5_000_000
_WORKBOOKS = (".xlsx", ".xls", ".ods")
_COLUMNS = {"phrase": ["reference"], "paraphrase": ["output"], "probability": ["p", "score"]}
_TERP = re.compile(r"(?:\S+\s+)?(\S+)\s+<p>(.*?)</p>\s*<p>(.*?)</p>")
_PPDB_LABEL = re.compile(r"\[\S+\]")
_PPDB_GAP = re.compile(r"\[\S+,\d\]")
_PPDB_COST = re.compile(r"(?:^|\s)p\(e\|f\)=(\S+)")


def read_paraphrases(path: Path, language: str) -> Iterator[Paraphrase]:
    for count, (line, paraphrase) in enumerate(_read_with_line_numbers(path, language)):
        if not 0 <= paraphrase[2] <= 1:
            raise InputError(f"the probability {paraphrase[2]:g} is not from 0 to 1", path, line)
        if count == MAX_PARAPHRASES:
            raise InputError(f"has over {count:,} paraphrases; keep the likeliest ones", path)
        if paraphrase[2] > 0:
            yield paraphrase


def _read_with_line_numbers(path: Path, language: str) -> Iterable[tuple[int, Paraphrase]]:
    suffix = path.suffix.lower()
    if suffix == ".gz":
        return _parse_lines(_gzip_lines(path), path)
    lines = [] if suffix in _WORKBOOKS else read_lines(path, language)
    if any("|||" in line or "<p>" in line for line in lines):
        return _parse_lines(lines, path)
    names = list(_COLUMNS)
    table = read_table(path, _COLUMNS, required=names[:2], language=language, unheaded=names)
    table.refuse((not all(cells) for _, cells in table.rows(*names[:2])), "needs two phrases")
    weights = [1.0 if math.isnan(number) else number for number in table.numbers("probability")]
    paraphrases = zip(table["phrase"], table["paraphrase"], weights, strict=True)
    return zip(table.lines, paraphrases, strict=True)


def _gzip_lines(path: Path) -> Iterator[str]:
    """Line by line, because PPDB's features make it gigabytes of text."""
    try:
        with gzip.open(path, "rt", encoding="utf-8-sig", newline="\n") as file:
            yield from (nfc(line.strip()) for line in file)
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise InputError(f"is not UTF-8 text compressed with gzip: {error}", path) from error


def _parse_lines(lines: Iterable[str], path: Path) -> Iterator[tuple[int, Paraphrase]]:
    for number, line in enumerate(lines, 1):
        try:
            paraphrase = _parse_line(line) if line and not line.startswith("# ") else None
        except ValueError, IndexError, OverflowError:
            cause = "expected 'phrase ||| paraphrase ||| probability', or a line of PPDB or TERp"
            raise InputError(cause, path, number) from None
        if paraphrase:
            yield number, paraphrase


def _parse_line(line: str) -> Paraphrase | None:
    if found := _TERP.fullmatch(line):
        # TERp accepts weights above 1.
        return found[2], found[3], min(1.0, float(found[1]))
    fields = [field.strip() for field in line.split("|||")]
    if len(fields) < 4 or not _PPDB_LABEL.fullmatch(fields[0]):
        return fields[0], fields[1], float(fields[2].split()[0]) if any(fields[2:3]) else 1.0
    if _PPDB_GAP.search(fields[1]) or fields[-1] == "Exclusion":
        return None
    # PPDB gives the negative logarithm.
    cost = _PPDB_COST.search(fields[3])
    return fields[1], fields[2], min(1.0, math.exp(-float(cost[1]))) if cost else 1.0
