"""Text as an array of code points, and back. It needs no Numba, which is slow to load."""

import numpy as np

from mtassay.core.arrays import Ids


def code_points(text: str) -> Ids:
    # NumPy holds strings as code points, and gives an empty one room for one.
    return np.array([text], str).view(np.int32)[: len(text)]


def from_code_points(codes: Ids) -> str:
    return str(codes.data, "utf-32-le", "surrogatepass")
