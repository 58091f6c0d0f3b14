"""Parallel texts in made-up languages, whose true links are known."""

import random

LATIN = "abdefghiklmnoprstuvz"
ARABIC = "ابتجحدرزسشصطعفقكلمنهوي"
HAN = "".join(map(chr, range(0x4E00, 0x5200)))
VOCABULARY = 1500


def language(alphabet, seed):
    draw = random.Random(seed)
    sizes = (1, 2) if alphabet == HAN else (4, 9)
    return ["".join(draw.choices(alphabet, k=draw.randint(*sizes))) for _ in range(VOCABULARY)]


def meanings(count, seed=0):
    draw = random.Random(seed)
    weights = [1 / rank for rank in range(3, VOCABULARY + 3)]
    lengths = [4 + int(draw.gammavariate(2, 6)) for _ in range(count)]
    return [draw.choices(range(VOCABULARY), weights, k=length) for length in lengths]


def spell(meaning, words):
    if words[0][0] in HAN:
        return "".join(words[word] for word in meaning) + "。"
    return " ".join(words[word] for word in meaning).capitalize() + "."


def parallel(count, alphabet=LATIN, seed=0):
    """Two lists of sentences that translate each other one by one, and share no word."""
    sense, ours, theirs = meanings(count, seed), language(LATIN, 1), language(alphabet, 2)
    return [spell(each, ours) for each in sense], [spell(each, theirs) for each in sense]


def halves(sentence):
    words = sentence.split()
    middle = len(words) // 2
    return [" ".join(words[:middle]) + ".", " ".join(words[middle:]).capitalize()]
