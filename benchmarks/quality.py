"""Times the quality checks against pofilter, and with spelling on a large file."""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.corpora import write_po
from benchmarks.harness import MTASSAY, WMT16, Result, cpu_seconds, lines, run_process
from mtassay import check
from mtassay.quality.registry import CHECKS
from mtassay.quality.settings import QualitySettings

# Each of pofilter's checks that we have too, with ours.
SHARED_CHECKS = {
    "blank": "empty",
    "unchanged": "untranslated",
    "doublewords": "repetitions",
    "printf": "placeholders",
    "pythonbraceformat": "placeholders",
    "xmltags": "tags",
    "urls": "urls",
    "emails": "urls",
    "numbers": "numbers",
    "brackets": "brackets",
    "doublequoting": "quotes",
    "startwhitespace": "outer_spaces",
    "endwhitespace": "outer_spaces",
    "puncspacing": "missing_spaces",
    "doublespacing": "doubled_spaces",
    "startcaps": "first_capital",
}
HOSTILE_CHARACTERS = 100_000
SMALL_FILE = 20


def pofilter(sources: Sequence[str], texts: Sequence[str], language: str) -> list[list[str]]:
    """The shared checks that each segment fails."""
    from translate.filters.checks import CheckerConfig, StandardChecker
    from translate.storage.base import TranslationUnit

    checker = StandardChecker(CheckerConfig(targetlanguage=language), limitfilters=[*SHARED_CHECKS])
    failures = []
    for source, text in zip(sources, texts, strict=True):
        unit = TranslationUnit(source)
        unit.target = text
        failures.append(list(checker.run_filters(unit)))
    return failures


def measure() -> Iterator[Result]:
    paths = [WMT16 / "references" / "ref.txt", *sorted(WMT16.glob("engines/*"))]
    texts = [line for path in paths for line in lines(path)]
    sources = lines(WMT16 / "source.txt") * len(paths)
    others = tuple(each.name for each in CHECKS if each.name not in SHARED_CHECKS.values())
    shared = QualitySettings(disable=others)
    size = f"wmt16, {len(texts):,} segments"
    # First, while no dictionary is loaded and no word is remembered.
    everything = cpu_seconds(lambda: check(texts, "de", sources), repeats=1)
    yield Result("Quality checks with spelling", size, everything)
    yield Result(
        "Quality checks that pofilter has",
        size,
        cpu_seconds(lambda: check(texts, "de", sources, settings=shared)),
        "pofilter",
        cpu_seconds(lambda: pofilter(sources, texts, "de"), repeats=1),
        target=5,
    )
    hostile = ["(", '"a ', "1,", "a&", "<a ", "Maria he ", "three item ", "teh  ", "{", "a."]
    long = [piece * (HOSTILE_CHARACTERS // len(piece)) for piece in hostile]
    seconds = cpu_seconds(lambda: check(long, "en", long[::-1]), repeats=1)
    yield Result("Quality checks", f"{len(long)} hostile lines of 100,000 characters", seconds)
    with tempfile.TemporaryDirectory() as folder:
        yield from small_files(Path(folder), sources[:SMALL_FILE], texts[:SMALL_FILE])


def small_files(folder: Path, sources: list[str], texts: list[str]) -> Iterator[Result]:
    """Whole processes. pofilter runs its default checks, and spelling only if it has Enchant."""

    def quickest(*command: str | Path) -> tuple[float, float]:
        return min(run_process(command) for _ in range(3))

    path = write_po(folder / "de.po", zip(sources, texts, strict=True))
    seconds, megabytes = quickest(*MTASSAY, "check", path, "-l", "en-de")
    script = Path(sys.executable).with_name("pofilter")
    peer, _ = quickest(script, "--language=de", path, folder / "failed.po")
    size = f"{len(texts)} lines"
    yield Result("mtassay check", f"{size}, de", seconds, "pofilter", peer, megabytes=megabytes)
    (folder / "en.txt").write_text("\n".join(sources), encoding="utf-8")
    seconds, megabytes = quickest(*MTASSAY, "check", folder / "en.txt", "-l", "en")
    yield Result("mtassay check", f"{size}, en", seconds, megabytes=megabytes)
