"""Repeated-measures ANOVA of segment scores by engine, vendor and approach.

Post-hoc t-tests then sort the engines into homogeneous groups, within which none differ.
These classic tests take distinct segments to be independent. `p_clustered` repeats each test on
the totals of the resampling units, and so allows for articles and neighbouring lines.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from typing import Any, Self

import numpy as np
import pandas as pd

from mtassay.core.arrays import Flags, Floats
from mtassay.core.errors import NotComputable
from mtassay.statistics.dependence import is_autocorrelated
from mtassay.statistics.repeated_measures import paired_t_tests, repeated_anova
from mtassay.statistics.score_matrix import MIN_COVERAGE, ScoreMatrix
from mtassay.statistics.units import Units, group_sum_matrix

FACTORS = ("vendor", "approach")
INTERACTION = ":".join(FACTORS)
EFFECTS = ("system", *FACTORS, INTERACTION)
_OPTIONAL_COLUMNS = ("f", "mauchly_w", "mauchly_chi2", "mauchly_df", "mauchly_p", "epsilon_gg")

# A vendor and an approach, either of which may be unknown.
type Cell = tuple[str | None, str | None]


@dataclass(frozen=True)
class AnovaDesign:
    """The engines' capped scores on the segments common to all of them."""

    names: np.ndarray
    # The rows of each cell's engines.
    cells: dict[Cell, list[int]]
    # Engines × distinct segments: the repeats of a segment are averaged.
    table: Floats
    # Engines × segments: which scores were capped.
    capped: Flags
    # Engines × resampling units, and what those are.
    totals: Floats
    unit: str
    direction: int

    @classmethod
    def of(cls, matrix: ScoreMatrix) -> Self:
        matrix, rows = matrix.completed, matrix.covering
        if len(rows) < 2:
            raise NotComputable(
                f"ANOVA needs two engines that have scores against {matrix.reference} on at least "
                f"{MIN_COVERAGE:.0%} of the segments.",
                matrix.remedy_for_faults or "Add a second engine, or the missing translations.",
            )
        common = matrix.scored[rows].all(axis=0)
        distinct, first_of = matrix.clusters.distinct(common)
        if len(distinct) < 2:
            raise NotComputable(
                f"ANOVA needs two distinct segments that every engine has a score on against "
                f"{matrix.reference}.",
                "Add segments, or the missing translations.",
            )
        vendors, approaches = (matrix.labels(factor, rows) for factor in FACTORS)
        scores, capped = matrix.apply_cap(np.where(common, matrix.scores[rows], 0))
        lines = scores[:, matrix.clusters.independent(common)]
        units = Units.of(matrix.clusters, common, is_autocorrelated(lines - lines.mean(axis=0)))
        table, totals = scores.compress(common, axis=1), units.totals(scores.T).T
        if len(distinct) < len(first_of):
            table = (group_sum_matrix(first_of, len(distinct)) @ table.T).T / np.bincount(first_of)
        cells = defaultdict(list)
        for row, cell in enumerate(zip(vendors, approaches, strict=True)):
            cells[cell].append(row)
        names, capped = matrix.names[rows], capped[:, common]
        return cls(names, dict(cells), table, capped, totals, units.name, matrix.direction)

    def anova(self) -> tuple[pd.DataFrame, list[NotComputable]]:
        """A row for each effect that the engines' metadata allows, and why others are missing."""
        rows, skipped = [], []
        shared = dict.fromkeys(_OPTIONAL_COLUMNS, np.nan)
        shared |= {"segments": self.capped.shape[1], "capped": int(self.capped.any(axis=0).sum())}
        for effect in EFFECTS:
            try:
                test = self._test(effect, self.table)
                clustered = {"p_clustered": self._test(effect, self.totals)["p_gg"]}
                rows.append({"effect": effect, **shared, **test, **clustered, "unit": self.unit})
            except NotComputable as reason:
                skipped.append(reason.with_traceback(None))
        return pd.DataFrame(rows), skipped

    @cached_property
    def post_hoc(self) -> pd.DataFrame:
        a, b = np.triu_indices(len(self.names), 1)
        return paired_t_tests(self.table).assign(
            system_a=self.names[a],
            system_b=self.names[b],
            p_clustered=paired_t_tests(self.totals)["p_bonferroni"],
            unit=self.unit,
        )

    def homogeneous_groups(self, alpha: float) -> pd.DataFrame:
        """Group the engines whose post-hoc tests find no difference, starting from the best."""
        means = self.table.mean(axis=1)
        alike = np.zeros((len(means), len(means)), bool)
        alike[np.triu_indices(len(means), 1)] = self.post_hoc["p_bonferroni"] >= alpha
        order = np.argsort(-self.direction * means, kind="stable")
        groups = sorted(_cliques((alike | alike.T)[np.ix_(order, order)]))
        members = order[np.concatenate(groups)]
        return pd.DataFrame(
            {
                "group_number": np.repeat(np.arange(len(groups)) + 1, list(map(len, groups))),
                "system": self.names[members],
                "mean": means[members],
                "capped": self.capped.sum(axis=1)[members],
            }
        )

    def _test(self, effect: str, table: Floats) -> dict[str, Any]:
        if effect == "system":
            levels = ", ".join(self.names)
            return {**repeated_anova(table), "levels": levels, "confounded": None}
        return (
            self._interaction(table) if effect == INTERACTION else self._main_effect(effect, table)
        )

    def _main_effect(self, factor: str, table: Floats) -> dict[str, Any]:
        axis = FACTORS.index(factor)
        cells = [cell for cell in self.cells if cell[axis]]
        levels = sorted({str(cell[axis]) for cell in cells})
        if len(levels) < 2:
            raise NotComputable(
                f"The effect of {factor} needs engines that differ in it.",
                f"Set {factor} under [engines.<name>] in mtassay.toml, for two or more.",
            )
        others = {cell[1 - axis] for cell in cells}
        crossed = None not in others and len(cells) == len(levels) * len(others)

        def mean_of(level: str) -> Floats:
            level_rows = [self.cells[cell] for cell in cells if cell[axis] == level]
            # With every cell filled, weighting the cells alike keeps the other factor out.
            if crossed:
                return np.mean([table[rows].mean(axis=0) for rows in level_rows], axis=0)
            return table[np.concatenate(level_rows)].mean(axis=0)

        test = repeated_anova(np.array([mean_of(level) for level in levels]))
        return {**test, "levels": ", ".join(levels), "confounded": not crossed}

    def _interaction(self, table: Floats) -> dict[str, Any]:
        vendors, approaches = _largest_grid(self.cells)
        cells = product(vendors, approaches)
        means = np.array([table[self.cells[cell]].mean(axis=0) for cell in cells])
        test = repeated_anova(means.reshape(len(vendors), len(approaches), -1))
        levels = " × ".join(map(", ".join, (vendors, approaches)))
        return {**test, "levels": levels, "confounded": False}


