"""`mtassay gate`: fails CI on a regressed engine or stale results; posts failures to a webhook."""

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

    It reads the results of `mtassay run`. Exit status: 1 for such a version; 2 if the results are
    missing, stale or out of date.
    """
    from mtassay.gate.webhook import notify
    from mtassay.project.project import open_project
    from warehouse.files import reading
    from warehouse.manifest import is_current

    with open_project(project, out).out.locked():
        opened = open_project(project, out)
        with reading(opened.out) as connection:
            if not is_current(opened):
                message = "The results are out of date: run `mtassay run`, and then the gate."
                raise InputError("\n".join([*map(str, opened.errors.values()), message]))
            columns = connection.sql("FROM gate_verdicts").columns
            statuses = _rows(connection, "FROM gate_verdicts ORDER BY corpus, engine, against DESC")
            worst = _rows(connection, "FROM gate_segments ORDER BY rank")
            stale = _rows(connection, "FROM corpora WHERE stale AND members IS NULL")
        failures = [status for status in statuses if not status["passed"]]
        notify(failures, opened.settings.gate, opened.out.history)
        blockers = _blockers(opened, statuses, stale)

    if form != "table":
        print_rows(columns, [list(status.values()) for status in statuses], form)
    for line in _status_lines(statuses, worst):
        click.echo(printable(line), err=form != "table")
    if failures:
        raise click.ClickException("\n".join(["The gate failed.", *blockers]))
    if blockers:
        raise InputError("\n".join(["The gate cannot pass on these results.", *blockers]))
    compared = any(status["p_value"] is not None for status in statuses)
    click.echo("The gate passed." if compared else "Nothing to compare.", err=form != "table")


def _rows(connection: Any, query: str) -> Rows:
    result = connection.sql(query)
    return [dict(zip(result.columns, row, strict=True)) for row in result.fetchall()]


def _blockers(project: Project, statuses: Rows, stale: Rows) -> list[str]:
    """Reasons why the results may be hiding a failure."""
    from mtassay.metrics.registry import metric_class, registered_name
    from mtassay.project.translation.tasks import translation_tasks

    blockers = [f"{corpus['corpus']} is stale: {corpus['fault']}" for corpus in stale]
    blockers += [
        f"{task.engine} ({task.pair}) has not finished translating."
        for task in translation_tasks(project, read_only=True)
        if not task.is_up_to_date()
    ]
    blockers += [
        f"{status['corpus']} has no {status['metric']} scores; `mtassay run` says why."
        for status in statuses
        if status["baseline"]
        and status["p_value"] is None
        and not (
            registered_name(status["metric"]) and metric_class(status["metric"]).cost == "cheap"
        )
    ]
    pinned = {
        s["engine"].casefold() for s in statuses if s["against"] == "pinned" and s["baseline"]
    }
    blockers += [
        f"[gate] baselines pins {engine} to {version}, which no corpus has."
        for engine, version in project.settings.gate.baselines.items()
        if engine.casefold() not in pinned
    ]
    return list(dict.fromkeys(blockers))


def _status_lines(statuses: Rows, worst: Rows) -> list[str]:
    """A line for each comparison's status, and under each failure its worst segments."""
    from mtassay.gate.webhook import describe

    lines = []
    comparisons = {tuple(status[key] for key in _COMPARISON): status for status in statuses}
    for comparison, status in sorted(comparisons.items(), key=lambda item: not item[1]["passed"]):
        lines.append(f"{status['verdict'].upper():9}{describe(status)}")
        for row in [] if status["passed"] else worst:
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
