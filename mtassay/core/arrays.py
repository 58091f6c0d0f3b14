"""Type aliases for the NumPy arrays that the library passes around."""

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Integers = NDArray[np.intp]
type Flags = NDArray[np.bool_]
# Indices into a vocabulary or a list of texts, or Unicode code points.
type Ids = NDArray[np.int32]
# Where each row of a ragged array starts, followed by where the last one ends.
type Offsets = NDArray[np.int64]
