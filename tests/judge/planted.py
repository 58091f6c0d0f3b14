"""Made-up translations whose quality is known: the fewer spoilt words, the better."""

import random

import pandas as pd

from mtassay.judge.dataset import PairDataset, usable_pairs
from mtassay.judge.features.outputs import Outputs
from mtassay.judge.settings import JudgeSettings

# Each engine's share of spoilt words.
ENGINES = {"good": 0.1, "fair": 0.25, "poor": 0.4}
SYSTEMS = pd.DataFrame(
    {"system": [*ENGINES], "engine": [*ENGINES], "approach": ["nmt", "smt", "smt"]}
)
ARTICLE_LENGTH = 5


def corpus(segments=120, seed=0):
    """Sources, references, outputs and judgements. People mind only repeated words."""
    draw = random.Random(seed)
    words = ["".join(draw.choices("aeioudlmnrst", k=draw.randint(2, 8))) for _ in range(60)]
    sources, references, outputs, scores = [], [], {name: [] for name in ENGINES}, []
    for segment in range(1, segments + 1):
        reference = draw.sample(words, 10)
        sources.append(" ".join(word[::-1].upper() for word in reference))
        references.append(" ".join(reference))
        for name, rate in ENGINES.items():
            text = [draw.choice(words) if draw.random() < 0.3 else word for word in reference]
            repeated = [draw.random() < rate for _ in text]
            outputs[name].append(
                " ".join(
                    f"{w} {w}" if twice else w for w, twice in zip(text, repeated, strict=True)
                )
            )
            scores.append((segment, name, "r1", None, None, -sum(repeated)))
    columns = ["segment", "system", "rater", "ranking", "rank", "score"]
    return (
        sources,
        references,
        outputs,
        pd.DataFrame(scores, columns=columns).astype({"rank": float}),
    )


def dataset(segments=120):
    sources, references, systems, judgements = corpus(segments)
    outputs = Outputs.of_lines("el", sources, [references], systems)
    outputs.segments["article"] = (outputs.segments.index // ARTICLE_LENGTH).astype(str)
    return outputs, PairDataset.of(outputs, usable_pairs("c", outputs, judgements, JudgeSettings()))


def files(settings="", segments=120, judged=100, name="news.en-el"):
    sources, references, outputs, judgements = corpus(segments)
    own = {
        "source.txt": sources,
        "references/ref.txt": references,
        "docs.txt": [f"article{n // ARTICLE_LENGTH}" for n in range(segments)],
        "judgements.csv": judgements[judgements["segment"] <= judged].to_csv(index=False),
        **{f"engines/{engine}.txt": lines for engine, lines in outputs.items()},
    }
    return {"mtassay.toml": settings, **{f"corpora/{name}/{k}": v for k, v in own.items()}}
