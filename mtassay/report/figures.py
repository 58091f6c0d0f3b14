"""The report's sections and figures, which the files in `sections/` declare."""

from functools import cache
from importlib.resources import files
from typing import Any

import msgspec

from mtassay.report.charts import specs
from mtassay.report.charts.parts import Spec
from mtassay.report.results import Results, Row

_SCOPE = ("corpus", "reference", "metric")
_SECTIONS = ("answer", "engines", "residuals", "segments", "why", "people", "notes")


class Figure(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Rows of one table, for the chosen corpus, reference and metric: a chart, a table or both."""

    name: str
    title: str
    table: str
    # The heading of each column that is shown.
    columns: dict[str, str]
    note: str
    # What to add to get it. Without this, a figure with no rows is left out.
    lacking: str = ""
    # `kind` names a function of `charts`, and the rest are its arguments.
    chart: dict[str, Any] = {}
    # Columns whose value the reader chooses, each with the value to begin with if it is there.
    picks: dict[str, str] = {}
    where: dict[str, Any] = {}
    unless: dict[str, Any] = {}
    # The parts of the scope that it does not follow.
    across: tuple[str, ...] = ()
    # The chart shows this many engines at most; the table, all.
    top: int = 30
    # The chart is drawn only if this column has several values.
    varying: str = ""
    # Whether it is narrow enough to share a row with another.
    half: bool = False

    @property
    def spec(self) -> Spec | None:
        return specs.spec(top=self.top, **self.chart) if self.chart else None

    def rows(self, results: Results, scope: Row) -> list[Row]:
        """What the page shows before the reader has picked anything."""
        followed = set(results.frames[self.table].column_names) - {*self.across, *self.picks}
        chosen = {name: scope.get(name, "") for name in _SCOPE if name in followed}
        rows = results.rows(self.table, **chosen, **self.where)
        rows = [row for row in rows if not row.items() & self.unless.items()]
        for column, first in self.picks.items():
            values = [row[column] for row in rows]
            wanted = next((v for v in (scope.get(column, first), *values) if v in values), None)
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
