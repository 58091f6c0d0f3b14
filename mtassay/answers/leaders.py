"""Decides each pair of engines by the strongest evidence that tells them apart; finds leaders."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import pandas as pd

from mtassay.answers.rankings import Name, Ranking
from mtassay.core.errors import NotComputable
from mtassay.statistics.evidence import MIN_JUDGED_SEGMENTS, Evidence
from mtassay.statistics.ranking import comparisons
from mtassay.statistics.score_matrix import EvidenceKind, ScoreMatrix

# Strongest first. Few ratings cannot rank the engines, but a difference that they do show stands.
KINDS: tuple[EvidenceKind, ...] = ("people", "learned", "lexical", "checks")


def stronger_than(kind: EvidenceKind, evidence: Iterable[Evidence]) -> list[Name]:
    """The metrics that stand for stronger kinds of evidence, strongest first."""
    names = {each.kind: each.name for each in evidence}
    return [names[other] for other in KINDS[: KINDS.index(kind)] if other in names]


def overrule(
    tests: pd.DataFrame,
    matrix: ScoreMatrix,
    stronger: Sequence[ScoreMatrix],
    alpha: float,
    keep_winners: bool = False,
) -> pd.DataFrame:
    """Add `overruled_by` to a matrix's `comparisons`, and leave those pairs with no winner.

    `stronger` comes strongest first, and the first of them with a winner for the pair decides.
    """
    pair, lead = ["system_a", "system_b"], tests["delta"] * matrix.direction
    behind = tests["system_b"].where(lead > 0, tests["system_a"]).where(lead != 0)
    metrics = pd.Series(None, tests.index, object)
    for other in reversed(stronger):
        with suppress(NotComputable):
            winner = tests[pair].merge(comparisons(other, alpha), "left", pair)["winner"]
            metrics[winner.notna()] = None
            metrics[winner == behind] = other.metric.name
    winners = tests["winner"] if keep_winners else tests["winner"].where(metrics.isna())
    return tests.assign(winner=winners, overruled_by=metrics)


@dataclass(frozen=True)
class Contest:
    """The engines that the primary metric ranks, and the stronger evidence on some of them."""

    primary: Ranking
    stronger: Sequence[Ranking]
    # Each engine's versions, newest first, by the newest one's name.
    versions: Mapping[str, Sequence[str]]

    @classmethod
    def of(
        cls,
        rankings: Mapping[Name, Ranking],
        primary: Name,
        evidence: Iterable[Evidence],
        systems: pd.DataFrame,
    ) -> Self:
        """`systems` has the `system`, `engine` and `age` of every engine version."""
        stronger = [rankings[name] for name in stronger_than(rankings[primary].kind, evidence)]
        # In a group, a version has the greatest age that it has in any member.
        by_age = systems.sort_values("age", kind="stable").drop_duplicates("system", keep="last")
        versions = {names[0]: names for names in by_age.groupby("engine")["system"].agg(list)}
        return cls(rankings[primary], stronger, versions)

    def decider(self, a: str, b: str) -> Ranking:
        """The strongest evidence that tells two versions apart; failing that, the primary."""
        decided = (each for each in self.stronger if each.beats(a, b) or each.beats(b, a))
        return next(decided, self.primary)

    def best_evidence(self, a: str, b: str) -> Ranking:
        """The `decider`, unless ample stronger evidence has compared the two and found a tie."""
        decider = self.decider(a, b)
        for each in self.stronger:
            test, enough = each.test(a, b), MIN_JUDGED_SEGMENTS
            is_ample = test and not each.is_thin and test["segments"] >= min(enough, each.segments)
            if each is decider or is_ample:
                return each
        return decider

    def beats(self, a: str, b: str) -> bool:
        return self.decider(a, b).beats(a, b)

    @cached_property
    def leaders(self) -> list[str]:
        """The first engine, and those not shown to be worse. Stronger evidence has the last word.

        An engine that it puts below another is no leader, and the one that it puts first is.
        """
        order = self.primary.order
        favourites = [name for name in self.favourites if name in order]
        unbeaten = [name for name in order if not self._beaten(name, self.stronger)]
        # Tests on different samples can contradict each other in a circle.
        first, *others = [n for n in order if n in unbeaten or n in favourites] or order
        leaders = [first, *(n for n in others if n in favourites or not self.beats(first, n))]
        # So that a change of evidence does not by itself change which engine is named first.
        for name in favourites:
            if name == first:
                break
            ranking = self.best_evidence(name, first)
            if ranking is not self.primary and ranking.lead(name, first) > 0:
                return [name, *(other for other in leaders if other != name)]
        return leaders

    def assessed(self, ranking: Ranking) -> list[str]:
        """Each engine's newest version that the evidence has assessed, best first."""
        lacking = self.lacking(ranking)
        newest = [n for n in ranking.order if n in self.primary.order and n not in lacking]
        older = [self.earlier(name, ranking) for name in lacking]
        if not any(older):
            return newest
        versions = [*newest, *filter(None, older)]
        if len(tested := ranking.order_by_tests(versions)) == len(versions):
            return tested
        # Only an engine's newest versions are tested.
        scores = {name: ranking.versions[name]["score"] for name in versions}
        return sorted(versions, key=scores.__getitem__, reverse=ranking.higher_is_better)

    def lacking(self, ranking: Ranking) -> list[str]:
        """The ranked versions that the evidence leaves out, or on which it alone is thin."""
        least = MIN_JUDGED_SEGMENTS if ranking.kind == "people" and not ranking.is_thin else 0
        enough = {name for name in ranking.order if ranking.rows[name]["segments"] >= least}
        return sorted(set(self.primary.order) - enough)

    def is_broad(self, ranking: Ranking) -> bool:
        """Whether the evidence has assessed at least half of the engines."""
        return 2 * len(self.assessed(ranking)) >= len(self.primary.order)

    @property
    def displaced(self) -> Ranking | None:
        """The stronger evidence that would rank the engines, if some versions did not lack it."""
        usable = (each for each in self.stronger if self.is_broad(each) and not each.is_thin)
        return next((each for each in usable if self.lacking(each)), None)

    def is_new_version(self, name: str) -> bool:
        return len(self.versions.get(name, ())) > 1

    def earlier(self, name: str, ranking: Ranking) -> str | None:
        """The newest of a version's predecessors that the evidence has assessed."""
        return next(
            (old for old in self.versions.get(name, ())[1:] if old in ranking.versions), None
        )

    @cached_property
    def favourites(self) -> dict[str, Ranking]:
        """The first by each stronger evidence, unless it rests on few engines or on chance."""
        found: dict[str, Ranking] = {}
        for place, ranking in enumerate(self.stronger):
            if not self.is_broad(ranking) or len(assessed := self.assessed(ranking)) < 2:
                continue
            first, top = assessed[0], self.primary.order[0]
            is_firm = not ranking.is_thin or any(ranking.beats(first, n) for n in assessed)
            # A metric that never scored the top engine may have seen only the weaker ones.
            has_met = top in assessed or self.best_evidence(first, top) is ranking
            is_fair = ranking.kind == "people" or has_met or self.earlier(top, ranking)
            # Its own tests count too: they cover engines with too few scores to be ranked.
            if is_firm and is_fair and not self._beaten(first, self.stronger[: place + 1]):
                found.setdefault(first, ranking)
        return found

    def _beaten(self, name: str, evidence: Sequence[Ranking]) -> bool:
        rivals = self.primary.order
        return any(self.beats(n, name) and self.decider(n, name) in evidence for n in rivals)
