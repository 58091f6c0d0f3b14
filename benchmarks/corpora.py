"""Writes the benchmarks' input: projects of any size spliced from real text, and PO files."""

import random
import re
import zlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import polib
from wordfreq import top_n_list

from benchmarks.harness import DATA, WMT16, lines

SEGMENTS_IN_ARTICLE = 20
VOCABULARY = 100_000
# The share of the segments that people have judged and post-edited, and the least number.
HUMAN_SHARE, MIN_HUMAN_SEGMENTS, RATERS = 0.1, 20, 5

TEXTS = {
    "sentences": WMT16,
    "paragraphs": DATA / "wmt24/corpora/wmttest2024.en-cs",
    "arabic": DATA / "flores/corpora/devtest.en-ar",
}
_WORD = re.compile(r"[^\W\d_]+")
_CHINESE_PUNCTUATION = str.maketrans(",.:?!()", "，。：？！（）", " ")


def write_project(folder: Path, kind: str, segments: int, engines: int) -> Path:
    """Each segment joins the first half of one real segment to the second half of another.

    Its longest word is replaced by a rare one, so that the vocabulary grows as real text's does.
    """
    real = TEXTS.get(kind, TEXTS["sentences"])
    corpus = folder / "corpora" / f"spliced.{'en-zh' if kind == 'chinese' else real.suffix[1:]}"
    source, reference = lines(real / "source.txt"), lines(next((real / "references").iterdir()))
    draw = random.Random(0)
    splices = [divmod(n, len(source)) for n in draw.sample(range(len(source) ** 2), segments)]

    def spliced(heads: list[str], tails: list[str]) -> Iterable[str]:
        return (_splice(heads[head], tails[tail]) for head, tail in splices)

    longest = [max(_WORD.findall(t), key=len, default="\0") for t in spliced(reference, reference)]
    drawn = draw.choices(top_n_list(real.suffix.partition("-")[2], VOCABULARY), k=segments)
    rare = [new.title() if old.istitle() else new for old, new in zip(longest, drawn, strict=True)]

    def translate(name: str, heads: list[str], tails: list[str]) -> None:
        texts = map(str.replace, spliced(heads, tails), longest, rare, strict=True)
        _write(corpus / name, map(in_ideographs, texts) if kind == "chinese" else texts)

    _write(corpus / "source.txt", spliced(source, source))
    _write(corpus / "docs.txt", (f"a{n // SEGMENTS_IN_ARTICLE}" for n in range(segments)))
    translate("references/ref.txt", reference, reference)
    outputs = [lines(path) for path in sorted((real / "engines").iterdir())]
    for engine in range(engines):
        lap, first = divmod(engine, len(outputs))
        translate(
            f"engines/e{engine:03}.txt", outputs[first], outputs[(first + lap) % len(outputs)]
        )
    return folder


def add_human_work(corpus: Path) -> None:
    """Make the first two engines versions of one, with made-up scores and timed post-edits."""
    draw = random.Random(0)
    reference = lines(corpus / "references/ref.txt")
    reference = reference[: max(MIN_HUMAN_SEGMENTS, int(len(reference) * HUMAN_SHARE))]
    judgements = ["segment,system,rater,score"]
    for version in (1, 2):
        system = f"e@{version}"
        path = (corpus / f"engines/e{version - 1:03}.txt").rename(corpus / f"engines/{system}.txt")
        edits = ["segment\ttext\ttranslator\tseconds"]
        for segment, (wanted, given) in enumerate(zip(reference, lines(path), strict=False), 1):
            score = 100 * len(set(wanted) & set(given)) / len(set(wanted) | set(given) | {" "})
            judgements.append(f"{segment},{system},r{segment % RATERS},{draw.gauss(score, 5):.0f}")
            text = _splice(given, wanted).replace('"', "") or wanted
            edits.append(f"{segment}\t{text}\tt{segment % RATERS}\t{draw.randint(5, 90)}")
        _write(corpus / f"post_edits/{system}.tsv", edits)
    _write(corpus / "judgements.csv", judgements)


def write_po(path: Path, pairs: Iterable[tuple[str, str]]) -> Path:
    """Write pairs of source and translation. Each has a context, so that sources may repeat."""
    catalogue = polib.POFile(wrapwidth=0)
    catalogue.metadata = {"Content-Type": "text/plain; charset=UTF-8"}
    for number, (source, text) in enumerate(pairs):
        catalogue.append(polib.POEntry(msgctxt=str(number), msgid=source, msgstr=text))
    catalogue.save(str(path))
    return path


def in_ideographs(line: str) -> str:
    """The data has no Chinese, so each German word becomes a Chinese word that is as frequent."""
    return _WORD.sub(lambda word: _chinese(word[0].lower()), line).translate(_CHINESE_PUNCTUATION)


@cache
def _chinese(word: str) -> str:
    ranks, words = _frequency_lists()
    return words[ranks.get(word, zlib.crc32(word.encode())) % len(words)]


@cache
def _frequency_lists() -> tuple[dict[str, int], list[str]]:
    ranks = {word: rank for rank, word in enumerate(top_n_list("de", VOCABULARY))}
    return ranks, [word for word in top_n_list("zh", VOCABULARY) if not word.isascii()]


def _splice(head: str, tail: str) -> str:
    first, second = head.split(), tail.split()
    return " ".join(first[: len(first) // 2] + second[len(second) // 2 :])


def _write(path: Path, texts: Iterable[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{text}\n" for text in texts), encoding="utf-8")