def _largest_grid(cells: Iterable[Cell]) -> tuple[list[str], list[str]]:
    """Find the largest vendors × approaches with an engine in every cell, as interaction needs."""
    offered = defaultdict(set)
    for vendor, approach in cells:
        if vendor and approach:
            offered[vendor].add(approach)
    shared = {frozenset(a & b) for a, b in combinations(offered.values(), 2)}
    grids = [
        (sorted(vendor for vendor in offered if offered[vendor] >= approaches), sorted(approaches))
        for approaches in shared
        if len(approaches) > 1
    ]
    if not grids:
        raise NotComputable(
            "The interaction of vendor and approach needs two vendors that both have engines of "
            "the same two approaches.",
            "Add such engines, and set vendor and approach under [engines.<name>] in mtassay.toml.",
        )
    return max(sorted(grids), key=lambda grid: len(grid[0]) * len(grid[1]))


def _cliques(alike: Flags) -> Iterator[list[int]]:
    """Yield maximal groups of mutually alike rows, until every alike pair is in some group.

    Paired tests may separate two neighbours but not a more distant pair, so ranges of consecutive
    rows would not be enough.
    """
    uncovered = alike.copy()
    for first in range(len(alike)):
        if not alike[first].any():
            yield [first]
        while uncovered[first].any():
            group = [first, int(np.flatnonzero(uncovered[first])[-1])]
            candidates = alike[group].all(axis=0)
            while candidates.any():
                fresh = candidates & uncovered[first]
                group.append(int((fresh if fresh.any() else candidates).argmax()))
                candidates &= alike[group[-1]]
            uncovered[np.ix_(group, group)] = False
            yield sorted(group)
