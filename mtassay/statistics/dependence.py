"""Finds the segments that are not independent: repeats, and neighbours in running text.

Lines of one document share rare words. So the words show whether a file holds running text, and
roughly where one document ends and the next begins (as in Hearst's TextTiling).
"""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array
from scipy.special import chdtrc

from mtassay.core.arrays import Floats
from mtassay.statistics.resampling import TIE_TOLERANCE, seeded_permutation
from mtassay.text.words import UNSPACED_CHARACTER

# The columns that `describe_dependence` gives.
DEPENDENCE_COLUMNS = ["repeat_key", "source_length", "cohesion"]
# The key of a blank source, which repeats nothing.
NO_KEY = 0
# How many lines apart two lines may be, to count as neighbours.
REACH = 16
# Words are cut to this many characters, so that inflected forms match.
STEM = 5
# In running text, neighbours are more alike than random lines by this many standard errors.
RUNNING_TEXT_Z = 3.0
# The level of the test for autocorrelation, and the least number of runs of lines that it sums.
AUTOCORRELATION_ALPHA, MIN_RUNS = 0.05, 10


def describe_dependence(
    sources: Sequence[str] | pd.Series, target_language: str = ""
) -> pd.DataFrame:
    """Return `repeat_key`, `source_length` and `cohesion` for one corpus's lines, in order.

    Repeats have equal keys: they differ at most in case, spacing and punctuation, and have one
    target language. Cohesion is how much the lines before a line share with those from it on.
    It is NaN throughout if the lines could as well be in random order.
    """
    texts = pd.Series(sources, dtype=str).fillna("")
    words = split_words(pa.array(texts, pa.large_string()))
    joined = pc.binary_join(words, pa.scalar(" ", pa.large_string())).to_numpy(False)
    # A line with no words, such as "***", is known by its characters. If all are such lines, they
    # only stand in for a source that the user lacks.
    if (worded := joined != "").any():
        joined[~worded] = texts[~worded].str.strip().to_numpy(object)
    hashes = pd.util.hash_array(joined, categorize=False).view(np.int64)
    keys = np.where(joined == "", NO_KEY, hashes ^ crc32(target_language.encode()))
    first = ~pd.Index(keys).duplicated() | (keys == NO_KEY)
    cohesion = _cohesion(_word_vectors(words.filter(first)))
    columns = keys, pc.list_value_length(words).to_numpy(), cohesion[first.cumsum() - 1]
    return pd.DataFrame(dict(zip(DEPENDENCE_COLUMNS, columns, strict=True)))


def is_autocorrelated(values: Floats) -> bool:
    """Whether sums over runs of lines vary more than those of independent lines would.

    `values` has the lines along its last axis. Several rows are taken as deviations from their
    mean row, and pooled.
    """
    length = min(REACH, values.shape[-1] // MIN_RUNS)
    if length < 2:
        return False
    runs = values.shape[-1] // length
    values = np.atleast_2d(values)[:, : runs * length]
    centred = values - values.mean(axis=1, keepdims=True)
    if (total := np.square(centred).sum()) <= TIE_TOLERANCE**2:
        return False
    between = np.square(centred.reshape(len(values), runs, length).sum(axis=2)).sum()
    rows = max(len(values) - 1, 1)
    return bool(chdtrc(rows * (runs - 1), rows * runs * between / total) < AUTOCORRELATION_ALPHA)


def split_words(texts: pa.Array) -> pa.Array:
    """Each text's lower-cased runs of letters and digits; unspaced scripts go by two characters."""
    texts = pc.replace_substring_regex(pc.utf8_lower(texts.fill_null("")), r"[^\pL\pM\pN\pZ]+", " ")
    texts = pc.replace_substring_regex(texts, UNSPACED_CHARACTER + "{1,2}", r" \0 ")
    return pc.utf8_split_whitespace(pc.utf8_trim_whitespace(texts))


def _word_vectors(words: pa.Array) -> csr_array:
    """Lines × words, weighted by inverse document frequency, with rows of unit length."""
    stems = pc.utf8_slice_codeunits(words.flatten(), 0, STEM).dictionary_encode()
    cells = pc.list_parent_indices(words).to_numpy(), stems.indices.to_numpy()
    vectors = csr_array((np.ones(len(stems)), cells), (len(words), len(stems.dictionary)))
    vectors.data = np.log(len(words) / np.bincount(vectors.indices)[vectors.indices])
    norms = np.sqrt(vectors.power(2).sum(axis=1))
    vectors.data /= np.repeat(np.where(norms > 0, norms, 1), np.diff(vectors.indptr))
    return vectors


def _cohesion(vectors: csr_array) -> Floats:
    count = vectors.shape[0]
    if count <= 2 * REACH or not _is_running_text(vectors):
        return np.full(count, np.nan)
    # A pair of lines counts towards every gap between the two.
    changes = np.zeros((2, count + 1))
    for lag in range(1, REACH + 1):
        own = _cosines(vectors, lag)
        pairs = np.stack([own, np.ones_like(own)]) / lag
        changes[:, 1 : count - lag + 1] += pairs
        changes[:, lag + 1 :] -= pairs
    sums, weights = changes.cumsum(axis=1)[:, 1:-1]
    return np.concatenate([[0], (sums / weights).clip(min=0)])


def _is_running_text(vectors: csr_array) -> bool:
    shuffled = vectors[seeded_permutation(vectors.shape[0])]
    # Square roots keep a few nearly equal lines from deciding.
    near = np.sqrt(np.concatenate([_cosines(vectors, lag) for lag in range(1, 3)]))
    far = np.sqrt(np.concatenate([_cosines(shuffled, lag) for lag in range(1, 5)]))
    error = np.sqrt(near.var() / len(near) + far.var() / len(far))
    return bool(near.mean() - far.mean() > RUNNING_TEXT_Z * error + TIE_TOLERANCE)


def _cosines(vectors: csr_array, lag: int) -> Floats:
    return (vectors[:-lag] * vectors[lag:]).sum(axis=1)
