"""Shared parts of the benchmarks: data paths, timers and the `Result` row.

A benchmark is a module of this package with a function `measure()` that yields `Result`s.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from unittest.mock import patch

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
WMT16 = DATA / "wmt16/corpora/newstest2016.en-de"
# For NLTK's METEOR, which then runs without WordNet, as ours does.
NO_SYNONYMS = SimpleNamespace(synsets=lambda _word: [])
MTASSAY = (sys.executable, "-m", "pipelines")
# A process inherits its parent's peak memory, so a small one starts what is measured.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, status)
"""


@dataclass(frozen=True)
class Result:
    feature: str
    input: str
    seconds: float
    peer: str | None = None
    peer_seconds: float | None = None
    # The least ratio of the peer's time to ours that we aim for.
    target: float | None = None
    megabytes: float | None = None
    # The time for each segment, divided by that at the size before: 1 is linear.
    growth: float | None = None


def cpu_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least processor time of some calls: a second core gives no advantage."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def run_process(command: Sequence[str | Path]) -> tuple[float, float]:
    """The wall-clock seconds and peak megabytes of a whole process."""
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *command]
    # Hunalign leaves a file where it is run.
    with TemporaryDirectory() as folder:
        result = subprocess.run(launch, cwd=folder, capture_output=True, text=True, check=True)
    seconds, kilobytes, status = result.stdout.split()
    # `check` and `gate` exit with 1 when they fail a text, but so does Python on an exception.
    if status not in ("0", "1") or "Traceback" in result.stderr:
        raise RuntimeError(f"{command} failed:\n{result.stderr}")
    return float(seconds), int(kilobytes) / 1024


@contextmanager
def workspace() -> Iterator[Path]:
    """A temporary folder. While it is in use, runs leave out the pretrained models."""
    with TemporaryDirectory() as folder, patch.dict(os.environ, MTASSAY_MODELS="off"):
        yield Path(folder)


def lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").removesuffix("\n").split("\n")
