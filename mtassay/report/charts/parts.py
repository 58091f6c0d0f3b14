"""The pieces of Vega-Lite that the kinds of chart share."""

from typing import Any

type Spec = dict[str, Any]

ROW = {"step": 28}
# The parameter that holds a score's format.
SCORE_FORMAT = "digits"


def layer(mark: str, encoding: Spec, **properties: object) -> Spec:
    return {
        "mark": {"type": mark, "tooltip": {"content": "data"}, **properties},
        "encoding": encoding,
    }


def numbers(field: str, title: str = "", **scale: object) -> Spec:
    axis = {"title": title or {"expr": "measure"}}
    return {"field": field, "type": "quantitative", "axis": axis, "scale": {"zero": False, **scale}}


def names(field: str, **axis: object) -> Spec:
    return {"field": field, "type": "nominal", "sort": None, "axis": {"title": None, **axis}}


def sorted_by(field: str) -> Spec:
    return {"sort": {"field": field, "op": "min"}} if field else {}


def formatted(field: str, form: str) -> str:
    return f"format(datum.{field}, {repr(form) if form else SCORE_FORMAT})"
