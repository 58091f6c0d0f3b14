"""The answer for one corpus, in sentences made from the tables."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from mtassay.report.changes import Change, changes
from mtassay.report.corroboration import metrics_say, people_say
from mtassay.report.results import Results, Row
from mtassay.report.wording import counted, listed, metric_name, p_value, reference_name, score


@dataclass(frozen=True)
class Answer:
    corpus: str
    headline: str
    lead: str
    # Why the corpus could not be read, if these are an earlier run's results.
    fault: str | None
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
        stale = [f"These results are out of date: {self.fault}"] if self.fault else []
        changed = [change.sentence for change in self.changes]
        parts = [
            *stale,
            self.headline,
            self.lead,
            self.agreement,
            self.people,
            *changed,
            *self.left_out,
        ]
        return [part for part in parts if part]


def answer(results: Results, corpus: str) -> Answer:
    (about,) = results.rows("corpora", corpus=corpus)
    standings = results.rows("standings", corpus=corpus, verdict=True)
    ranked = [row for row in standings if row["rank"] is not None]
    left_out = list(_left_out(results, about, standings))
    if not ranked:
        return Answer(corpus, *_unranked(results, about, standings), about["fault"], left_out)
    best = ranked[0]
    sheet = {name: best[name] for name in ("corpus", "reference", "metric")}
    tests = {
        row[other]: row
        for own, other in (("system_a", "system_b"), ("system_b", "system_a"))
        for row in results.rows("comparisons", **sheet, **{own: best["system"]})
    }
    leaders = [
        row["system"]
        for row in ranked
        if tests.get(row["system"], {}).get("winner") != best["system"]
    ]
    return Answer(
        corpus,
        _headline(leaders, len(ranked), len(standings)),
        " ".join(_lead(ranked, leaders, tests)),
        about["fault"],
        left_out,
        leaders,
        {row["system"]: row for row in standings},
        " ".join(metrics_say(results, best, leaders)) if len(ranked) > 1 else "",
        " ".join(people_say(results, best)) if len(ranked) > 1 else "",
        changes(results, corpus),
        is_group=about["members"] is not None,
    )


def _unranked(results: Results, about: Row, standings: list[Row]) -> tuple[str, str]:
    if standings:
        return "No engine can be ranked.", "Each is listed apart, for the reason given below."
    if about["fault"] and not about["segments"]:
        return "This corpus could not be read.", "Mend the fault above, and run again."
    if about["members"]:
        return "This group has no scores.", "Its corpora must share a metric and an engine."
    roles = {row["role"] for row in results.rows("systems", corpus=about["corpus"])}
    if "engine" not in roles:
        return "There is no engine to assess yet.", "Put an engine's output in engines/."
    if "reference" not in roles:
        return (
            "The engines cannot be ranked without a reference.",
            "Put a human translation in references/. The quality checks need none.",
        )
    return "The deciding metric has no scores.", "What was skipped, and why, is listed below."


def _headline(leaders: list[str], ranked: int, engines: int) -> str:
    if ranked == 1:
        return f"{leaders[0]} is the only engine{' that can be ranked' * (engines > 1)}."
    if len(leaders) == 1:
        return f"{leaders[0]} is the best of {ranked} engines."
    if len(leaders) == ranked:
        return f"There is no clear winner among the {ranked} engines."
    return f"{listed(leaders)} are tied for the lead."


def _lead(ranked: list[Row], leaders: list[str], tests: dict[str, Row]) -> Iterator[str]:
    best, metric = ranked[0], ranked[0]["metric"]
    yield (
        f"{best['system']} scores {score(best['score'], metric)} {metric_name(metric)} on "
        f"{counted(best['segments'], 'segment')}, against {reference_name(best['reference'])}."
    )
    if len(ranked) == 1:
        yield "There is nothing to compare it with: add a second engine or version."
        return
    second = ranked[1]["system"]
    gap = score(abs(best["score"] - ranked[1]["score"]), metric)
    p = f" ({p_value(tests[second]['p_value'])})" if second in tests else ""
    if ranked[1]["rank"] == best["rank"]:
        yield f"{second} scores the same."
    elif second in leaders:
        yield f"Its lead of {gap} over {second} is not significant{p}: it could be chance."
    else:
        yield f"Its lead of {gap} over {second} is significant{p}: it is unlikely to be chance."
        if len(leaders) > 1:
            yield f"But the test cannot show it to be better than {listed(leaders[1:])}."
    if 1 < len(leaders) < len(ranked):
        beaten = [row["system"] for row in ranked if row["system"] not in leaders]
        yield f"{best['system']} is significantly better than {listed(beaten)}."


def _left_out(results: Results, about: Row, standings: list[Row]) -> Iterator[str]:
    apart: dict[str, list[str]] = {}
    for row in standings:
        if row["note"]:
            apart.setdefault(row["note"], []).append(row["system"])
    for note, systems in apart.items():
        yield f"{listed(systems)} {'is' if len(systems) == 1 else 'are'} {note}."
    used = next((row["segments"] for row in standings if row["rank"] is not None), None)
    if used is not None and used < about["segments"]:
        yield (
            f"The ranking leaves out {about['segments'] - used:,} of the {about['segments']:,} "
            "segments, which lack a reference or some engine's translation."
        )
    for flag, fault in (("truncated", "too long for it"), ("copies_source", "left untranslated")):
        counts: dict[str, dict[str, int]] = {}
        for row in results.rows("model_flag_counts", corpus=about["corpus"]):
            # The same output is flagged once for each reference.
            by_system = counts.setdefault(row["metric"], {})
            by_system[row["system"]] = max(row[flag], by_system.get(row["system"], 0))
        for metric, by_system in counts.items():
            if total := sum(by_system.values()):
                yield f"Trust {metric_name(metric)} less on {counted(total, 'output')} {fault}."
