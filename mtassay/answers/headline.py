"""Writes the headline: a change of evidence, the leaders, reversals, and any caution."""

from collections.abc import Iterator, Sequence

import pandas as pd

from mtassay.answers.leaders import Contest
from mtassay.answers.phrases import join_names, pluralise, reference_name, subject
from mtassay.answers.rankings import Ranking

WEAK_KINDS = ("lexical", "checks")
_WEAKNESSES = {
    "lexical": "This is a weak guide: {} only measures overlap with a reference.",
    "checks": "This is a weak guide: the checks find slips, but do not judge the meaning.",
}
NEXT_STEPS = {
    "lexical": "The cheapest stronger evidence is a learned metric, such as COMET.",
    "checks": "The cheapest stronger evidence is a learned metric that needs no reference, such "
    "as CometKiwi, or else a human translation in references/.",
}


def evidence_change(contest: Contest, displaced: Ranking) -> str:
    """Name the versions that keep stronger evidence from ranking the engines, as it did before."""
    lacking = contest.lacking(displaced)
    has_some = any(displaced.rows.get(name, {}).get("segments") for name in lacking)
    return (
        f"The evidence changed from {displaced.title} to {contest.primary.title}, because "
        f"{subject(lacking, 'is', 'are')} not yet {_assessed(displaced)}"
        f"{' on enough segments' * has_some}."
    )


def leaders_sentence(leaders: Sequence[str], ranked: int, by: str) -> str:
    if len(leaders) == 1:
        return f"{leaders[0]} is the best of {ranked} engines, {by}."
    if len(leaders) == ranked > 2:
        return f"There is no clear winner among {join_names(leaders)}, {by}."
    return f"{join_names(leaders)} are tied for the lead, {by}."


def who_leads(contest: Contest) -> str:
    primary, leaders = contest.primary, contest.leaders
    if len(primary.order) == 1:
        return f"{leaders[0]} is the only engine{' that can be ranked' * (len(primary.rows) > 1)}."
    # Credit stronger evidence only if the leaders would be others without it.
    used: list[Ranking] = []
    for count, ranking in reversed(list(enumerate(contest.stronger))):
        without = Contest(primary, [*contest.stronger[:count], *used], contest.versions)
        if without.leaders != leaders:
            used.insert(0, ranking)
    by = join_names([each.title for each in (*used, primary)])
    return leaders_sentence(leaders, len(primary.order), f"by {by}")


def stronger_findings(contest: Contest) -> Iterator[str]:
    """Where stronger evidence overrules the primary metric's first, and what it found itself."""
    first, told = contest.primary.order[0], False
    for ranking in contest.stronger:
        if first not in contest.leaders and not told:
            rivals = (n for n in contest.primary.order if contest.decider(n, first) is ranking)
            if better := [name for name in rivals if ranking.beats(name, first)]:
                told = True
                yield (
                    f"{first} scores highest on {contest.primary.title}, but by {ranking.title} "
                    f"{subject(better, 'is', 'are')} better."
                )
    if contest.stronger:
        yield from findings(contest, contest.stronger[0])


def findings(contest: Contest, ranking: Ranking) -> Iterator[str]:
    """Who leads among the versions that some other evidence has assessed."""
    if len(assessed := contest.assessed(ranking)) < 2:
        return
    first = assessed[0]
    leaders = [
        first,
        *(n for n in assessed if ranking.test(first, n) and not ranking.beats(first, n)),
    ]
    sample = f" on only {pluralise(ranking.segments, 'segment')}" * ranking.is_thin
    among = f"Among the {len(assessed)} {_assessed(ranking)} engines, "
    opening = f"{among}{ranking.title}" if contest.lacking(ranking) else _capital(ranking.title)
    ending = "" if ranking.title.endswith(("ratings", "metrics")) else "s"
    if len(leaders) == len(assessed):
        yield f"{opening}{sample} show{ending} no clear winner, with {leaders[0]} ahead."
    else:
        tied = f", tied with {join_names(leaders[1:])}" if len(leaders) > 1 else ""
        yield f"{opening}{sample} put{ending} {leaders[0]} first{tied}."


def reference_reversals(
    contest: Contest, main: Ranking, others: Sequence[Ranking]
) -> Iterator[str]:
    """Name the engine that the metric of `main` puts first against another reference."""
    references: dict[str, list[str]] = {}
    own_first = next((name for name in main.order if name in contest.primary.order), "")
    for ranking in (each for each in others if each.metric == main.metric and each is not main):
        # A reference that an engine made also favours the engines that resemble it.
        is_sound = not any(row["own_reference"] for row in ranking.rows.values())
        if is_sound and (rival := _rival(contest, ranking, own_first)):
            references.setdefault(rival, []).append(reference_name(ranking.reference))
    for rival, names in references.items():
        yield f"Against {join_names(names)}, {rival} comes first by {main.title}."


def reversals(
    contest: Contest, weaker: Sequence[Ranking], recommendations: pd.DataFrame
) -> Iterator[str]:
    """Name another engine that weaker evidence would pick, or that is better in some domain."""
    first = contest.leaders[0]
    titles: dict[str, list[str]] = {}
    for ranking in weaker:
        rival = _rival(contest, ranking, first)
        if rival and (rival not in contest.leaders or ranking.beats(rival, first)):
            titles.setdefault(rival, []).append(ranking.title)
    for rival, names in titles.items():
        yield f"Weaker evidence ({join_names(names)}) would pick {rival}."
    switches = recommendations[recommendations["switch"]]
    for engine, domains in switches.groupby("recommended", sort=False)["domain"]:
        yield f"For {join_names(domains.tolist())} texts, {engine} is better than {first}."


def caution(contest: Contest, is_named: bool) -> Iterator[str]:
    """Say so if the evidence is weak, and name the cheapest step to stronger evidence."""
    primary = contest.primary
    if len(primary.order) < 2:
        return
    if primary.is_thin:
        yield (
            f"This is a rough guide: people rated only "
            f"{pluralise(primary.segments, 'segment')} of each engine."
        )
    if primary.kind not in WEAK_KINDS:
        return
    usable = [each for each in contest.stronger if not each.is_thin]
    if is_named and any(not contest.lacking(each) for each in usable):
        yield f'{_capital(primary.title)} is a weak guide: set [analysis] metric = "auto".'
        return
    # The weakest of these is the cheapest to complete.
    if partial := [each for each in usable if contest.is_broad(each) and contest.lacking(each)]:
        ranking, lacking = partial[-1], join_names(contest.lacking(partial[-1]))
        how = "by people" if ranking.kind == "people" else f"with {ranking.title}"
        step = f"have {lacking} {_assessed(ranking)} {how}"
        yield f"{_capital(primary.title)} is a weak guide: for stronger evidence, {step}."
    else:
        yield _WEAKNESSES[primary.kind].format(primary.title)
        yield NEXT_STEPS[primary.kind]


def _rival(contest: Contest, ranking: Ranking, first: str) -> str | None:
    """The contest's engine that another ranking puts first, if it is above `first`."""
    if first not in ranking.order:
        return None
    best = next(name for name in ranking.order if name in contest.primary.order)
    return best if ranking.rows[best]["rank"] < ranking.rows[first]["rank"] else None


def _assessed(ranking: Ranking) -> str:
    return "rated" if ranking.kind == "people" else "scored"


def _capital(title: str) -> str:
    """Start a sentence with a title, unless it is a name such as chrF."""
    return title[0].upper() + title[1:] if " " in title else title
