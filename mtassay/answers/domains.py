"""The leaders in each domain, and whether any domain is a reason to use a second engine.

All pairs in all domains are one family of tests. So where the engines are equally good, the chance
that any domain names a loser is alpha, however many domains there are.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mtassay.answers.leaders import Contest
from mtassay.answers.rankings import Ranking, Row
from mtassay.statistics.corrections import holm
from mtassay.statistics.resampling import randomisation_tests
from mtassay.statistics.score_matrix import ScoreMatrix

COLUMNS = ["domain", "evidence", "metric", "leaders", "recommended", "switch", "segments"]
_TEST_COLUMNS = ["domain", "system_a", "system_b", "delta", "p_raw", "segments"]


def recommendations(
    contest: Contest, matrices: Sequence[ScoreMatrix], alpha: float
) -> pd.DataFrame:
    """A row for the whole corpus, with no domain, and one for each domain.

    `matrices` are those of the contest's primary metric and then of its stronger evidence.
    """
    if not contest.primary.order:
        return pd.DataFrame(columns=COLUMNS)
    primary, first = contest.primary, contest.leaders[0]
    whole = _row(None, contest, contest, primary.rows[first]["segments"])
    scored = matrices[0].scored[np.isin(matrices[0].names, primary.order)].any(axis=0)
    domains = matrices[0].segments["domain"]
    sizes = domains[scored].value_counts().sort_index()
    if len(primary.order) < 2 or domains[scored].nunique(dropna=False) < 2:
        rows = [whole | {"domain": name, "segments": size} for name, size in sizes.items()]
        return pd.DataFrame([whole, *rows], columns=COLUMNS)
    tests = [domain_tests(matrix, primary.order, alpha) for matrix in matrices]
    rows = [whole]
    for domain, size in sizes.items():
        own, *stronger = (
            _within(ranking, found[found["domain"] == domain], alpha / len(sizes))
            for ranking, found in zip((primary, *contest.stronger), tests, strict=True)
        )
        if own.order:
            rows.append(_row(str(domain), Contest(own, stronger, {}), contest, size))
    return pd.DataFrame(rows, columns=COLUMNS)


def domain_tests(matrix: ScoreMatrix, systems: Sequence[str], alpha: float) -> pd.DataFrame:
    """Test each pair of the systems in each domain, with Holm's correction over all the tests."""
    tests = pd.DataFrame(_tests(matrix, systems, alpha), columns=_TEST_COLUMNS)
    is_a = tests["delta"] * matrix.direction > 0
    significant = holm(tests["p_raw"]) < alpha if tests["p_raw"].notna().any() else False
    winners = tests["system_a"].where(is_a, tests["system_b"])
    return tests.assign(winner=winners.where(tests["p_raw"].notna() & significant))


def _tests(matrix: ScoreMatrix, systems: Sequence[str], alpha: float) -> Iterator[tuple]:
    score, scored, matrix = matrix.metric.corpus_scores, matrix.scored, matrix.completed
    codes, domains = pd.factorize(matrix.segments["domain"])
    for units, pairs in matrix.pair_units(
        matrix.tested[np.isin(matrix.names[matrix.tested], systems)]
    ):
        rows, positions = np.unique(pairs, return_inverse=True)
        for code, domain in enumerate(domains):
            # The corpus's own units: a domain's few articles must not count as many segments.
            columns = np.flatnonzero(codes == code)
            members = units.members[:, columns]
            if not len(present := np.unique(members.indices)):
                continue
            totals = np.stack([(members @ matrix.statistics[r][columns])[present] for r in rows])
            scores = score(totals.sum(axis=1))
            # Pseudo-values fill a domain even for an engine that was hardly judged in it.
            own = np.count_nonzero(members @ scored[np.ix_(rows, columns)].T, axis=0)
            fewest = own[positions].min(axis=1)
            # Too few units for any p-value under alpha would only weaken the other tests.
            p_values = np.full(len(pairs), np.nan)
            if (testable := 2.0 ** (1 - fewest) < alpha).any():
                p_values[testable] = randomisation_tests(totals, positions[testable], score)
            for (a, b), p in zip(positions[fewest > 0], p_values[fewest > 0], strict=True):
                yield domain, *matrix.names[rows[[a, b]]], scores[a] - scores[b], p, members.nnz


def _within(ranking: Ranking, tests: pd.DataFrame, alpha: float) -> Ranking:
    """The ranking in one domain, from its tests there."""
    order = replace(ranking, comparisons=tests).order_by_tests(ranking.order)
    standings = pd.DataFrame({"system": order, "rank": range(1, len(order) + 1)})
    own = standings.assign(segments=tests["segments"].min())
    return replace(ranking, alpha=alpha, system_scores=own[:0], standings=own, comparisons=tests)


def _row(domain: str | None, contest: Contest, whole: Contest, segments: int) -> Row:
    """Recommend the `whole` corpus's first, unless the best evidence on a leader puts it ahead."""
    usual = whole.leaders[0]
    by_metric = {each.metric: each for each in (contest.primary, *contest.stronger)}
    better = [
        name
        for name in contest.leaders
        if domain is not None and contest.beats(name, usual)
        if by_metric[whole.best_evidence(name, usual).metric].beats(name, usual)
    ]
    leaders = contest.leaders
    if not better and usual in contest.primary.order and usual not in leaders:
        leaders = [*leaders, usual]
    return {
        "domain": domain,
        "evidence": contest.primary.kind,
        "metric": contest.primary.metric,
        "leaders": ", ".join(leaders),
        "recommended": better[0] if better else usual,
        "switch": bool(better),
        "segments": segments,
    }
