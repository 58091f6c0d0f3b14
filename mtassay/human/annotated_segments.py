"""Which translations people read for errors. A clean one has no mark to show that it was read."""

import logging

import pandas as pd

log = logging.getLogger(__name__)

TRANSLATION = ["corpus", "segment", "system"]
READING = [*TRANSLATION, "rater"]


def readings(marks: pd.DataFrame, judgements: pd.DataFrame, present: pd.DataFrame) -> pd.Series:
    """How many raters read each TRANSLATION. `present` lists the translations that there are."""
    read = pd.concat(
        _of_corpus(own, judgements[judgements["corpus"] == corpus], present)
        for corpus, own in marks.groupby("corpus")
    )
    return read.groupby(TRANSLATION).size()


def _of_corpus(
    marks: pd.DataFrame, judgements: pd.DataFrame, present: pd.DataFrame
) -> pd.DataFrame:
    listed = marks[READING].drop_duplicates()
    clean = _scored_clean(listed, judgements.dropna(subset="score"))
    if len(clean):
        return pd.concat([listed, clean])
    if marks["category"].isna().any():
        return listed
    annotated = present[present["system"].isin(marks["system"])]
    opened = annotated.merge(marks[["corpus", "segment"]].drop_duplicates())
    unmarked = opened[~_among(opened, listed, TRANSLATION)]
    log.warning(
        "errors.csv lists no clean translation, so a segment counts as read for every annotated "
        "system if any has a mark in it. Add a row with no category for each clean translation."
    )
    return pd.concat([listed, unmarked])


def _scored_clean(listed: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """The unmarked readings, where the scores are those of the same annotation, as MQM's are.

    They are if every marked translation has one, and every unmarked one has the top score.
    """
    key = READING if _among(listed, scores, READING).all() else TRANSLATION
    unmarked = scores[~_among(scores, listed, key)]
    same = _among(listed, scores, key).all() and (unmarked["score"] == scores["score"].max()).all()
    return unmarked.loc[:, READING].drop_duplicates().iloc[: None if same else 0]


def _among(rows: pd.DataFrame, others: pd.DataFrame, key: list[str]) -> pd.Series:
    found = rows[key].merge(others[key].drop_duplicates(), how="left", indicator=True)
    return (found["_merge"] == "both").set_axis(rows.index)
