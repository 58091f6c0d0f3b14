"""Times the lexical metrics on one core, and `mtassay score`, against sacrebleu and others.

Each input is one engine's whole output. Several engines would share their reference's tokens,
which flatters us.
"""

import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import bleuscore
import cer
import fastchrf
import jiwer
from sacrebleu.metrics import BLEU, CHRF, TER
from sacrebleu.tokenizers.tokenizer_zh import TokenizerZh

import mtassay
from benchmarks.corpora import in_ideographs
from benchmarks.harness import DATA, MTASSAY, Result, cpu_seconds, lines, run_process

ONE_CORE = {"NUMBA_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"}
REPEATS = 7
# A peer that takes longer than this is timed once.
QUICK_SECONDS = 0.5
PROCESS_LINES = 1000
# sacrebleu's TER is ten times slower on characters than on words.
CHINESE_LINES = 300
# The peers whose times count towards "five in one call".
USUAL_PEERS = {"sacrebleu", "jiwer", "cer"}


@dataclass(frozen=True)
class Sample:
    name: str
    language: str
    outputs: list[str]
    references: list[str]

    @classmethod
    def read(cls, name: str, corpus: str, engine: str) -> Sample:
        folder = DATA / corpus
        files = folder / "engines" / f"{engine}.txt", min((folder / "references").iterdir())
        return cls(name, corpus.rpartition("-")[2], *(lines(file) for file in files))

    @property
    def pairs(self) -> Iterator[tuple[str, str]]:
        return zip(self.outputs, self.references, strict=True)


def measure() -> Iterator[Result]:
    sentences = Sample.read("flores en-sk", "flores/corpora/devtest.en-sk", "google")
    paragraphs = Sample.read("wmt24 en-cs", "wmt24/corpora/wmttest2024.en-cs", "GPT-4")
    arabic = Sample.read("flores en-ar", "flores/corpora/devtest.en-ar", "google")
    chinese = as_chinese(sentences)
    with patch.dict(os.environ, ONE_CORE):
        yield from table(sentences, ter_target=100, five_target=40)
        yield from table(paragraphs, ter_target=200, five_target=80)
        yield from table(arabic, ter_target=100, five_target=40)
        yield from table(first(chinese, CHINESE_LINES), ter_target=100, five_target=40)
    for sample, repeats in ((sentences, 3), (arabic, 3), (chinese, 1)):
        yield whole_process(first(sample, PROCESS_LINES), repeats)


def table(sample: Sample, ter_target: float, five_target: float) -> Iterator[Result]:
    unspaced = sample.language == "zh"
    ter = partial(TER, normalized=unspaced, asian_support=unspaced)
    bleu = partial(BLEU, effective_order=True, trg_lang=sample.language)
    peers: list[tuple[str, str, Callable[[Sample], object], float]] = [
        ("ter", "sacrebleu", partial(by_sacrebleu, ter), ter_target),
        ("chrf", "sacrebleu", partial(by_sacrebleu, CHRF), 30),
        ("chrf", "fastchrf", by_fastchrf, 10),
        ("bleu", "sacrebleu", partial(by_sacrebleu, bleu), 10),
        ("bleu", "bleuscore", by_bleuscore, 2),
    ]
    # These peers split only at spaces, so on Chinese they would not do the same work.
    if not unspaced:
        peers += [
            ("wer", "jiwer", by_jiwer, 4),
            ("character", "cer", by_cer, 8),
        ]
    usual = {}
    for metric, peer, work, target in peers:
        seconds = cpu_seconds(partial(work, sample), repeats=1)
        if seconds < QUICK_SECONDS:
            seconds = min(seconds, cpu_seconds(partial(work, sample)))
        if peer in USUAL_PEERS:
            usual[metric] = seconds
        yield Result(metric, sample.name, ours(sample, [metric]), peer, seconds, target)
    feature, seconds = f"{len(usual)} in one call", ours(sample, list(usual))
    yield Result(feature, sample.name, seconds, "their sum", sum(usual.values()), five_target)


def ours(sample: Sample, metrics: list[str]) -> float:
    def work() -> object:
        scores = mtassay.score(sample.outputs, [sample.references], metrics, sample.language)
        return scores.segment_scores()

    return cpu_seconds(work, REPEATS)


def by_sacrebleu(build: Callable[[], BLEU | CHRF | TER], sample: Sample) -> object:
    # A new metric has a new tokeniser, which finds nothing of an earlier repeat in its cache.
    metric = build()
    return [metric.sentence_score(output, [reference]) for output, reference in sample.pairs]


def by_fastchrf(sample: Sample) -> object:
    return fastchrf.pairwise_chrf([[x] for x in sample.outputs], [[x] for x in sample.references])


def by_bleuscore(sample: Sample) -> object:
    """The corpus score alone, which is its quickest call.

    Its one tokeniser is 13a, so Chinese is first split by sacrebleu's, as its users must do.
    """
    outputs, references = sample.outputs, sample.references
    if sample.language == "zh":
        outputs, references = (list(map(TokenizerZh(), side)) for side in (outputs, references))
    return bleuscore.compute([[line] for line in references], outputs)


def by_jiwer(sample: Sample) -> object:
    return [jiwer.wer(reference.lower(), output.lower()) for output, reference in sample.pairs]


def by_cer(sample: Sample) -> object:
    return [cer.calculate_cer(output.split(), line.split()) for output, line in sample.pairs]


def whole_process(sample: Sample, repeats: int) -> Result:
    with TemporaryDirectory() as folder:
        outputs, references = Path(folder, "outputs.txt"), Path(folder, "references.txt")
        outputs.write_text("\n".join(sample.outputs), encoding="utf-8")
        references.write_text("\n".join(sample.references), encoding="utf-8")
        pair = "-l", f"en-{sample.language}"
        asian = ["--ter-normalized", "--ter-asian-support"] if sample.language == "zh" else []
        peer = [sys.executable, "-m", "sacrebleu", references, "-i", outputs, *pair, *asian]
        commands = (
            [*MTASSAY, "score", outputs, "-r", references, *pair],
            [*peer, "-m", "bleu", "chrf", "ter"],
        )
        runs = [list(map(run_process, commands)) for _ in range(repeats)]
    (seconds, _), (peer_seconds, _) = map(min, zip(*runs, strict=True))
    return Result("mtassay score", sample.name, seconds, "sacrebleu", peer_seconds, target=2)


def first(sample: Sample, count: int) -> Sample:
    name = f"{sample.name}, {count:,} lines"
    return Sample(name, sample.language, sample.outputs[:count], sample.references[:count])


def as_chinese(sample: Sample) -> Sample:
    texts = (list(map(in_ideographs, side)) for side in (sample.outputs, sample.references))
    return Sample("flores in ideographs", "zh", *texts)
