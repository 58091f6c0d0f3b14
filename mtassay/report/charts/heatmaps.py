"""Vega-Lite heatmaps: engines by metric or category, correlations, and pairwise tests."""

from mtassay.report.charts.parts import (
    SCORE_FORMAT,
    Spec,
    format_expression,
    layer,
    name_axis,
    sorted_by,
)
from mtassay.report.charts.theme import ACCENT, MUTED, ROW_HEIGHT, WARM

# How dark a heatmap's cell is, from 0 to 1, given its column's `least` and `most`.
_SHADES = {
    "rank": "isValid(datum.rank) ? 1 - (datum.rank - 1) / datum.count : 0",
    "best": "abs(datum.value - (higher ? datum.least : datum.most)) / (datum.most - datum.least)",
    "most": "(datum.value - datum.least) / (datum.most - datum.least)",
    "strength": "pow(datum.value, 2)",
}


def heatmap(
    value: str,
    column: str,
    shade: str,
    row: str = "datum.system",
    number_format: str = "",
    order: str = "",
    warm: bool = False,
) -> Spec:
    """A shaded number in each cell. `row` and `column` are Vega expressions."""
    extent = [{"op": "min", "field": "value", "as": "least"}, {"op": "count", "as": "count"}]
    extent.append({"op": "max", "field": "value", "as": "most"})
    opacity = {"field": "shade", "type": "quantitative", "legend": None}
    columns = name_axis("column", orient="top", labelAngle=0, labelLimit=76)
    return {
        "width": {"step": 78},
        "height": ROW_HEIGHT,
        "transform": [
            {"calculate": f"datum.{value}", "as": "value"},
            {"filter": "isValid(datum.value)"},
            {"calculate": row, "as": "row"},
            {"calculate": column, "as": "column"},
            {"joinaggregate": extent, "groupby": ["column"]},
            {"calculate": f"({_SHADES[shade]}) || 0", "as": "shade"},
            {"calculate": format_expression(value, number_format), "as": "shown"},
        ],
        "encoding": {"x": columns | sorted_by(order), "y": name_axis("row")},
        "layer": [
            layer(
                "rect",
                {"opacity": opacity | {"scale": {"domain": [0, 1], "range": [0.04, 0.5]}}},
                color=WARM if warm else ACCENT,
            ),
            layer("text", {"text": {"field": "shown"}}),
        ],
    }


def correlations(value: str, a: str, b: str) -> Spec:
    """A heatmap of a correlation that is stored once for each pair of metrics."""
    is_a = f"datum.side == '{a}'"
    other = f"{is_a} ? datum.{b}_label : datum.{a}_label"
    chart = heatmap(value, other, "strength", "datum[datum.side + '_label']", ".2f", "order")
    chart["encoding"]["y"] |= sorted_by("row_order")
    chart["transform"][:0] = [
        {"fold": [a, b], "as": ["side", "name"]},
        {"calculate": "datum[datum.side + '_order']", "as": "row_order"},
        {"calculate": f"{is_a} ? datum.{b}_order : datum.{a}_order", "as": "order"},
    ]
    return chart


def significance() -> Spec:
    """Each engine against each other, from rows of `comparisons`."""
    outcomes = ["▲ row is better", "▼ row is worse", "= not significant"]
    is_a = "datum.side == 'system_a'"
    outcome = f"{outcomes}[!isValid(datum.winner) ? 2 : datum.winner == datum.row ? 0 : 1]"
    delta = f"format({is_a} ? datum.delta : 0 - datum.delta, '+' + {SCORE_FORMAT})"
    colours = {"domain": outcomes, "range": [ACCENT, WARM, MUTED]}
    columns = name_axis("column", orient="top", labelAngle=-35, labelAlign="left")
    return {
        "width": {"step": 68},
        "height": ROW_HEIGHT,
        "transform": [
            {"fold": ["system_a", "system_b"], "as": ["side", "row"]},
            {"calculate": f"{is_a} ? datum.system_b : datum.system_a", "as": "column"},
            {"calculate": f"{is_a} ? datum.position_a : datum.position_b", "as": "row_position"},
            {"calculate": f"{is_a} ? datum.position_b : datum.position_a", "as": "column_position"},
            {"calculate": outcome, "as": "outcome"},
            {"calculate": f"slice(datum.outcome, 0, 2) + {delta}", "as": "shown"},
        ],
        "encoding": {
            "x": columns | sorted_by("column_position"),
            "y": name_axis("row") | sorted_by("row_position"),
        },
        "layer": [
            layer("rect", {"color": {"field": "outcome", "scale": colours}}, opacity=0.25),
            layer("text", {"text": {"field": "shown"}}),
        ],
    }
