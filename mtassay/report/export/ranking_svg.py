"""Draws the small SVG rankings that Dagster's web UI shows for the report asset.

It fills in a template, because starting Vega would add 0.7 s to every run.
"""

from mtassay.report import wording
from mtassay.report.charts import theme
from mtassay.report.figures import Figure
from mtassay.report.results import Results, Row
from mtassay.report.templating import template


def sketch(figure: Figure, results: Results, metric_row: Row) -> str | None:
    """Draw a figure of the kind `intervals`; None if it has no rows."""
    value, interval = figure.chart["value"], figure.chart["interval"]
    rows = [row for row in figure.rows(results, metric_row) if row[value] is not None]
    if not rows:
        return None
    shown = rows[: figure.top]
    # One segment has no interval.
    points = [
        [row[value] if row[c] is None else row[c] for c in (value, *interval)] for row in shown
    ]
    least, most = min(map(min, points)), max(map(max, points))
    number_format = (
        figure.chart.get("number_format") or f".{wording.decimals(metric_row['metric'])}f"
    )
    axis_title = figure.chart.get("title") or wording.axis_title(metric_row)
    return template("ranking.svg").render(
        title=figure.title,
        subtitle=axis_title
        + f" · the first {len(shown)} of {len(rows)}" * (len(shown) < len(rows)),
        rows=[
            (
                row["system"],
                format(row[value], number_format),
                [(x - least) / (most - least or 1) for x in xs],
            )
            for row, xs in zip(shown, points, strict=True)
        ],
        theme=theme,
    )
