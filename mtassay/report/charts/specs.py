"""Builds Vega-Lite charts by kind: intervals, strips, lines, scatter, residuals and `heatmaps`.

The page or export that draws one supplies its `data`, and `params` from `chart_parameters`.
"""

from typing import Any

from mtassay.report import wording
from mtassay.report.charts.heatmaps import correlations, heatmap, significance
from mtassay.report.charts.parts import Spec, format_expression, layer, name_axis, sorted_by
from mtassay.report.charts.theme import ACCENT, CONFIG, INK, MUTED, ROW_HEIGHT, SERIES, SHAPES, WARM
from mtassay.report.results import Row

# Each line of a plot of residuals, and its distance from the mean in standard deviations.
BAND_LINES = {"mean": 0, "+2 SD": 2, "−2 SD": -2}
_DATES = {"date": "%e %b", "week": "%e %b", "month": "%b %Y", "hours": "%H:%M", "minutes": "%H:%M"}
_FEW_POINTS = 300


def chart_parameters(metric_row: Row) -> list[Row]:
    """A metric row's axis title, direction and number format, as Vega parameters."""
    return [
        {"name": "measure", "value": wording.axis_title(metric_row)},
        {"name": "higher", "value": metric_row["higher_is_better"]},
        {"name": "digits", "value": f".{metric_row['decimals']}f"},
    ]


def spec(kind: str, top: int = 0, **options: Any) -> Spec:
    kinds = (intervals, strips, heatmap, correlations, significance, lines, scatter, residuals)
    chart = next(each for each in kinds if each.__name__ == kind)(**options)
    keep_top: list[Spec] = [{"filter": f"!(datum.position > {top})"}] if top else []
    if top and kind == "heatmap":
        # An engine's position may differ between columns, so number engines in row order.
        first = {"op": "min", "field": "number", "as": "first"}
        keep_top = [
            {"window": [{"op": "row_number", "as": "number"}]},
            {"joinaggregate": [first], "groupby": ["system"]},
            {"window": [{"op": "dense_rank", "as": "engine_number"}], "sort": [{"field": "first"}]},
            {"filter": f"datum.engine_number <= {top}"},
        ]
    return chart | {"transform": [*keep_top, *chart.get("transform", ())], "config": CONFIG}


def intervals(
    value: str,
    label: str = "datum.system",
    interval: tuple[str, str] | None = None,
    title: str = "",
    number_format: str = "",
    suffix: str = "''",
    filled: str = "true",
    zero: bool = False,
) -> Spec:
    """A dot and its interval for each row. `label`, `suffix` and `filled` are expressions."""
    x = _number_axis(value, title, zero=zero, padding=24)
    if number_format.endswith("%"):
        x["axis"]["format"] = "~%"
    colour = {"condition": {"test": filled, "value": ACCENT}, "value": MUTED}
    hollow = {"condition": {"test": filled, "value": ACCENT}, "value": "white"}
    dots = {"x": x, "stroke": colour, "fill": hollow}
    layers = [
        layer("point", dots, size=80, opacity=1, strokeWidth=1.5),
        layer("text", {"text": {"field": "shown"}}, x="width", dx=8, align="left", limit=150),
    ]
    if interval:
        whiskers = {"x": x | {"field": "low"}, "x2": {"field": "high"}, "color": colour}
        layers.insert(0, layer("rule", whiskers, strokeWidth=2))
    # A score of a single segment has no interval, so both ends fall back on the value.
    bounds = [
        {"calculate": f"isValid(datum.{end}) ? datum.{end} : datum.{value}", "as": name}
        for end, name in zip(interval or (), ("low", "high"), strict=False)
    ]
    rows = {"encoding": {"y": name_axis("label", grid=True)}, "layer": layers}
    origin = layer("rule", {"x": {"datum": 0}}, color=MUTED) | {"transform": [{"sample": 1}]}
    return {
        "height": ROW_HEIGHT,
        "transform": [
            {"filter": f"isValid(datum.{value})"},
            *bounds,
            {"calculate": label, "as": "label"},
            {"calculate": f"{format_expression(value, number_format)} + {suffix}", "as": "shown"},
        ],
        "layer": [origin, rows] if zero else [rows],
    }


