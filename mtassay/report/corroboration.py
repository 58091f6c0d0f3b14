"""Whether the other metrics, and people, bear out the leaderboard's first row."""

from collections.abc import Iterator

from mtassay.report.results import Results, Row
from mtassay.report.wording import listed, metric_name

_NAMED_METRICS = 3


def metrics_say(results: Results, best: Row, leaders: list[str]) -> Iterator[str]:
    firsts: dict[str, str] = {}
    for row in results.rows("standings", corpus=best["corpus"], rank=1):
        is_kin = row["reference"] in (best["reference"], "none")
        # Where engines score the same, the leader stands for them.
        if is_kin and (row["metric"] not in firsts or row["system"] == best["system"]):
            firsts[row["metric"]] = row["system"]
    if len(firsts) < 2:
        return
    backers: dict[str, list[str]] = {}
    for metric, system in firsts.items():
        backers.setdefault(system, []).append(metric_name(metric))
    if len(backers) == 1:
        yield f"All {len(firsts)} metrics put {best['system']} first."
    else:
        claims = [
            f"{system} by "
            + (
                listed(names)
                if len(names) <= _NAMED_METRICS
                else f"{len(names)} of the {len(firsts)}"
            )
            for system, names in sorted(backers.items(), key=lambda item: -len(item[1]))
        ]
        yield f"The metrics differ on which is first: {'; '.join(claims)}."
    yield from _reversals(results.rows("disagreements", corpus=best["corpus"]), leaders)


def _reversals(disagreements: list[Row], leaders: list[str]) -> Iterator[str]:
    """The pair with a leader in it on which most metrics overrule the verdict, and the rest."""
    overruled: dict[tuple[str, str], list[str]] = {}
    for row in disagreements:
        loser = row["system_b" if row["winner"] == row["system_a"] else "system_a"]
        if row["winner"] is not None and loser in leaders:
            overruled.setdefault((row["winner"], loser), []).append(metric_name(row["metric"]))
    if overruled:
        (winner, loser), names = max(overruled.items(), key=lambda item: len(item[1]))
        by = listed(names) if len(names) <= _NAMED_METRICS else f"{len(names)} metrics"
        yield f"By {by}, {winner} is significantly better than {loser}."
    if any(r["kind"] == "reversed" and r["verdict_winner"] not in leaders for r in disagreements):
        yield "Further down the ranking, some metrics reverse a significant result."


def people_say(results: Results, best: Row) -> Iterator[str]:
    corpus = best["corpus"]
    engines = {row["system"] for row in results.rows("systems", corpus=corpus, role="engine")}
    judged = [r for r in results.rows("human_standings", corpus=corpus) if r["system"] in engines]
    if len(judged) > 1:
        most = max(row["win_share"] for row in judged)
        names = [row["system"] for row in judged if row["win_share"] == most]
        also = " also" * (best["system"] in names)
        yield f"Raters{also} prefer {listed(names)} most often, in {most:.0%} of comparisons."
        close = [r["system"] for r in judged if r["win_share"] < most <= (r["ci_high"] or 0)]
        if close:
            yield f"That is within the margin of error of {listed(close)}."
    read = results.rows("annotation_scores", corpus=corpus, compared=True)
    if len(scored := [row for row in read if row["score"] is not None]) > 1:
        least = min(row["score"] for row in scored)
        names = [row["system"] for row in scored if row["score"] == least]
        yield f"The errors that people marked weigh least in {listed(names)}."
