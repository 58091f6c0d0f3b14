"""Turns a corpus's standings and tests into the written summary that opens reports and exports.

It says which engine is best, whether its lead is significant, and what is unranked or unreliable.
It adds the sentences of `corroboration` (do metrics and raters agree?) and `changes` (versions).
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from mtassay.report import wording
from mtassay.report.changes import Change, version_changes
from mtassay.report.corroboration import human_agreement, metric_agreement
from mtassay.report.results import Results, Row
from mtassay.report.wording import join_names, p_value, pluralise

_MODEL_FLAGS = {"truncated": "too long for it", "copies_source": "left untranslated"}


@dataclass(frozen=True)
class Answer:
    corpus: str
    headline: str
    # The best score, and whether its lead is significant.
    lead: str
    # Why the corpus could not be read, if these are an earlier run's results.
    error: str | None
    left_out: list[str]
    # The best engine and those that it does not significantly beat.
    leaders: list[str] = field(default_factory=list)
    standings: dict[str, Row] = field(default_factory=dict)
    agreement: str = ""
    people: str = ""
    changes: list[Change] = field(default_factory=list)
    is_group: bool = False

    @property
    def sentences(self) -> list[str]:
        stale = [f"These results are out of date: {self.error}"] if self.error else []
        changed = [change.sentence for change in self.changes]
        summary = [self.headline, self.lead, self.agreement, self.people]
        return [part for part in (*stale, *summary, *changed, *self.left_out) if part]


def answer(results: Results, corpus: str) -> Answer:
    (corpus_row,) = results.rows("corpora", corpus=corpus)
    # Here `verdict` is a boolean: it marks the rows of the primary metric and reference.
    standings = results.rows("standings", corpus=corpus, verdict=True)
    ranked = [row for row in standings if row["rank"] is not None]
    left_out = list(_left_out(results, corpus_row, standings))
    if not ranked:
        headline, lead = _unranked(results, corpus_row, standings)
        return Answer(corpus, headline, lead, corpus_row["fault"], left_out)
    best = ranked[0]
    tests = results.comparisons(best)
    beaten = {system for system, test in tests.items() if test["winner"] == best["system"]}
    leaders = [row["system"] for row in ranked if row["system"] not in beaten]
    return Answer(
        corpus,
        _headline(leaders, len(ranked), len(standings)),
        " ".join(_lead(results, ranked, leaders, tests)),
        corpus_row["fault"],
        left_out,
        leaders,
        {row["system"]: row for row in standings},
        " ".join(metric_agreement(results, best, leaders)) if len(ranked) > 1 else "",
        " ".join(human_agreement(results, best)) if len(ranked) > 1 else "",
        version_changes(results, corpus),
        is_group=corpus_row["members"] is not None,
    )


def _unranked(results: Results, corpus_row: Row, standings: list[Row]) -> tuple[str, str]:
    if standings:
        return "No engine can be ranked.", "Each is listed apart, for the reason given below."
    if corpus_row["fault"] and not corpus_row["segments"]:
        return "This corpus could not be read.", "Fix the error above, and run again."
    if corpus_row["members"]:
        return "This group has no scores.", "Its corpora must share a metric and an engine."
    roles = {row["role"] for row in results.rows("systems", corpus=corpus_row["corpus"])}
    if "engine" not in roles:
        return "There is no engine to assess yet.", "Put an engine's output in engines/."
    if "reference" not in roles:
        return (
            "The engines cannot be ranked without a reference.",
            "Put a human translation in references/. The quality checks need none.",
        )
    return "The primary metric has no scores.", "What was skipped, and why, is listed below."


def _headline(leaders: list[str], ranked: int, engines: int) -> str:
    if ranked == 1:
        return f"{leaders[0]} is the only engine{' that can be ranked' * (engines > 1)}."
    if len(leaders) == 1:
        return f"{leaders[0]} is the best of {ranked} engines."
    if len(leaders) == ranked:
        return f"There is no clear winner among the {ranked} engines."
    return f"{join_names(leaders)} are tied for the lead."


def _lead(
    results: Results, ranked: list[Row], leaders: list[str], tests: dict[str, Row]
) -> Iterator[str]:
    best, metric = ranked[0], ranked[0]["metric"]
    reference = wording.reference_name(best["reference"])
    yield (
        f"{best['system']} scores {results.score(best['score'], metric)} {results.label(metric)} "
        f"on {pluralise(best['segments'], 'segment')}, against {reference}."
    )
    if len(ranked) == 1:
        yield "There is nothing to compare it with: add a second engine or version."
        return
    second = ranked[1]["system"]
    gap = results.score(abs(best["score"] - ranked[1]["score"]), metric)
    p = f" ({p_value(tests[second]['p_value'])})" if second in tests else ""
    if ranked[1]["rank"] == best["rank"]:
        yield f"{second} scores the same."
    elif second in leaders:
        yield f"Its lead of {gap} over {second} is not significant{p}: it could be chance."
    else:
        yield f"Its lead of {gap} over {second} is significant{p}: it is unlikely to be chance."
        if len(leaders) > 1:
            yield f"But the test cannot show it to be better than {join_names(leaders[1:])}."
    if 1 < len(leaders) < len(ranked):
        beaten = [row["system"] for row in ranked if row["system"] not in leaders]
        yield f"{best['system']} is significantly better than {join_names(beaten)}."


def _left_out(results: Results, corpus_row: Row, standings: list[Row]) -> Iterator[str]:
    unranked: dict[str, list[str]] = {}
    for row in standings:
        if row["note"]:
            unranked.setdefault(row["note"], []).append(row["system"])
    for note, systems in unranked.items():
        yield f"{join_names(systems)} {'is' if len(systems) == 1 else 'are'} {note}."
    used = next((row["segments"] for row in standings if row["rank"] is not None), None)
    if used is not None and used < (size := corpus_row["segments"]):
        yield (
            f"The ranking leaves out {size - used:,} of the {size:,} "
            "segments, which lack a reference or some engine's translation."
        )
    for column, problem in _MODEL_FLAGS.items():
        counts: dict[str, dict[str, int]] = {}
        for row in results.rows("model_flag_counts", corpus=corpus_row["corpus"]):
            # The same output is flagged once for each reference.
            by_system = counts.setdefault(row["metric"], {})
            by_system[row["system"]] = max(row[column], by_system.get(row["system"], 0))
        for metric, by_system in counts.items():
            if total := sum(by_system.values()):
                outputs = pluralise(total, "output")
                yield f"Trust {results.label(metric)} less on {outputs} {problem}."
