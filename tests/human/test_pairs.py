import pandas as pd

from mtassay.human.pairs import human_pairs


def pairs_of(*rows):
    columns = ["segment", "system", "rater", "ranking", "rank", "score"]
    frame = pd.DataFrame(rows, columns=columns).astype({"rank": float, "score": float})
    pairs = human_pairs(frame)
    return pairs[["segment", "system_a", "system_b", "preference"]].to_numpy().tolist()


def test_ranks_pair_only_within_a_screen_and_ties_are_marked():
    assert pairs_of(
        (1, "y", "r1", "s1", 1, None),
        (1, "x", "r1", "s1", 3, None),
        (1, "z", "r1", "s1", 3, None),
        (1, "x", "r2", "s2", 1, None),
        (1, "y", "r2", "s2", 2, None),
        (1, "w", "r3", "s3", 1, None),
    ) == [[1, "x", "y", -1], [1, "x", "y", 1], [1, "x", "z", 0], [1, "y", "z", 1]]


def test_scores_are_averaged_and_pair_within_a_segment():
    assert pairs_of(
        (1, "x", "r1", None, None, 0.1),
        (1, "x", "r2", None, None, 0.2),
        (1, "y", "r1", None, None, 0.15),
        (1, "z", "r3", None, None, 0.9),
        (2, "x", "r1", None, None, 1.0),
    ) == [[1, "x", "y", 0], [1, "x", "z", -1], [1, "y", "z", -1]]


def test_a_pair_with_ranks_and_scores_counts_once():
    assert pairs_of((1, "x", "r1", "s", 1, 10), (1, "y", "r1", "s", 2, 5)) == [[1, "x", "y", 1]]


def test_no_judgements_give_no_pairs():
    assert pairs_of() == []
