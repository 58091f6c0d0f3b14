"""Prints a dry run, or a run's skips, leaderboard, warnings and work; fails if any part failed."""

from collections.abc import Sequence

import click
import duckdb

from mtassay.core.errors import InputError
from mtassay.core.output_folder import OutputFolder
from pipelines.printing import print_rows, printable
from pipelines.running import RunOutcome
from warehouse.files import reading

_NAMED_SYSTEMS = 6
_SHOWN_DISAGREEMENTS = 3
_COLUMNS = ("rank", "system", "score", "95% from", "to", "segments", "tied with", "note")


def print_summary(out: OutputFolder, outcome: RunOutcome, form: str) -> None:
    def echo(*notes: str) -> None:
        for note in notes:
            click.echo(printable(note), err=form != "table")

    with reading(out) as connection:
        # First, so that a long list does not push the leaderboard off the screen.
        if skipped := _skipped(connection):
            echo(*skipped, "")
        if form == "table":
            _print_leaderboards(connection)
        else:
            leaderboard = connection.sql("FROM leaderboard")
            print_rows(leaderboard.columns, leaderboard.fetchall(), form)
        echo(*_warnings(connection), *_work_done(outcome))
    echo(f"Warehouse: {out.warehouse}", f"Report: {out.report}")
    if outcome.manifests and (errors := outcome.manifests[-1].errors):
        stale = "The other corpora were published; the last good rows of these are marked stale."
        raise InputError("\n".join([*errors, *outcome.failed_engines, stale]))
    if outcome.failed_engines:
        raise click.ClickException("\n".join(outcome.failed_engines))


def print_dry_run(rows: Sequence[dict[str, object]], form: str) -> None:
    if rows or form != "table":
        print_rows(list(rows[0]) if rows else [], [list(row.values()) for row in rows], form)
    else:
        click.echo("Nothing would be sent: 0 characters.")


def _print_leaderboards(connection: duckdb.DuckDBPyConnection) -> None:
    query = """
        SELECT corpus, metric, reference, higher_is_better, any_value(stale),
            list((rank, system, score, ci_low, ci_high, segments, tied_with, note)
                ORDER BY rank NULLS LAST, system)
        FROM leaderboard JOIN metrics USING (corpus, metric, reference) JOIN corpora USING (corpus)
        GROUP BY corpus, metric, reference, higher_is_better
        ORDER BY any_value(members) NULLS FIRST, corpus
    """
    for corpus, metric, reference, higher, stale, rows in connection.sql(query).fetchall():
        direction = "higher" if higher else "lower"
        title = f"{corpus}{' (stale)' * stale}: {metric} against {reference}; {direction} is better"
        click.echo(printable(title))
        columns = _COLUMNS[: None if any(row[-1] for row in rows) else -1]
        # The models' scores lie between 0 and 1, and need more digits than percentages.
        decimals = 2 if any(abs(row[2] or 0) > 1 for row in rows) else 4
        print_rows(columns, [row[: len(columns)] for row in rows], "table", decimals)
        for line in _disagreements(connection, corpus):
            click.echo(printable(line))
        click.echo()


def _disagreements(connection: duckdb.DuckDBPyConnection, corpus: str) -> list[str]:
    query = """
        SELECT string_agg(metric, ', ' ORDER BY metric), winner, verdict_winner
        FROM disagreements
        WHERE corpus = ? AND kind = 'reversed'
        GROUP BY winner, verdict_winner
        ORDER BY count(*) DESC, winner, verdict_winner
    """
    lines = [
        f"Other metrics disagree: by {metrics}, {winner} is significantly better than {loser}."
        for metrics, winner, loser in connection.execute(query, [corpus]).fetchall()
    ]
    if more := len(lines[_SHOWN_DISAGREEMENTS:]):
        return [*lines[:_SHOWN_DISAGREEMENTS], f"The view disagreements has {more} more."]
    return lines


def _warnings(connection: duckdb.DuckDBPyConnection) -> list[str]:
    query = """
        SELECT concat_ws(': ', 'Warning', nullif(concat_ws('/', corpus, system), ''), message)
        FROM warnings ORDER BY corpus, system, asset, message
    """
    return [line for (line,) in connection.sql(query).fetchall()]


def _skipped(connection: duckdb.DuckDBPyConnection) -> list[str]:
    """One line for each skip reason. It names the corpora, unless it applies to all."""
    query = """
        SELECT
            if(bool_or(partly), 'part of ', '') || string_agg(DISTINCT asset, ', ' ORDER BY asset)
            || if(
                count(DISTINCT corpus) < (SELECT count(*) FROM corpora WHERE members IS NULL),
                coalesce(' in ' || string_agg(DISTINCT corpus, ', ' ORDER BY corpus), ''),
                ''
            ),
            reason,
            remedy
        FROM skipped GROUP BY reason, remedy ORDER BY min(asset), reason
    """
    rows = connection.sql(query).fetchall()
    return [f"Skipped {what}: {reason} {remedy}" for what, reason, remedy in rows]


def _work_done(outcome: RunOutcome) -> list[str]:
    if not outcome.manifests:
        return ["Nothing has changed: computed 0 partitions, and reused every result."]
    computed = {
        (asset, partition): None
        for manifest in outcome.manifests
        for asset, partitions in manifest.computed.items()
        for partition in partitions
    }
    last = outcome.manifests[-1]
    total = last.reused + sum(map(len, last.computed.values()))
    scored = [partition for asset, partition in computed if asset == "lexical_scores"]
    names = ", ".join(scored) if len(scored) <= _NAMED_SYSTEMS else f"{len(scored)} outputs"
    return [
        f"Computed {len(computed):,} partitions and reused {total - len(computed):,}; "
        f"scored {names or 'no output'}."
    ]
