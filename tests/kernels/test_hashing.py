"""The oracle is pandas' `factorize`."""

import numpy as np
import pandas as pd

from mtassay.kernels.hashing import Factorizer
from mtassay.text.tokens import Tokens, characters_of


def test_hashes_are_numbered_as_pandas_numbers_them_however_the_table_grows():
    rng = np.random.default_rng(0)
    pool = rng.integers(-(2**63), 2**63 - 1, 50_000)
    batches = [rng.choice(pool, size) for size in (0, 1, 7, 0, 3000, 90_000, 5)]
    factorizer = Factorizer()
    found = np.concatenate([factorizer.codes(batch) for batch in batches])
    codes, keys = pd.factorize(np.concatenate(batches))
    assert found.tolist() == codes.tolist()
    assert factorizer.keys.tolist() == keys.tolist()


def test_words_whose_hashes_collide_keep_their_own_ids():
    # Among this many words, dozens of pairs share a 32-bit hash.
    letters = np.random.default_rng(0).integers(ord("a"), ord("z") + 1, (600_000, 8), np.uint32)
    words = letters.view("U8").ravel().tolist() * 2
    tokens = Tokens.split(characters_of([" ".join(words)]))
    assert (tokens.ids == pd.factorize(np.array(words, object))[0]).all()
