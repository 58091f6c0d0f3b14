import numpy as np
import pandas as pd
import pyarrow as pa

from mtassay.human.pairs import human_pairs
from mtassay.human.preferences import Preferences
from mtassay.human.rater_agreement import rater_agreement


def raters(judgements, segments, text=None):
    texts = judgements[["corpus", "segment", "system"]].drop_duplicates()
    texts = pa.Table.from_pandas(texts.assign(text=texts["system"].replace(text or {})))
    return rater_agreement(Preferences.of(judgements, segments), judgements, segments, texts)


def test_alpha_is_that_of_krippendorffs_worked_example(judged):
    """From "Computing Krippendorff's Alpha-Reliability" (2011): 0.849 on interval data."""
    table = {"A": "123321412...", "B": "1233224125.3", "C": ".3332342251.", "D": "12332441251."}
    rows = [
        (segment, "a", rater, None, None, int(score))
        for rater, scores in table.items()
        for segment, score in enumerate(scores, 1)
        if score != "."
    ]
    [row] = raters(*judged(rows)).itertuples()
    assert (row.raters, round(row.agreement, 3), row.comparisons) == ("between", 0.849, 55)


def test_kappa_is_wmts_on_every_two_judgements(judged):
    random = np.random.default_rng(0)
    rows = [
        (segment, system, f"r{screen % 2}", f"{segment}-{screen}", index + random.integers(1, 4))
        for segment in range(1, 16)
        for screen in range(3)
        for index, system in enumerate("abc")
    ]
    judgements, segments = judged(rows, ["segment", "system", "rater", "ranking", "rank"])
    pairs = human_pairs(judgements).query("system_a != 'a' or system_b != 'b'")
    both = pairs.merge(pairs, on=["segment", "system_a", "system_b"]).query(
        "ranking_x != ranking_y"
    )
    expected = []
    for _, own in both.groupby(both["rater_x"] == both["rater_y"]):
        observed = (own["preference_x"] == own["preference_y"]).mean()
        preferences_given = own.drop_duplicates(["ranking_x", "system_a", "system_b"])[
            "preference_x"
        ]
        tied = (preferences_given == 0).mean()
        chance = tied**2 + 2 * ((1 - tied) / 2) ** 2
        expected.append([len(own) / 2, observed, (observed - chance) / (1 - chance)])
    found = raters(judgements, segments, text={"b": "a"})
    assert found["raters"].tolist() == ["between", "within"]
    pd.testing.assert_frame_equal(
        found[["comparisons", "observed", "agreement"]],
        pd.DataFrame(expected, columns=["comparisons", "observed", "agreement"]),
    )
