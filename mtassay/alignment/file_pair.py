"""Reading and aligning two files for `mtassay align`: running text, or a sentence on each line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from pathlib import Path

from mtassay.alignment.aligner import align
from mtassay.alignment.evidence.embedding_scorer import EmbeddingScorer
from mtassay.alignment.fragments import merge_fragments
from mtassay.alignment.io.dictionary import Dictionary
from mtassay.alignment.io.hunalign import align_with_hunalign
from mtassay.alignment.links import Link
from mtassay.core.errors import InputError
from mtassay.core.limits import check_sentences
from mtassay.reading.articles.files import MARKED_UP_SUFFIXES, read_article
from mtassay.text.decoding import read_lines, without_final_blanks
from mtassay.text.sentences import Ending, SplitText, presplit, split

# In a file of sentences, these lines end a paragraph. The second is Hunalign's.
PARAGRAPH_MARKS = ("", "<p>")


@dataclass(frozen=True)
class AlignmentMethod:
    dictionary: Dictionary
    encoder: str | None = None
    hunalign: bool = False

    def links(self, source: SplitText, target: SplitText) -> list[Link]:
        if self.hunalign:
            return align_with_hunalign([source], [target], self.dictionary)[0]
        extra_scorers = []
        if self.encoder:
            from mtassay.models.encoding import embed_sentences

            sides = [[text.strip() for text in side.sentences] for side in (source, target)]
            vectors = [embed_sentences(self.encoder, side) for side in sides]
            extra_scorers.append(EmbeddingScorer(sides, vectors))
        return align([source], [target], self.dictionary, extra_scorers)[0]


@dataclass(frozen=True)
class AlignedTexts:
    source: SplitText
    target: SplitText
    links: list[Link]
    languages: Sequence[str]


def align_files(
    paths: Sequence[Path], languages: Sequence[str], encoding: str | None, method: AlignmentMethod
) -> AlignedTexts:
    """Read the text of two articles, split it into sentences, and align those."""
    source = split(read_article(paths[0], languages[0], encoding), languages[0])
    paragraphs = read_article(paths[1], languages[1], encoding)
    fragments = split(paragraphs, languages[1], eagerly=not method.hunalign)
    links, target = merge_fragments(method.links(source, fragments), range(len(source)), fragments)
    return AlignedTexts(source, target, links, languages)


def align_lines(
    paths: Sequence[Path], languages: Sequence[str], encoding: str | None, method: AlignmentMethod
) -> AlignedTexts:
    """Align two files that have a sentence on each line. A sentence's number is its line's."""
    sides = [_read_sentences(*side, encoding) for side in zip(paths, languages, strict=True)]
    numbers = [[k for k, line in enumerate(side) if line not in PARAGRAPH_MARKS] for side in sides]
    source, target = texts = list(map(presplit, sides))
    del sides
    links = method.links(*map(_without_marks, texts, numbers, strict=True))
    line_links = _by_line(links, numbers, [len(source), len(target)])
    return AlignedTexts(source, target, list(line_links), languages)


def _read_sentences(path: Path, language: str, encoding: str | None) -> list[str]:
    reader = read_article if path.suffix.lower() in MARKED_UP_SUFFIXES else read_lines
    lines = without_final_blanks(reader(path, language, encoding))
    check_sentences(len(lines) - sum(map(lines.count, PARAGRAPH_MARKS)), path)
    if all(line in PARAGRAPH_MARKS for line in lines):
        raise InputError("holds no running text", path)
    return lines


def _without_marks(lines: SplitText, numbers: list[int]) -> SplitText:
    endings = [Ending.PARAGRAPH if b > a + 1 else Ending.SENTENCE for a, b in pairwise(numbers)]
    return SplitText([lines.sentences[number] for number in numbers], [*endings, Ending.SENTENCE])


def _by_line(links: list[Link], numbers: list[list[int]], counts: list[int]) -> Iterator[Link]:
    """Number the links' sentences by line, and give the paragraph marks links of their own."""
    done = [0, 0]
    for link in links:
        spans = [
            range(lines[span[0]], lines[span[-1]] + 1) if span else range(at, at)
            for span, lines, at in zip(link[:2], numbers, done, strict=True)
        ]
        yield from _mark_links(done, [span.start for span in spans])
        yield link._replace(source=spans[0], target=spans[1])
        done = [span.stop for span in spans]
    yield from _mark_links(done, counts)


def _mark_links(starts: list[int], stops: list[int]) -> Iterator[Link]:
    for pair in zip_longest(*map(range, starts, stops, strict=True)):
        source, target = (
            range(stop, stop) if line is None else range(line, line + 1)
            for line, stop in zip(pair, stops, strict=True)
        )
        yield Link(source, target, 1.0)
