"""Ranks are scored as wins, allowing for the opponents that each engine met."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata

from tests.human.designs import JUDGEMENT, false_alarms, human_matrix, planted, ranked


def screens(shown):
    """One screen for each segment, with the systems in order of rank."""
    rows = [
        (segment, system, "r", segment, rank)
        for segment, systems in enumerate(shown, 1)
        for rank, system in enumerate(systems, 1)
    ]
    return pd.DataFrame(rows, columns=JUDGEMENT[:-1])


def test_with_complete_screens_the_score_is_the_percentage_of_pairs_won(rng):
    ranks = rankdata(rng.integers(4, size=(60, 4)) + np.arange(4), "min", axis=1)
    matrix = human_matrix(screens(["abcd"] * 60).assign(rank=ranks.ravel()))
    won = 100 * (4 - rankdata(ranks, axis=1).T) / 3
    assert matrix.scores == pytest.approx(won, abs=1e-4)
    assert matrix.completed.scores == pytest.approx(won, abs=1e-4)


def test_weak_opponents_are_no_advantage(rng):
    # a and b are equal, but a mostly meets the strong x, and b the weak y.
    design = screens(["ax"] * 140 + ["by"] * 140 + ["xy"] * 80 + ["ay", "bx"] * 20)
    truth = {"x": 12, "y": -8}
    table, _ = ranked(human_matrix(planted(design, None, truth, rng)))
    assert (table.index[0], table.index[-1]) == ("x", "y")
    assert 0.01 <= false_alarms(design, None, 100, rng, truth) <= 0.1


def test_engines_that_always_lose_to_the_reference_are_equal():
    design = screens([["ref", "a"]] * 100 + [["ref", "b"]] * 15)
    table, tests = ranked(human_matrix(design))
    assert table["score"].tolist() == pytest.approx([25, 25], abs=1e-3)
    assert tests["winner"].isna().all()
