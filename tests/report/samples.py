"""A small project with everything that a report must get right."""

import random

MARKUP = "</script><img src=x onerror=alert(1)>"
# A file's name cannot hold a slash.
MARKUP_ENGINE = "<img src=x onerror=alert(1)>"
FORMULA = "=1+1"
RICH_TEXT = "<r><t>bold</t></r>"
MAIN = "a.en-de"
SEGMENTS = 40
# The one segment that the best engine gets wrong.
OUTLIER = 17
_WORDS = ["haus", "baum", "fluss", "stadt", "wagen", "tor", "see", "brücke", "weg", "straße"]


def project_files():
    rng = random.Random(0)
    reference = [" ".join(rng.sample(_WORDS, 8)) for _ in range(SEGMENTS)]
    reference[0] = "😀 haus baum fluss stadt"

    def corrupt(words):
        return [" ".join([*line.split()[:-words], *["xyz"] * words]) for line in reference]

    best, middling, worst = corrupt(1), corrupt(3), corrupt(5)
    best[OUTLIER - 1] = MARKUP
    worst[1:4] = [FORMULA, RICH_TEXT, "langerfluss " * 2800]
    source = [f"Sentence number {word}." for word in rng.choices(_WORDS, k=SEGMENTS)]
    source[OUTLIER - 1] = f"{MARKUP} source"
    articles = [f"news\t{MARKUP if line < SEGMENTS // 2 else FORMULA}" for line in range(SEGMENTS)]
    corpora = {
        MAIN: {
            "source": source,
            "docs": articles,
            "references/ref": reference,
            f"engines/{MARKUP_ENGINE}": best,
            f"engines/{FORMULA}": worst,
            "engines/my_engine@1": corrupt(2),
            "engines/my_engine@2": middling,
        },
        "tie.en-de": {
            "source": source,
            "references/ref": reference,
            **{f"engines/{name}": middling for name in ("left", "right")},
            "engines/last": corrupt(6),
        },
        "single.en-ar": {
            "source": ["Google opened an office."],
            "references/ref": ["Google افتتحت مكتبا جديدا"],
            "engines/only": ["Google افتتحت مكتبا"],
        },
        "unreferenced.en-de": {"source": source, "engines/only": middling},
        "waiting.en-de": {"source": source, "references/ref": reference},
    }
    # The best engine is so near the reference that it would be taken for its origin.
    settings = {"mtassay.toml": ["[analysis]", f'trusted = ["{MARKUP_ENGINE}"]']}
    return settings | {
        f"corpora/{corpus}/{name}.txt": lines
        for corpus, files in corpora.items()
        for name, lines in files.items()
    }
