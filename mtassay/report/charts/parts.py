"""Builders of the Vega-Lite fragments that charts share: layers, axes and number formats."""

from typing import Any

type Spec = dict[str, Any]

ROW_HEIGHT = {"step": 28}
# The parameter that holds a score's format.
SCORE_FORMAT = "digits"


def layer(mark: str, encoding: Spec, **properties: object) -> Spec:
    return {
        "mark": {"type": mark, "tooltip": {"content": "data"}, **properties},
        "encoding": encoding,
    }


def number_axis(field: str, title: str = "", **scale: object) -> Spec:
    axis = {"title": title or {"expr": "measure"}}
    return {"field": field, "type": "quantitative", "axis": axis, "scale": {"zero": False, **scale}}


def name_axis(field: str, **axis: object) -> Spec:
    return {"field": field, "type": "nominal", "sort": None, "axis": {"title": None, **axis}}


def sorted_by(field: str) -> Spec:
    return {"sort": {"field": field, "op": "min"}} if field else {}


def format_expression(field: str, number_format: str) -> str:
    return f"format(datum.{field}, {repr(number_format) if number_format else SCORE_FORMAT})"
