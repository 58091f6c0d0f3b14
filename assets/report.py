"""The asset that writes the HTML report from the warehouse, and shows key plots in Dagster."""

import base64
from collections.abc import Iterator
from itertools import islice, product

import dagster as dg

from assets.building.declaration import warehouse_asset
from assets.building.inputs import Warehouse
from mtassay.core.files import atomic_write
from mtassay.report.export.images import render_figure
from mtassay.report.figures import figures
from mtassay.report.html.page import page
from mtassay.report.results import Results
from warehouse.files import reading
from warehouse.report_frames import read_results
from warehouse.report_texts import read_texts

_KEY_PLOTS = ("leaderboard", "human-ranking", "quality")
# Every run stores these plots in Dagster's event log.
_MAX_PLOTS = 12
# DuckDB would otherwise keep every block that it has read.
_MEMORY_LIMIT = "512MB"


@warehouse_asset("html")
def report(warehouse: Warehouse) -> dict[str, dg.MetadataValue]:
    """out/report/index.html: the answer, the figures and the segments, in one file."""
    out = warehouse.out
    with reading(out) as connection:
        connection.execute(f"SET memory_limit = '{_MEMORY_LIMIT}'")
        connection.execute("SET temp_directory = ?", [str(out.cache / ".spill")])
        results = read_results(connection, warehouse.project_name)
        texts = read_texts(connection)
    with atomic_write(out.report) as scratch:
        scratch.write_text(page(results, texts), encoding="utf-8")
    metadata = {
        "path": dg.MetadataValue.path(out.report),
        "megabytes": dg.MetadataValue.float(out.report.stat().st_size / 1e6),
        "answer": dg.MetadataValue.json(
            {r["corpus"]: r["headline"] for r in results.rows("answers")}
        ),
    }
    return metadata | dict(islice(_plots(results), _MAX_PLOTS))


def _plots(results: Results) -> Iterator[tuple[str, dg.MetadataValue]]:
    for name, scope in product(_KEY_PLOTS, results.rows("metrics", verdict=True)):
        if figures()[name].rows(results, scope):
            image = base64.b64encode(render_figure(name, results, scope, "svg")).decode()
            markdown = f"![{name}](data:image/svg+xml;base64,{image})"
            yield f"{name}: {scope['corpus']}", dg.MetadataValue.md(markdown)
