"""Times `mtassay align` as a whole process, against Hunalign if that is on PATH.

`python -m benchmarks.alignment [ENCODER]` prints the accuracy of both instead.
"""

import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import DATA, MTASSAY, Result, lines, run_process
from mtassay.alignment.file_pair import AlignmentMethod, align_lines
from mtassay.alignment.links import Link
from pipelines.printing import print_rows

TEXTS = {"textberg/dev": ("de", "fr"), "orwell/1984": ("ro", "en")}
REPEATS = 3
type Sentences = tuple[tuple[int, ...], ...]


def measure() -> Iterator[Result]:
    source, target = _paths("orwell/1984")
    with TemporaryDirectory() as name:
        folder = Path(name)
        peer = None
        if program := shutil.which("hunalign"):
            (dictionary := folder / "null.dic").touch()
            peer, _ = run_process([program, "-utf", "-realign", dictionary, source, target])
        seconds, megabytes = min(_align(source, target) for _ in range(REPEATS))
        hunalign = ("hunalign -realign", peer, 2) if peer else (None, None, None)
        yield Result("align", "orwell", seconds, *hunalign, megabytes)

        ours, theirs = lines(source), lines(target)
        cut = theirs[: len(theirs) * 35 // 100] + theirs[len(theirs) * 65 // 100 :]
        for label, texts in {"30% cut": (ours, cut), "ten times": (ours * 10, theirs * 10)}.items():
            paths = folder / "source.txt", folder / "target.txt"
            for path, text in zip(paths, texts, strict=True):
                path.write_text("\n".join(text), encoding="utf-8")
            seconds, megabytes = _align(*paths)
            yield Result("align", f"orwell, {label}", seconds, megabytes=megabytes)


def gold_links(path: Path) -> set[Sentences]:
    rows = (line.split("\t") for line in lines(path))
    return {tuple(tuple(int(k) for k in side.split(",") if k) for side in row) for row in rows}


def accuracy(links: Iterable[Link], gold: set[Sentences]) -> dict[str, float]:
    """Strict F1 counts exact links with both sides; the other figures, 1-to-1 links."""
    found = {(tuple(link.source), tuple(link.target)): link for link in links if all(link[:2])}
    gold = set(filter(all, gold))
    single, true = ({k for k in keys if len(k[0]) == len(k[1]) == 1} for keys in (found, gold))
    kept = {key for key in single if found[key].confident}
    return {
        "strict F1": 2 * len(gold & found.keys()) / (len(gold) + len(found)),
        "precision": len(single & true) / len(single),
        "recall": len(single & true) / len(true),
        "kept precision": len(kept & true) / len(kept),
        "kept recall": len(kept & true) / len(true),
    }


def _paths(name: str) -> tuple[Path, Path]:
    return DATA / f"alignment/{name}.src.txt", DATA / f"alignment/{name}.tgt.txt"


def _align(source: Path, target: Path) -> tuple[float, float]:
    options = ("-l", "ro-en", "--presplit", "--format", "ladder")
    return run_process([*MTASSAY, "align", source, target, *options])


def _print_accuracy(encoder: str | None = None) -> None:
    methods = {"builtin": AlignmentMethod([])}
    if shutil.which("hunalign"):
        methods["hunalign"] = AlignmentMethod([], hunalign=True)
    if encoder:
        methods[encoder] = AlignmentMethod([], encoder)
    rows = []
    for name, languages in TEXTS.items():
        gold = gold_links(DATA / f"alignment/{name}.gold.tsv")
        for label, method in methods.items():
            figures = accuracy(align_lines(_paths(name), languages, None, method).links, gold)
            rows.append((name, label, *figures.values()))
    print_rows(("text", "aligner", *figures), rows, "table", decimals=3)


if __name__ == "__main__":
    _print_accuracy(*sys.argv[1:])
