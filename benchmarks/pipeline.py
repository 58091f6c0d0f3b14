"""Times `mtassay run` on wmt16 against sacrebleu, jiwer and cer computing only the scores."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from sacrebleu.metrics import BLEU, CHRF, TER

from benchmarks.harness import DATA, MTASSAY, Result, cpu_seconds, run_process, workspace
from benchmarks.scoring import Sample, by_cer, by_jiwer, by_sacrebleu

CORPUS = "wmt16/corpora/newstest2016.en-de"
# They have no PER, METEOR or TERp, and no analyses.
PEERS = [
    *(
        partial(by_sacrebleu, partial(BLEU, effective_order=True, max_ngram_order=n))
        for n in (1, 2, 3, 4)
    ),
    *(partial(by_sacrebleu, metric) for metric in (CHRF, partial(CHRF, word_order=2), TER)),
    by_jiwer,
    by_cer,
]


def measure() -> Iterator[Result]:
    with workspace() as folder:
        # This also compiles the kernels, if need be.
        run_process([*MTASSAY, "demo", folder / "warm"])
        yield time_command("mtassay demo", "the sample", "demo", folder / "demo")
        project = DATA / "wmt16", "--out", folder / "out"
        seconds, megabytes = run_process([*MTASSAY, "run", *project])
        yield Result("first run", "wmt16", seconds, "their scores", peer_seconds(), 3, megabytes)
        yield time_command("rerun, no change", "wmt16", "run", *project)
        yield time_command("mtassay sql", "wmt16", "sql", "FROM leaderboard", *project)
        yield time_command("mtassay --help", "", "--help")


def time_command(feature: str, name: str, *arguments: str | Path) -> Result:
    seconds, megabytes = run_process([*MTASSAY, *arguments])
    return Result(feature, name, seconds, megabytes=megabytes)


def peer_seconds() -> float:
    engines = sorted((DATA / CORPUS / "engines").iterdir())
    samples = [Sample.read(engine.stem, CORPUS, engine.stem) for engine in engines]
    return sum(cpu_seconds(partial(peer, sample), 1) for sample in samples for peer in PEERS)
