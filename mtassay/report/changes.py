"""Describes, in a sentence each, how engines' newest versions differ from their previous ones."""

from dataclasses import dataclass

from mtassay.answers.phrases import pluralise
from mtassay.report.results import Results, Row
from mtassay.report.wording import p_value


@dataclass(frozen=True)
class Change:
    system: str
    # better, worse or same.
    trend: str
    # The signed change of the score; empty if the two versions share no score.
    delta: str
    # The metric of that score: the strongest that both versions have.
    metric: str
    sentence: str


def version_changes(results: Results, corpus: str) -> list[Change]:
    """Regressions first. The gate decides "worse"; only the two-sided test can say "better"."""
    gates = results.rows("gate_verdicts", corpus=corpus, against="previous")
    found = [_change(results, gate) for gate in gates if gate["baseline"] is not None]
    return sorted(found, key=lambda change: change.trend != "worse")


def _change(results: Results, gate: Row) -> Change:
    system, baseline, metric = gate["system"], gate["baseline"], gate["metric"]
    delta = "" if gate["delta"] is None else results.score(gate["delta"], metric, "+")
    # In `gate_verdicts`, `verdict` is the gate status: passed, worse, lost, accepted or untested.
    if gate["verdict"] == "lost" or (gate["verdict"] == "accepted" and gate["lost_segments"]):
        lost = pluralise(gate["lost_segments"], "segment")
        return Change(
            system, "worse", delta, metric, f"{system} lost {lost} that {baseline} translates."
        )
    if gate["verdict"] == "untested":
        return Change(system, "same", delta, metric, f"{system} {gate['reason']}")
    scores = (
        f"{results.label(metric)} went from {results.score(gate['baseline_score'], metric)} "
        f"to {results.score(gate['score'], metric)}"
    )
    test = results.comparisons(gate).get(baseline)
    if gate["verdict"] in ("worse", "accepted"):
        trend, p = "worse", gate["p_value"]
    elif test and test["winner"]:
        trend, p = "better" if test["winner"] == system else "worse", test["p_value"]
    else:
        sentence = f"{system} shows no significant change from {baseline}: {scores}."
        return Change(system, "same", delta, metric, sentence)
    sentence = f"{system} is significantly {trend} than {baseline}: {scores} ({p_value(p)})."
    if trend == "worse" and gate["passed"]:
        sentence += " The gate lets it pass."
    return Change(system, trend, delta, metric, sentence)
