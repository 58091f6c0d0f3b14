"""`python -m benchmarks.traps`: how often screening and the tests are right on the real corpora.

Faults are planted in random stretches of text and random sets of engines. Equally good engines are
made by exchanging two real engines' outputs on a random half of the documents.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from benchmarks.harness import DATA, Result, cpu_seconds, lines
from mtassay.core.corpus import SOURCE, Corpus, Role, System
from mtassay.metrics.batch import Batch
from mtassay.metrics.lexical.chrf import Chrf
from mtassay.metrics.settings import ScoringSettings
from mtassay.screening.screen import find_faults
from mtassay.statistics import ranking
from mtassay.statistics.anova import AnovaDesign
from mtassay.statistics.dependence import describe_dependence
from mtassay.statistics.score_matrix import ScoreMatrix

SCREENING_TRIALS, NULL_TRIALS, ALPHA = 20, 500, 0.05
REFERENCE = "ref"


@dataclass(frozen=True)
class Texts:
    languages: str
    # The source, the reference, and then the engines.
    files: dict[str, list[str]]

    @classmethod
    def of(cls, folder: Path) -> Texts:
        files = {SOURCE: folder / "source.txt", REFERENCE: max(folder.glob("references/*.txt"))}
        files |= {path.stem: path for path in sorted(folder.glob("engines/*.txt"))}
        return cls(folder.suffix[1:], {name: lines(path) for name, path in files.items()})

    @property
    def engines(self) -> list[str]:
        return list(self.files)[2:]

    def part(self, random: np.random.Generator) -> Texts:
        """From 100 to 1,000 consecutive lines, with two or more of the engines."""
        count = len(self.files[SOURCE])
        size = min(count, random.integers(100, 1001))
        start = random.integers(count - size + 1)
        engines = random.permutation(self.engines)[: random.integers(2, len(self.engines) + 1)]
        names = [SOURCE, REFERENCE, *engines.tolist()]
        return replace(self, files={name: self.files[name][start : start + size] for name in names})

    def faults(self, **changed: list[str]) -> list[tuple[str, str, int | None]]:
        roles: dict[str, Role] = {REFERENCE: "reference"} | dict.fromkeys(self.engines, "engine")
        systems = tuple(System(name, role, Path(f"{name}.txt")) for name, role in roles.items())
        source, target = self.languages.split("-")
        corpus = Corpus("c", Path(), source, target, Path("source.txt"), systems)
        files = self.files | changed
        found = find_faults(corpus, lambda name: pa.array(files[name]))
        return [(fault.kind, fault.system, fault.line) for fault in found]


def screening_trial(texts: Texts, random: np.random.Generator) -> dict[str, bool]:
    files, engine = texts.files, texts.engines[0]
    count = len(files[SOURCE])
    results = {"false alarm": bool(texts.faults())}
    for label, name in ("output", engine), ("reference", REFERENCE), ("source", SOURCE):
        at, text = random.integers(count - 30), files[name]
        lost, added = [*text[:at], *text[at + 1 :], "End."], [*text[:at], "Note.", *text[at:-1]]
        found = texts.faults(**{name: lost if random.random() < 0.5 else added})
        named = [fault[:2] for fault in found[:1]] == [("shifted", name)]
        results[f"shifted {label}"] = named
        results[f"its line ({label})"] = named and abs((found[0][2] or 0) - 1 - at) <= 1
    for label, name in ("reference", REFERENCE), ("output", engine):
        found = texts.faults(**{SOURCE: files[name], name: files[SOURCE]})
        results[f"swapped {label}"] = found[:1] == [("swapped", name, 1)]
    for share in 0.25, 1:
        mixed = np.where(random.random(count) < share, files[engine], files[REFERENCE]).tolist()
        found = texts.faults(**{REFERENCE: mixed})
        results[f"{share:.0%} copied"] = ("own_reference", engine, None) in found
    return results


def null_rates(folder: Path, random: np.random.Generator) -> Iterator[dict[str, object]]:
    """For each design, the share of equal pairs that differ, and of real pairs after Holm."""
    texts, chrf = Texts.of(folder), Chrf(ScoringSettings(), None)
    references = [texts.files[REFERENCE]]
    statistics = np.array(
        [chrf.statistics(Batch.of(texts.files[e], references)) for e in texts.engines]
    )
    scores = np.array(list(map(chrf.segment_scores, statistics)))
    documents = pd.factorize(pd.Series(lines(folder / "docs.txt")))[0]
    every, sources = np.arange(len(documents)), np.array(texts.files[SOURCE], object)
    # The rows, their articles, and what the outputs are exchanged by.
    repeats = np.tile(random.choice(every, 10, replace=False), 30)
    designs = {
        "docs.txt": (every, documents, documents),
        "no docs.txt": (every, None, documents),
        "a third, no docs.txt": (
            np.flatnonzero(random.random(len(every)) < 1 / 3),
            None,
            documents,
        ),
        "shuffled": (random.permutation(every), None, every),
        "10 × 30": (repeats, None, every),
    }
    for design, (rows, articles, exchanged) in designs.items():
        segments = describe_dependence(sources[rows].tolist()).assign(article=articles)
        if len(rows) < len(every) and rows is not repeats:
            # A sample, as people rate: its lines keep their places in the whole text.
            segments = (
                describe_dependence(sources.tolist()).assign(segment=every, article=None).iloc[rows]
            )

        def matrix(engines: np.ndarray, rows=rows, segments=segments) -> ScoreMatrix:
            systems = pd.DataFrame({"system": list(map(str, range(len(engines)))), "age": 0})
            systems = systems.assign(own_reference=False, vendor=None, approach=None)
            cells = engines, rows
            return ScoreMatrix(REFERENCE, Chrf, systems, segments, scores[cells], statistics[cells])

        trials = []
        for _ in range(NULL_TRIALS):
            pair = random.choice(len(scores), (2, 1), replace=False)
            swapped = (random.random(len(every)) < 0.5)[exchanged[rows]]
            equal = matrix(np.where(swapped, pair, pair[::-1]))
            post_hoc = AnovaDesign.of(equal).post_hoc.iloc[0]
            tested = ranking.comparisons(equal, ALPHA).iloc[0]
            trials.append([tested["p_raw"], post_hoc["p_clustered"], post_hoc["p_raw"]])
        real = ranking.comparisons(matrix(np.arange(len(scores))[:, None]), ALPHA)
        rates = np.less(trials, ALPHA).mean(axis=0)
        yield dict(zip(["comparisons", "p_clustered", "post_hoc"], rates, strict=True)) | {
            "design": design,
            "real pairs": real["winner"].notna().mean(),
        }


def measure() -> Iterator[Result]:
    texts = Texts.of(DATA / "wmt16/corpora/newstest2016.en-de")
    yield Result("screening", "WMT16, 8 engines", cpu_seconds(texts.faults))
    yield Result(
        "repeats and cohesion",
        "WMT16",
        cpu_seconds(lambda: describe_dependence(texts.files[SOURCE])),
    )


def main() -> None:
    random = np.random.default_rng(0)
    # wmt24 is a part of wmt24_esa.
    found = sorted(path.parent for path in DATA.glob("*/corpora/*/engines"))
    folders = {f"{f.parts[-3]} {f.suffix[1:]}": f for f in found if f.parts[-3] != "wmt24"}
    screened = {}
    for name, folder in folders.items():
        texts = Texts.of(folder)
        trials = [screening_trial(texts.part(random), random) for _ in range(SCREENING_TRIALS)]
        screened[name] = pd.DataFrame(trials).mean()
    print((100 * pd.DataFrame(screened).T).round().to_string(), flush=True)
    rates = {
        name: pd.DataFrame(null_rates(folder, random)).set_index("design")
        for name, folder in folders.items()
        if (folder / "docs.txt").exists()
    }
    print((100 * pd.concat(rates)).round(1).to_string())


if __name__ == "__main__":
    main()
