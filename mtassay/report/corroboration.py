"""Writes the sentences on whether other metrics, and human raters, agree on the best engine."""

from collections.abc import Iterator

from mtassay.report.results import Results, Row
from mtassay.report.wording import join_names

_MAX_NAMED_METRICS = 3


def metric_agreement(results: Results, best: Row, leaders: list[str]) -> Iterator[str]:
    winners: dict[str, str] = {}
    for row in results.rows("standings", corpus=best["corpus"], rank=1):
        is_comparable = row["reference"] in (best["reference"], "none")
        # Where engines score the same, the primary metric's leader counts as the winner.
        if is_comparable and (row["metric"] not in winners or row["system"] == best["system"]):
            winners[row["metric"]] = row["system"]
    if len(winners) < 2:
        return
    metrics_by_winner: dict[str, list[str]] = {}
    for metric, system in winners.items():
        metrics_by_winner.setdefault(system, []).append(results.label(metric))
    if len(metrics_by_winner) == 1:
        yield f"All {len(winners)} metrics put {best['system']} first."
    else:
        claims = []
        for system, names in sorted(metrics_by_winner.items(), key=lambda item: -len(item[1])):
            many = len(names) > _MAX_NAMED_METRICS
            by = f"{len(names)} of the {len(winners)}" if many else join_names(names)
            claims.append(f"{system} by {by}")
        yield f"The metrics differ on which is first: {'; '.join(claims)}."
    yield from _reversals(results, results.rows("disagreements", corpus=best["corpus"]), leaders)


def _reversals(results: Results, disagreements: list[Row], leaders: list[str]) -> Iterator[str]:
    """Name the engine that beats a leader on most other metrics, and mention other reversals."""
    upsets: dict[tuple[str, str], list[str]] = {}
    for row in disagreements:
        loser = row["system_b" if row["winner"] == row["system_a"] else "system_a"]
        if row["winner"] is not None and loser in leaders:
            upsets.setdefault((row["winner"], loser), []).append(results.label(row["metric"]))
    if upsets:
        (winner, loser), names = max(upsets.items(), key=lambda item: len(item[1]))
        by = join_names(names) if len(names) <= _MAX_NAMED_METRICS else f"{len(names)} metrics"
        yield f"By {by}, {winner} is significantly better than {loser}."
    if any(r["kind"] == "reversed" and r["verdict_winner"] not in leaders for r in disagreements):
        yield "Further down the ranking, some metrics reverse a significant result."


def human_agreement(results: Results, best: Row) -> Iterator[str]:
    corpus = best["corpus"]
    engines = {row["system"] for row in results.rows("systems", corpus=corpus, role="engine")}
    judged = [r for r in results.rows("human_standings", corpus=corpus) if r["system"] in engines]
    if len(judged) > 1:
        most = max(row["win_share"] for row in judged)
        names = [row["system"] for row in judged if row["win_share"] == most]
        also = " also" * (best["system"] in names)
        yield f"Raters{also} prefer {join_names(names)} most often, in {most:.0%} of comparisons."
        close = [r["system"] for r in judged if r["win_share"] < most <= (r["ci_high"] or 0)]
        if close:
            yield f"That is within the margin of error of {join_names(close)}."
    annotated = results.rows("annotation_scores", corpus=corpus, compared=True)
    if len(scored := [row for row in annotated if row["score"] is not None]) > 1:
        least = min(row["score"] for row in scored)
        names = [row["system"] for row in scored if row["score"] == least]
        yield f"The errors that people marked weigh least in {join_names(names)}."
