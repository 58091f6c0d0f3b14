"""Keeping imported scores with the version that was scored, after its file is overwritten.

The archive holds each output's scores, with hashes of the texts that they were given to. Rows that
still give those scores to other texts were not made for the new output. They move as a whole: with
scores on its unchanged segments alone, a ruined version would look just like its predecessor.
"""

from collections.abc import Iterable
from itertools import product

import numpy as np
import pandas as pd

from mtassay.core.arrays import Flags, Floats
from mtassay.metrics.imported.metric import Form
from mtassay.project.archive import ArchivedScores

# Scores that agree on this share of the changed texts were not computed again.
_SAME_SCORES = 0.9


def text_keys(segments: pd.DataFrame, translations: pd.DataFrame) -> pd.DataFrame:
    """`system, segment, source_key, text_key`. A source's key survives renumbering."""
    sources = segments[["source"]].assign(repeat=segments.groupby("source").cumcount())
    source_keys = pd.Series(_hashes(sources), index=segments["segment"])
    return translations[["system", "segment"]].assign(
        source_key=translations["segment"].map(source_keys),
        text_key=_hashes(translations[["text"]]),
    )


def bind_scores(
    rows: pd.DataFrame, metric: str, keys: pd.DataFrame, archived: Iterable[ArchivedScores]
) -> tuple[pd.DataFrame, list[str]]:
    """Give a file's rows to the versions that they scored; also return the systems that lost some.

    `rows` are those of `read_scores`, and gain the columns of `keys`.
    """
    rows = rows.merge(keys, on=["system", "segment"])
    outdated = np.zeros(len(rows), bool)
    systems = rows["system"].copy()
    for earlier in archived:
        old, version = earlier.rows(metric), earlier.version
        # A row that spells out another version than the old output's cannot have been made for it.
        may_mean_it = rows["system"].eq(earlier.system) | ~rows["versioned"]
        suspect = rows[rows["system"].isin(earlier.successors) & may_mean_it & ~outdated]
        for _, own in suspect.groupby(["system", "reference"]):
            left_over = _left_over(own, old)
            outdated[left_over] = True
            is_whole = len(left_over) == len(own) and not rows["system"].isin([version]).any()
            systems[left_over] = version if is_whole else None
    bound = rows[["reference", "segment", "score"]].assign(system=systems)
    bound = bound.drop_duplicates(["system", "reference", "segment"])
    return bound.merge(keys, on=["system", "segment"]), sorted({*rows["system"][outdated]})


def restore_scores(
    rows: pd.DataFrame,
    metric: str,
    form: Form,
    keys: pd.DataFrame,
    archived: Iterable[ArchivedScores],
) -> pd.DataFrame:
    """Add the archived scores of the former versions that the file no longer has rows for."""
    pieces = [rows]
    for earlier in archived:
        version = earlier.version
        if not version or rows["system"].eq(version).any() or (old := earlier.rows(metric)).empty:
            continue
        then = Form.of(old["signature"].iloc[0])
        # Off a known scale, a change of direction may be a negated file or a corrected setting.
        if then and ((then.factor and form.factor) or then.multiplier(form) > 0):
            found = old[["reference", "source_key", "text_key"]].assign(
                system=version, score=old["score"] * then.multiplier(form)
            )
            pieces.append(found.merge(keys, on=["system", "source_key", "text_key"]))
    return pd.concat(pieces, ignore_index=True)


def _left_over(new: pd.DataFrame, old: pd.DataFrame) -> pd.Index:
    """The labels of those of a system's rows that were made for the old output."""
    # A file goes by number or by article, so either may have stayed put while the other moved.
    for key, (_, before) in product(("segment", "source_key"), old.groupby("reference")):
        both = new.join(
            before.set_index(key)[["text_key", "score"]].add_suffix("_old"), key, "inner"
        )
        changed = (both["text_key"] != both["text_key_old"]).to_numpy()
        if not changed.any():
            continue
        same = _same_scores(both["score"].to_numpy(), both["score_old"].to_numpy())
        if min(same.mean(), same[changed].mean()) >= _SAME_SCORES:
            return new.index
        # Where only some were scored again. Round scores, like GEMBA's, repeat by chance.
        exact = (both["score"] == both["score_old"]) & (both["score"] != both["score"].round(3))
        if (stale := changed & exact).any():
            return both.index[stale]
    return new.index[:0]


def _same_scores(new: Floats, old: Floats) -> Flags:
    """Which scores are equal, even if the file was since negated, rounded or put in percent."""
    new, old = np.abs(new), np.abs(old)
    options = (
        np.abs(new - old * factor) <= max(_rounding(new), _rounding(old) * factor)
        for factor in (1, 100, 0.01)
    )
    return max(options, key=np.count_nonzero)


def _rounding(scores: Floats) -> float:
    """How far these scores may have been rounded. Whole numbers and tenths are taken as exact."""
    decimals = next((d for d in range(6) if np.allclose(scores, scores.round(d), 0, 1e-9)), 6)
    return 0.501 * 10.0**-decimals if decimals > 1 else 1e-9


def _hashes(frame: pd.DataFrame) -> np.ndarray:
    return pd.util.hash_pandas_object(frame, index=False).to_numpy().view(np.int64)
