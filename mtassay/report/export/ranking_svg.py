"""A ranking as a plain SVG. Every run draws these, and Vega would take a second to start."""

from mtassay.report import wording
from mtassay.report.charts import theme
from mtassay.report.figures import Figure
from mtassay.report.results import Results, Row
from mtassay.report.templating import template


def sketch(figure: Figure, results: Results, sheet: Row) -> str | None:
    """For a figure with an interval for each engine; None if it has no rows."""
    value, ends = figure.chart["value"], figure.chart["ends"]
    rows = [row for row in figure.rows(results, sheet) if row[value] is not None]
    if not rows:
        return None
    shown = rows[: figure.top]
    # One segment has no interval.
    points = [[row[value] if row[c] is None else row[c] for c in (value, *ends)] for row in shown]
    least, most = min(map(min, points)), max(map(max, points))
    form = figure.chart.get("form") or f".{wording.decimals(sheet['metric'])}f"
    measure = figure.chart.get("title") or wording.measure(sheet)
    return template("sketch.svg").render(
        title=figure.title,
        subtitle=measure + f" · the first {len(shown)} of {len(rows)}" * (len(shown) < len(rows)),
        rows=[
            (
                row["system"],
                format(row[value], form),
                [(x - least) / (most - least or 1) for x in xs],
            )
            for row, xs in zip(shown, points, strict=True)
        ],
        theme=theme,
    )
