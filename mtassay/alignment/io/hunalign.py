"""Aligning sentences with the external Hunalign program instead of the built-in aligner."""

import math
import shutil
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from mtassay.alignment.io.dictionary import Dictionary
from mtassay.alignment.links import CONFIDENT, Link
from mtassay.core.errors import InputError
from mtassay.text.sentences import SplitText
from mtassay.text.words import HUNALIGN_TOKEN

# Hunalign's score is not a probability. A logistic curve of this slope maps 0 to CONFIDENT.
SLOPE = 4.0
_ARGUMENTS = ("-utf", "-realign", "-batch", "dictionary", "batch")


def align_with_hunalign(
    sources: Sequence[SplitText], targets: Sequence[SplitText], dictionary: Dictionary
) -> list[list[Link]]:
    program = shutil.which("hunalign")
    if program is None:
        raise InputError(
            "the program hunalign is not on PATH; build it from "
            "https://github.com/danielvarga/hunalign, or use the builtin aligner"
        )
    with TemporaryDirectory() as name:
        folder = Path(name)
        _write_batch(folder, sources, targets, dictionary)
        command = [str(Path(program).absolute()), *_ARGUMENTS]
        run = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
        if run.returncode:
            raise InputError(f"hunalign failed: {run.stderr.strip().rpartition('\n')[2]}")
        return [
            _links(folder / f"{number}.ladder", len(source), len(target))
            for number, (source, target) in enumerate(zip(sources, targets, strict=True))
        ]


def _write_batch(
    folder: Path, sources: Sequence[SplitText], targets: Sequence[SplitText], dictionary: Dictionary
) -> None:
    files = {
        "dictionary": [f"{_tokens(target)} @ {_tokens(source)}" for source, target in dictionary],
        "batch": [f"{n}.source\t{n}.target\t{n}.ladder" for n in range(len(sources))],
    }
    for side, texts in (("source", sources), ("target", targets)):
        for number, text in enumerate(texts):
            files[f"{number}.{side}"] = [_tokens(sentence) or "." for sentence in text.sentences]
    for name, lines in files.items():
        (folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def _tokens(text: str) -> str:
    return " ".join(HUNALIGN_TOKEN.findall(text.lower().replace("@", " ")))


def _links(ladder: Path, height: int, width: int) -> list[Link]:
    """Hunalign writes no ladder for texts of very unequal sizes; no sentence is then linked."""
    rungs = _rungs(ladder, height, width)
    links = []
    for (i, j, confidence), (next_i, next_j, _) in pairwise(rungs):
        source, target = range(i, next_i), range(j, next_j)
        if source and target and len(rungs) > 2:
            links.append(Link(source, target, confidence))
        else:
            links += [Link(range(k, k + 1), target[:0], confidence) for k in source]
            links += [Link(range(next_i, next_i), range(k, k + 1), confidence) for k in target]
    return links


def _rungs(ladder: Path, height: int, width: int) -> list[tuple[int, int, float]]:
    """Hunalign's rungs with their confidence, between two more at the texts' start and end."""
    with suppress(ValueError):
        lines = map(str.split, ladder.read_text().splitlines() if ladder.exists() else [])
        written = [(int(i), int(j), _confidence(float(score))) for i, j, score in lines]
        rungs = [(0, 0, 0.0), *written, (height, width, 0.0)]
        if all(a[0] <= b[0] and a[1] <= b[1] and not math.isnan(a[2]) for a, b in pairwise(rungs)):
            return rungs
    raise InputError("hunalign wrote a ladder that does not fit the texts; use the builtin aligner")


def _confidence(score: float) -> float:
    log_odds = math.log(CONFIDENT / (1 - CONFIDENT)) + SLOPE * score
    return (1 + math.tanh(log_odds / 2)) / 2