def strips(value: str) -> Spec:
    """A tick for each row, on its engine's line."""
    encoding = {"x": _number_axis(value, padding=8), "y": name_axis("system")}
    return {"height": ROW_HEIGHT, **layer("tick", encoding, color=ACCENT, opacity=0.5, thickness=2)}


def lines(
    value: str, x: str, x_title: str, title: str = "", order: str = "", series: str = "system"
) -> Spec:
    """A line for each series: over bands in this `order`, or else over time."""
    axis = {"title": x_title, "labelAngle": 0, "labelOverlap": True, "labelSeparation": 6}
    x_axis: Spec = {"field": x, "type": "ordinal", "axis": axis, **sorted_by(order)}
    if not order:
        x_axis = {"field": "when", "type": "temporal", "scale": {"type": "utc", "padding": 16}}
        x_axis["axis"] = axis | {"tickCount": 5, "format": _DATES, "grid": False}
    zone = f"(length(datum.{x}) > length('YYYY-MM-DD') ? 'Z' : '')"
    by_series = {"field": series, "type": "nominal", "sort": None}
    colour = by_series | {"scale": {"range": SERIES}}
    points = {"color": colour, "shape": by_series | {"scale": {"range": SHAPES}}}
    return {
        "height": 280,
        # A moment without a zone would be read as local time.
        "transform": [] if order else [{"calculate": f"toDate(datum.{x} + {zone})", "as": "when"}],
        "encoding": {"x": x_axis, "y": _number_axis(value, title)},
        "layer": [
            layer("line", {"color": colour | {"legend": None}}, strokeWidth=1.5),
            layer("point", points, filled=True, size=70, opacity=1),
        ],
        # Colour and shape share one legend only if they belong to one layer.
        "resolve": {"scale": {"color": "independent", "shape": "independent"}},
    }


def scatter(value: str, x: str, title: str, x_title: str) -> Spec:
    """A dot for each row, on square-root axes, so that large values do not crowd the rest."""
    encoding = {
        "x": _number_axis(x, x_title, type="sqrt"),
        "y": _number_axis(value, title, type="sqrt"),
    }
    return {"height": 300, **layer("circle", encoding, color=ACCENT, opacity=0.4, size=28)}


def residuals() -> Spec:
    """A point for each segment's residual; a row with a `line` (see BAND_LINES) draws a rule."""
    kinds = {"field": "kind", "type": "nominal"}
    domain = ["better", "worse", "within ± 2 SD"]
    y = _number_axis("residual") | {"axis": {"title": {"expr": "'Difference in ' + measure"}}}

    def by_density(sparse: float, dense: float) -> Spec:
        return {"expr": f"datum.count < {_FEW_POINTS} ? {sparse} : {dense}"}

    points = {
        "x": _number_axis("segment", nice=False, padding=8)
        | {"axis": {"title": "Segment", "grid": False, "tickMinStep": 1, "format": ",d"}},
        "y": y,
        "color": kinds | {"scale": {"domain": domain, "range": [ACCENT, WARM, MUTED]}},
        "shape": kinds | {"scale": {"domain": domain, "range": [*SHAPES[2:4], SHAPES[0]]}},
        "size": {"condition": {"test": "datum.outlier", "value": 110}, "value": by_density(60, 18)},
        "opacity": {
            "condition": {"test": "datum.outlier", "value": 0.9},
            "value": by_density(0.7, 0.4),
        },
    }
    dashes = {"condition": {"test": "datum.line == 'mean'", "value": [1, 0]}, "value": [5, 4]}
    return {
        "height": 360,
        "transform": [
            {"calculate": f"datum.outlier || '{domain[2]}'", "as": "kind"},
            {"joinaggregate": [{"op": "count", "as": "count"}]},
        ],
        "layer": [
            {
                "transform": [{"filter": "datum.line"}],
                "encoding": {"y": y},
                "layer": [
                    layer("rule", {"strokeDash": dashes}, color=INK),
                    layer("text", {"text": {"field": "line"}}, x="width", dx=6, align="left"),
                ],
            },
            layer("point", points, filled=True, cursor="pointer", aria=False)
            | {"name": "points", "transform": [{"filter": "!datum.line"}]},
        ],
    }


def _number_axis(field: str, title: str = "", **scale: object) -> Spec:
    axis = {"title": title or {"expr": "measure"}}
    return {"field": field, "type": "quantitative", "axis": axis, "scale": {"zero": False, **scale}}
