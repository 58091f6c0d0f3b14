"""`mtassay gate`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mtassay.core.errors import InputError
from pipelines.options import format_option, out_option, project_argument
from pipelines.printing import print_rows, printable

if TYPE_CHECKING:
    from mtassay.project.project import Project

type Rows = Sequence[Mapping[str, Any]]

_COMPARISON = ("corpus", "system", "baseline")
_SHOWN_CHARACTERS = 400


@click.command("gate")
@project_argument
@out_option
@format_option
def command(project: Path, out: Path | None, form: str) -> None:
    """Fail if an engine's newest version is significantly worse, or has lost segments.

    It judges the results of `mtassay run`. Exit status: 1 for such a version; 2 if the results are
    missing, stale or out of date.
    """
    from mtassay.gate.webhook import tell
    from mtassay.project.project import open_project
    from warehouse.files import reading
    from warehouse.manifest import is_current

    with open_project(project, out).out.locked():
        opened = open_project(project, out)
        with reading(opened.out) as connection:
            if not is_current(opened):
                behind = "The results are out of date: run `mtassay run`, and then the gate."
                raise InputError("\n".join([*map(str, opened.faults.values()), behind]))
            columns = connection.sql("FROM gate_verdicts").columns
            verdicts = _rows(connection, "FROM gate_verdicts ORDER BY corpus, engine, against DESC")
            worst = _rows(connection, "FROM gate_segments ORDER BY rank")
            stale = _rows(connection, "FROM corpora WHERE stale AND members IS NULL")
        failures = [verdict for verdict in verdicts if not verdict["passed"]]
        tell(failures, opened.settings.gate, opened.out.history)
        doubts = _doubts(opened, verdicts, stale)

    if form != "table":
        print_rows(columns, [list(verdict.values()) for verdict in verdicts], form)
    for line in _account(verdicts, worst):
        click.echo(printable(line), err=form != "table")
    if failures:
        raise click.ClickException("\n".join(["The gate failed.", *doubts]))
    if doubts:
        raise InputError("\n".join(["The gate cannot pass on these results.", *doubts]))
    compared = any(verdict["p_value"] is not None for verdict in verdicts)
    click.echo("The gate passed." if compared else "Nothing to compare.", err=form != "table")


def _rows(connection: Any, query: str) -> Rows:
    result = connection.sql(query)
    return [dict(zip(result.columns, row, strict=True)) for row in result.fetchall()]


def _doubts(project: Project, verdicts: Rows, stale: Rows) -> list[str]:
    """What may be hiding a failure."""
    from mtassay.metrics.registry import metric_class
    from mtassay.project.translation.tasks import tracks

    doubts = [f"{corpus['corpus']} is stale: {corpus['fault']}" for corpus in stale]
    doubts += [
        f"{track.engine} ({track.pair}) has not finished translating."
        for track in tracks(project, read_only=True)
        if not track.is_settled()
    ]
    doubts += [
        f"{verdict['corpus']} lacks {verdict['metric']} scores; `mtassay run` says why."
        for verdict in verdicts
        if verdict["baseline"]
        and verdict["p_value"] is None
        and metric_class(verdict["metric"]).cost != "cheap"
    ]
    pinned = {
        v["engine"].casefold() for v in verdicts if v["against"] == "pinned" and v["baseline"]
    }
    doubts += [
        f"[gate] baselines pins {engine} to {version}, which no corpus has."
        for engine, version in project.settings.gate.baselines.items()
        if engine.casefold() not in pinned
    ]
    return list(dict.fromkeys(doubts))


def _account(verdicts: Rows, worst: Rows) -> list[str]:
    """A line for each verdict, and under each failure the segments that got worst."""
    from mtassay.gate.webhook import describe

    lines = []
    comparisons = {tuple(verdict[key] for key in _COMPARISON): verdict for verdict in verdicts}
    for comparison, verdict in sorted(comparisons.items(), key=lambda item: not item[1]["passed"]):
        lines.append(f"{verdict['verdict'].upper():9}{describe(verdict)}")
        for row in [] if verdict["passed"] else worst:
            if tuple(row[key] for key in _COMPARISON) == comparison:
                lines += _segment_lines(row)
    return lines


def _segment_lines(row: Mapping[str, Any]) -> list[str]:
    lost = row["score"] is None
    change = "lost" if lost else f"{row['baseline_score']:.3g} to {row['score']:.3g}"
    texts = {"source": row["source"], "before": row["baseline_text"], "now": row["text"] or ""}
    return [
        f"  segment {row['segment']}: {change}",
        *(f"    {label:8}{text[:_SHOWN_CHARACTERS]}" for label, text in texts.items()),
    ]
