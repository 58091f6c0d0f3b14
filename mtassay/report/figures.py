"""Loads the report's figures from `sections/*.toml`, and gives each one's rows and chart spec."""

from functools import cache
from importlib.resources import files
from typing import Any

import msgspec

from mtassay.report.charts import specs
from mtassay.report.charts.parts import Spec
from mtassay.report.results import METRIC_KEY, Results, Row

_SECTIONS = ("answer", "engines", "residuals", "segments", "why", "people", "notes")


class Figure(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Rows of one table, for the chosen corpus, reference and metric: a chart, a table or both."""

    name: str
    title: str
    table: str
    # The heading of each column that is shown.
    columns: dict[str, str]
    note: str
    # What the user must add to get rows. Without it, an empty figure is not mentioned.
    remedy: str = ""
    # `kind` names a function of `charts.specs`, and the rest are its arguments.
    chart: dict[str, Any] = {}
    # Columns that the reader filters with a menu, each with its default value.
    menus: dict[str, str] = {}
    # Rows must have all the values in `where`, and none of those in `unless`.
    where: dict[str, Any] = {}
    unless: dict[str, Any] = {}
    # Which of the reader's choices (reference, metric) it ignores, to show all their rows.
    across: tuple[str, ...] = ()
    # The chart shows this many engines at most; the table, all.
    top: int = 30
    # The chart is drawn only if this column has several values.
    must_vary: str = ""
    # Whether it is narrow enough to share a row with another.
    half_width: bool = False

    @property
    def spec(self) -> Spec | None:
        return specs.spec(top=self.top, **self.chart) if self.chart else None

    def rows(self, results: Results, scope: Row) -> list[Row]:
        """The rows shown for a metric row (`scope`), with each menu at its default."""
        filtered_by = set(results.frames[self.table].column_names) - {*self.across, *self.menus}
        if "metric" not in filtered_by and scope.get("reference") == "none":
            # A table of no single metric, such as the error classes, needs a real reference.
            scope = scope | {"reference": scope["primary_reference"]}
        chosen = {name: scope.get(name, "") for name in METRIC_KEY if name in filtered_by}
        # Where metrics stand side by side, those that read no reference join the others.
        beside = (
            (chosen.pop("reference"), "none")
            if "metric" in self.across and "reference" in chosen
            else ()
        )
        rows = results.rows(self.table, **chosen, **self.where)
        rows = [row for row in rows if not beside or row["reference"] in beside]
        rows = [row for row in rows if not row.items() & self.unless.items()]
        for column, default in self.menus.items():
            values = [row[column] for row in rows]
            wanted = next((v for v in (scope.get(column, default), *values) if v in values), None)
            rows = [row for row in rows if row[column] == wanted]
        return rows


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    question: str
    figures: tuple[Figure, ...] = ()


@cache
def sections() -> dict[str, Section]:
    folder = files(__package__) / "sections"
    return {
        name: msgspec.toml.decode((folder / f"{name}.toml").read_bytes(), type=Section)
        for name in _SECTIONS
    }


def figures() -> dict[str, Figure]:
    return {figure.name: figure for section in sections().values() for figure in section.figures}
