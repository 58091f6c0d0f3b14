import numpy as np
import pandas as pd

from mtassay.text.tokens import Tokens, characters_of


def test_words_whose_hashes_collide_keep_their_own_ids():
    # Among this many words, dozens of pairs share a 32-bit hash.
    letters = np.random.default_rng(0).integers(ord("a"), ord("z") + 1, (600_000, 8), np.uint32)
    words = letters.view("U8").ravel().tolist() * 2
    tokens = Tokens.split(characters_of([" ".join(words)]))
    assert (tokens.ids == pd.factorize(np.array(words, object))[0]).all()
