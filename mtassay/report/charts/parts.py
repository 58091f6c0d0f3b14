"""Builders of the Vega-Lite fragments that charts share: layers, axes and number formats."""

from typing import Any

type Spec = dict[str, Any]

# The name of the Vega parameter that holds a score's number format.
SCORE_FORMAT = "digits"


def layer(mark: str, encoding: Spec, **properties: object) -> Spec:
    return {
        "mark": {"type": mark, "tooltip": {"content": "data"}, **properties},
        "encoding": encoding,
    }


def name_axis(field: str, **axis: object) -> Spec:
    return {"field": field, "type": "nominal", "sort": None, "axis": {"title": None, **axis}}


def sorted_by(field: str) -> Spec:
    return {"sort": {"field": field, "op": "min"}} if field else {}


def format_expression(field: str, number_format: str) -> str:
    return f"format(datum.{field}, {repr(number_format) if number_format else SCORE_FORMAT})"
