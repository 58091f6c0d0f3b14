"""The kinds of chart, as Vega-Lite. The page and the exports draw the same specifications.

Whoever draws one gives it `data` and three parameters: `measure` (the metric and its direction),
`higher` (whether higher is better) and `digits` (the format of a score).
"""

from typing import Any

from mtassay.report.charts.heatmaps import heatmap, matrix, pairs
from mtassay.report.charts.parts import ROW, Spec, formatted, layer, names, numbers, sorted_by
from mtassay.report.charts.theme import ACCENT, CONFIG, INK, MUTED, SERIES, SHAPES, WARM

_DATES = {"date": "%e %b", "week": "%e %b", "month": "%b %Y", "hours": "%H:%M", "minutes": "%H:%M"}
_FEW_POINTS = 300


def spec(kind: str, top: int = 0, **options: Any) -> Spec:
    kinds = (intervals, strips, heatmap, pairs, matrix, lines, scatter, residuals)
    chart = next(each for each in kinds if each.__name__ == kind)(**options)
    leading: list[Spec] = [{"filter": f"!(datum.place > {top})"}] if top else []
    if top and kind == "heatmap":
        # An engine's place may differ between columns, so engines count in the order of the rows.
        first = {"op": "min", "field": "number", "as": "first"}
        leading = [
            {"window": [{"op": "row_number", "as": "number"}]},
            {"joinaggregate": [first], "groupby": ["system"]},
            {"window": [{"op": "dense_rank", "as": "turn"}], "sort": [{"field": "first"}]},
            {"filter": f"datum.turn <= {top}"},
        ]
    return chart | {"transform": [*leading, *chart.get("transform", ())], "config": CONFIG}


def intervals(
    value: str,
    label: str = "datum.system",
    ends: tuple[str, str] | None = None,
    title: str = "",
    form: str = "",
    suffix: str = "''",
    filled: str = "true",
    zero: bool = False,
) -> Spec:
    """A dot and its interval for each row. `label`, `suffix` and `filled` are expressions."""
    x = numbers(value, title, zero=zero, padding=24)
    if form.endswith("%"):
        x["axis"]["format"] = "~%"
    colour = {"condition": {"test": filled, "value": ACCENT}, "value": MUTED}
    hollow = {"condition": {"test": filled, "value": ACCENT}, "value": "white"}
    dots = {"x": x, "stroke": colour, "fill": hollow}
    layers = [
        layer("point", dots, size=80, opacity=1, strokeWidth=1.5),
        layer("text", {"text": {"field": "shown"}}, x="width", dx=8, align="left", limit=150),
    ]
    if ends:
        whiskers = {"x": x | {"field": "low"}, "x2": {"field": "high"}, "color": colour}
        layers.insert(0, layer("rule", whiskers, strokeWidth=2))
    # One segment has no interval.
    bounds = [
        {"calculate": f"isValid(datum.{end}) ? datum.{end} : datum.{value}", "as": name}
        for end, name in zip(ends or (), ("low", "high"), strict=False)
    ]
    rows = {"encoding": {"y": names("label", grid=True)}, "layer": layers}
    origin = layer("rule", {"x": {"datum": 0}}, color=MUTED) | {"transform": [{"sample": 1}]}
    return {
        "height": ROW,
        "transform": [
            {"filter": f"isValid(datum.{value})"},
            *bounds,
            {"calculate": label, "as": "label"},
            {"calculate": f"{formatted(value, form)} + {suffix}", "as": "shown"},
        ],
        "layer": [origin, rows] if zero else [rows],
    }


def strips(value: str) -> Spec:
    """A tick for each row, on its engine's line."""
    encoding = {"x": numbers(value, padding=8), "y": names("system")}
    return {"height": ROW, **layer("tick", encoding, color=ACCENT, opacity=0.5, thickness=2)}


def lines(
    value: str, x: str, x_title: str, title: str = "", order: str = "", series: str = "system"
) -> Spec:
    """A line for each series: over bands in this `order`, or else over time."""
    axis = {"title": x_title, "labelAngle": 0, "labelOverlap": True, "labelSeparation": 6}
    along: Spec = {"field": x, "type": "ordinal", "axis": axis, **sorted_by(order)}
    if not order:
        along = {"field": "when", "type": "temporal", "scale": {"type": "utc", "padding": 16}}
        along["axis"] = axis | {"tickCount": 5, "format": _DATES, "grid": False}
    zone = f"(length(datum.{x}) > length('YYYY-MM-DD') ? 'Z' : '')"
    told_apart = {"field": series, "type": "nominal", "sort": None}
    colour = told_apart | {"scale": {"range": SERIES}}
    points = {"color": colour, "shape": told_apart | {"scale": {"range": SHAPES}}}
    return {
        "height": 280,
        # A moment without a zone would be read as local time.
        "transform": [] if order else [{"calculate": f"toDate(datum.{x} + {zone})", "as": "when"}],
        "encoding": {"x": along, "y": numbers(value, title)},
        "layer": [
            layer("line", {"color": colour | {"legend": None}}, strokeWidth=1.5),
            layer("point", points, filled=True, size=70, opacity=1),
        ],
        # Colour and shape share one legend only if they belong to one layer.
        "resolve": {"scale": {"color": "independent", "shape": "independent"}},
    }


def scatter(value: str, x: str, title: str, x_title: str) -> Spec:
    """A dot for each row, on a scale of roots, so that a few large values do not crush the rest."""
    encoding = {"x": numbers(x, x_title, type="sqrt"), "y": numbers(value, title, type="sqrt")}
    return {"height": 300, **layer("circle", encoding, color=ACCENT, opacity=0.4, size=28)}


def residuals() -> Spec:
    """A point for each segment, and a line for each row that has a `line`."""
    kinds = {"field": "kind", "type": "nominal"}
    domain = ["better", "worse", "within ± 2 SD"]
    y = numbers("residual") | {"axis": {"title": {"expr": "'Difference in ' + measure"}}}

    def few(sparse: float, dense: float) -> Spec:
        return {"expr": f"datum.count < {_FEW_POINTS} ? {sparse} : {dense}"}

    points = {
        "x": numbers("segment", "Segment", nice=False, padding=8)
        | {"axis": {"title": "Segment", "grid": False, "tickMinStep": 1, "format": ",d"}},
        "y": y,
        "color": kinds | {"scale": {"domain": domain, "range": [ACCENT, WARM, MUTED]}},
        "shape": kinds | {"scale": {"domain": domain, "range": [*SHAPES[2:4], SHAPES[0]]}},
        "size": {"condition": {"test": "datum.outlier", "value": 110}, "value": few(60, 18)},
        "opacity": {"condition": {"test": "datum.outlier", "value": 0.9}, "value": few(0.7, 0.4)},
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
