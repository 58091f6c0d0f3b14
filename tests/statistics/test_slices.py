import numpy as np

from mtassay.statistics.slices import article_scores, domain_scores, length_scores


def test_slices_are_scored_on_their_own_segments(matrix_of):
    segments = {
        "corpus": list("ccdd"),
        "article": ["x", "x", "x", None],
        "domain": ["news", None, "talk", "news"],
        "reference_words": [9, 10, 19, 2000],
    }
    matrix = matrix_of({"a": [1, 3, 5, 7], "b": [2, 4, np.nan, 8]}, segments=segments)
    assert article_scores(matrix).to_numpy().tolist() == [
        ["c", "x", "a", 2, 2],
        ["d", "x", "a", 5, 1],
        ["c", "x", "b", 3, 2],
    ]
    assert domain_scores(matrix)["score"].tolist() == [4, 5, 5]
    assert length_scores(matrix).query("system == 'a'")[["band", "score"]].to_numpy().tolist() == [
        ["0-9", 1],
        ["10-19", 4],
        ["60+", 7],
    ]
    assert article_scores(matrix_of({"a": [1.0]})).empty
