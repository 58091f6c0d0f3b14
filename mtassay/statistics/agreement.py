"""The chance that a thorough human evaluation would order two engines as a metric does.

    agreement = logistic(|delta| / sqrt((sampling × standard error)² + (mismatch × deviation)²))

`deviation` is the standard deviation of the two engines' differences on single segments. The first
term is the luck of the test set, which more segments remove. The second is what the metric sees
differently from people, which they do not. A metric's scale cancels out.

`python -m benchmarks.agreement` fits the coefficients by maximum likelihood to public corpora with
human ratings, and measures them on corpora left out. docs/answers.md has the results.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from mtassay.core.arrays import Floats


class Coefficients(NamedTuple):
    sampling: float
    mismatch: float


# By kind of evidence. The checks have not been calibrated against people.
COEFFICIENTS = {
    "people": Coefficients(sampling=0.968, mismatch=0.0),
    "learned": Coefficients(sampling=0.801, mismatch=0.047),
    "lexical": Coefficients(sampling=1.493, mismatch=0.133),
}
# A few hundred pairs of engines cannot support a stronger claim.
MAX_AGREEMENT = 0.99


def agreement(
    delta: ArrayLike,
    standard_error: ArrayLike,
    deviation: ArrayLike,
    coefficients: Coefficients | None,
) -> Floats:
    """From 0.5 to 0.99; NaN without coefficients or a standard error."""
    gap = np.abs(np.asarray(delta, float))
    if coefficients is None:
        return np.full(gap.shape, np.nan)
    doubt = np.hypot(
        np.multiply(standard_error, coefficients.sampling),
        np.multiply(deviation, coefficients.mismatch),
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        log_odds = np.where(gap == 0, 0, gap / doubt)
    return np.minimum(expit(log_odds), MAX_AGREEMENT)
