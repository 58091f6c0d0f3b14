"""Repeated-measures ANOVA, Mauchly's test and paired t-tests, on arrays of conditions × segments.

statsmodels' AnovaRM fits a column for every segment, so that one metric on 800 segments takes 3 s,
and it has no test of sphericity. pingouin has one, but is GPL.
"""

import numpy as np
import pandas as pd
from scipy.special import chdtrc, fdtrc, stdtr

from mtassay.core.arrays import Floats
from mtassay.statistics.corrections import bonferroni

# A difference below this share of the largest score is rounding error.
ROUNDING = 1e-10
# An eigenvalue below this share of the largest is zero, as when two engines are identical.
SINGULAR = 1e-13


def repeated_anova(table: Floats) -> dict[str, float]:
    """The F test of levels × segments, or of the interaction in levels × levels × segments."""
    *levels, segments = table.shape
    weights = np.ones((1, 1))
    for count in levels:
        weights = np.asarray(np.kron(weights, _contrasts(count)))
    contrasts = weights @ table.reshape(-1, segments)
    df1 = len(contrasts)
    df2 = df1 * (segments - 1)
    means = contrasts.mean(axis=1)
    contrasts -= means[:, None]
    covariance = contrasts @ contrasts.T / (segments - 1)
    effect, error = means @ means, np.trace(covariance)
    noise = (ROUNDING * np.abs(table).max()) ** 2
    if error <= noise:
        # F is 0/0 or infinite: the levels differ by nothing, or by the same on every segment.
        p = float(effect <= noise)
        size = np.nan if effect <= noise else 1.0
        return {"df1": df1, "df2": df2, "p_value": p, "p_gg": p, "partial_eta_squared": size}
    f = segments * effect / error
    epsilon = error**2 / (df1 * np.square(covariance).sum())
    return {
        "f": f,
        "df1": df1,
        "df2": df2,
        "p_value": fdtrc(df1, df2, f),
        **_sphericity(covariance, segments),
        "epsilon_gg": epsilon,
        "p_gg": fdtrc(df1 * epsilon, df2 * epsilon, f),
        "partial_eta_squared": f * df1 / (f * df1 + df2),
    }


def mauchly(log_w: float, segments: int, contrasts: int) -> dict[str, float]:
    """Mauchly's test from ln W, with the second-order term of the chi-square approximation."""
    d, n = contrasts, segments - 1
    factor = 1 - (2 * d**2 + d + 2) / (6 * d * n)
    chi2 = max(-n * factor * log_w, 0.0)
    df = d * (d + 1) // 2 - 1
    weight = (d + 2) * (d - 1) * (d - 2) * (2 * d**3 + 6 * d**2 + 3 * (d + 1) + 2)
    weight_of_second = weight / (288 * (n * d * factor) ** 2)
    first, second = chdtrc([df, df + 4], chi2)
    return {
        "mauchly_w": np.exp(log_w),
        "mauchly_chi2": chi2 if np.isfinite(chi2) else np.nan,
        "mauchly_df": df,
        "mauchly_p": min(first + weight_of_second * (second - first), 1.0),
    }


def paired_t_tests(table: Floats) -> pd.DataFrame:
    """A test of each pair of rows, in the order of `np.triu_indices`."""
    segments, moments = table.shape[1], []
    for row in range(len(table) - 1):
        differences = table[row] - table[row + 1 :]
        means = differences.mean(axis=1)
        differences -= means[:, None]
        moments.append([means, np.einsum("ij,ij->i", differences, differences)])
    mean, squares = np.hstack(moments)
    sd = np.sqrt(squares / (segments - 1))
    noise = ROUNDING * np.abs(table).max()
    t = mean / np.where(sd > noise, sd / np.sqrt(segments), np.nan)
    p = np.where(sd > noise, 2 * stdtr(segments - 1, -np.abs(t)), np.abs(mean) <= noise)
    tests = pd.DataFrame({"mean_difference": mean, "t": t, "df": segments - 1, "p_raw": p})
    return tests.assign(p_bonferroni=bonferroni(p))


def _sphericity(covariance: Floats, segments: int) -> dict[str, float]:
    contrasts = len(covariance)
    if contrasts == 1:
        return {"mauchly_w": 1.0, "mauchly_p": 1.0}
    if segments <= contrasts:
        return {}
    eigenvalues = np.linalg.eigvalsh(covariance)
    if eigenvalues[0] <= SINGULAR * eigenvalues[-1]:
        return mauchly(-np.inf, segments, contrasts)
    # In logarithms, since the determinant of many engines underflows.
    return mauchly(np.log(eigenvalues / eigenvalues.mean()).sum(), segments, contrasts)


def _contrasts(levels: int) -> Floats:
    """Orthonormal rows that each sum to zero."""
    basis, _ = np.linalg.qr(np.ones((levels, 1)), mode="complete")
    return basis[:, 1:].T
