"""The oracle is pandas' `factorize`."""

import numpy as np
import pandas as pd

from mtassay.kernels.hashing import Factorizer


def test_hashes_are_numbered_as_pandas_numbers_them_however_the_table_grows():
    rng = np.random.default_rng(0)
    pool = rng.integers(-(2**63), 2**63 - 1, 50_000)
    batches = [rng.choice(pool, size) for size in (0, 1, 7, 0, 3000, 90_000, 5)]
    factorizer = Factorizer()
    found = np.concatenate([factorizer.codes(batch) for batch in batches])
    codes, keys = pd.factorize(np.concatenate(batches))
    assert found.tolist() == codes.tolist()
    assert factorizer.keys.tolist() == keys.tolist()
