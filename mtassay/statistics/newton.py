"""Maximising a concave likelihood. SciPy's optimisers take longer to import than this to run."""

from typing import Protocol

import numpy as np

from mtassay.core.arrays import Floats

MAX_STEPS = 60
MAX_HALVINGS = 40
GRADIENT_TOLERANCE = 1e-5
# Near the top, a good step may lose this share of the value to rounding.
ROUNDING = 1e-13


class Likelihood(Protocol):
    def value(self, parameters: Floats) -> float: ...

    def gradient(self, parameters: Floats) -> Floats: ...

    def hessian(self, parameters: Floats) -> Floats: ...


def maximum(likelihood: Likelihood, parameters: Floats) -> Floats:
    """Newton's method, halving any step that loses. With no maximum, it stops on the way up."""
    value = likelihood.value(parameters)
    for _ in range(MAX_STEPS):
        gradient = likelihood.gradient(parameters)
        if np.linalg.norm(gradient) < GRADIENT_TOLERANCE:
            break
        try:
            step = np.linalg.solve(-likelihood.hessian(parameters), gradient)
        except np.linalg.LinAlgError:
            break
        for share in 0.5 ** np.arange(MAX_HALVINGS):
            tried = parameters + share * step
            if (reached := likelihood.value(tried)) >= value - ROUNDING * abs(value):
                parameters, value = tried, reached
                break
    return parameters
