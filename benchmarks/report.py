"""Times the HTML report against compare-mt and at a million translations, and the XLSX export.

For this benchmark, MB is the size of the page.
"""

import resource
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from shutil import copyfile

import duckdb

from benchmarks.harness import DATA, MTASSAY, WMT16, Result, cpu_seconds, run_process, workspace
from mtassay.core.output_folder import OutputFolder
from mtassay.report.export.workbook import Sheet, write_workbook
from mtassay.report.html.page import page
from warehouse.export_frames import BATCH_ROWS, translations_with_scores
from warehouse.report_frames import read_results
from warehouse.report_texts import read_texts

SEGMENTS = 2999
# Of 8 engines, this many copies of the corpus make a million translations.
COPIES = 42
WORKBOOK_ROWS = 100_000
BY_SEGMENT = ("segments", "translations", "segment_scores", "edits", "findings")


def measure() -> Iterator[Result]:
    with workspace() as folder:
        run_process([*MTASSAY, "run", DATA / "wmt16", "--out", folder])
        copy = copyfile(OutputFolder(folder).warehouse, folder / "copy.duckdb")
        with duckdb.connect(copy) as connection:
            seconds, megabytes = build(connection)
            yield Result(
                "report", "wmt16", seconds, "compare-mt", compare_mt(folder), 10, megabytes
            )
            multiply(connection)
            yield from workbooks(connection, folder)
            seconds, megabytes = build(connection, repeats=1)
            yield Result("report", "1M translations", seconds, megabytes=megabytes)


def build(connection: duckdb.DuckDBPyConnection, repeats: int = 3) -> tuple[float, float]:
    """Processor seconds from the warehouse to the page, and the page's megabytes."""
    pages = []

    def work() -> None:
        pages.append(page(read_results(connection, "wmt16"), read_texts(connection)))

    return cpu_seconds(work, repeats), len(pages[-1].encode()) / 1e6


def workbooks(connection: duckdb.DuckDBPyConnection, folder: Path) -> Iterator[Result]:
    """The sheet of translations and their scores, against pandas's faster writer."""
    query = f"FROM {translations_with_scores(connection)} LIMIT {WORKBOOK_ROWS}"
    table, path = connection.sql(query).to_arrow_table(), folder / "results.xlsx"
    frame = table.to_pandas()

    def write(rows: int) -> None:
        write_workbook(path, [Sheet("translations", table[:rows].to_reader(BATCH_ROWS), {})])

    seconds, tenth = (cpu_seconds(partial(write, n)) for n in (len(table), len(table) // 10))
    growth = seconds / tenth / 10
    peer = cpu_seconds(lambda: frame.to_excel(path, index=False, engine="xlsxwriter"), repeats=1)
    size = f"{len(table):,} translations"
    yield Result("workbook", size, seconds, "pandas, XlsxWriter", peer, 2, growth=growth)


def compare_mt(folder: Path) -> float:
    """Processor seconds of its default report."""
    texts = [WMT16 / "references/ref.txt", *sorted(WMT16.glob("engines/*"))]
    command: list[str | Path] = [sys.executable, "-m", "compare_mt.compare_mt_main", *texts]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run_process([*command, "--output_directory", folder / "peer"])
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if not (folder / "peer/index.html").exists():
        raise RuntimeError("compare-mt wrote no report; is it installed?")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def multiply(connection: duckdb.DuckDBPyConnection) -> None:
    """Repeat the corpus's rows. The copies lie too far apart to help the page's compression."""
    for table in BY_SEGMENT:
        connection.execute(f"""
            INSERT INTO {table}
            SELECT {table}.* REPLACE (segment + copy * {SEGMENTS} AS segment)
            FROM {table}, range(1, {COPIES}) AS copies(copy)
        """)
    lists = ("residuals", "bands", "capped")
    repeated = ", ".join(f"{name} = repeat({name}, {COPIES})" for name in lists)
    # Every engine has every segment, so segment_numbers is NULL, and counts on by itself.
    connection.execute(f"UPDATE residual_series SET {repeated}")
