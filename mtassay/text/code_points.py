"""Text as an array of code points, and back. It needs no Numba, which is slow to load."""

import numpy as np

from mtassay.core.arrays import Ids


def code_points(text: str) -> Ids:
    # NumPy stores strings as code points, but pads an empty string to length 1.
    return np.array([text], str).view(np.int32)[: len(text)]


def from_code_points(codes: Ids) -> str:
    return str(codes.data, "utf-32-le", "surrogatepass")
