"""Maximum-likelihood estimation by SciPy's trust-region Newton method, from exact derivatives."""

from typing import Protocol

from mtassay.core.arrays import Floats

# The radius is wide so that full Newton steps are tried first.
_OPTIONS = {"gtol": 1e-5, "initial_trust_radius": 100.0, "maxiter": 200}


class LogLikelihood(Protocol):
    def value(self, parameters: Floats) -> float: ...

    def gradient(self, parameters: Floats) -> Floats: ...

    def hessian(self, parameters: Floats) -> Floats: ...


def maximise(likelihood: LogLikelihood, start: Floats) -> Floats:
    """Return the parameters at the maximum or, if there is none, where the search stopped."""
    from scipy.optimize import minimize

    return minimize(
        lambda parameters: -likelihood.value(parameters),
        start,
        method="trust-exact",
        jac=lambda parameters: -likelihood.gradient(parameters),
        hess=lambda parameters: -likelihood.hessian(parameters),
        options=_OPTIONS,
    ).x
