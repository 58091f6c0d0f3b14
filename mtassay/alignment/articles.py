"""Splitting, aligning and correcting one system's articles, into rows of translations and links.

References guide the alignment of an engine. All of it is in memory, so that a worker can do it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from mtassay.alignment.aligner import align, all_sentences
from mtassay.alignment.corrections import Correction, apply_corrections
from mtassay.alignment.evidence.lexical_scorer import LexicalScorer
from mtassay.alignment.fragments import merge_fragments
from mtassay.alignment.io.dictionary import Dictionary
from mtassay.alignment.io.hunalign import align_with_hunalign
from mtassay.alignment.links import Link
from mtassay.alignment.rows import LINK_FIELDS, article_rows, link_fields
from mtassay.text.sentences import Ending, SplitText, split

LINK_COLUMNS = (
    *("article", "link", *LINK_FIELDS, "kept", "corrected"),
    *("segment", "source_text", "target_text"),
)
# Each article's paragraphs.
type Articles = Mapping[str, Sequence[str]]
# The values of LINK_COLUMNS.
type LinkRow = tuple[Any, ...]


class Segment(NamedTuple):
    number: int
    text: str
    ends_paragraph: bool


@dataclass(frozen=True)
class Job:
    source: Mapping[str, Sequence[Segment]]
    translation: Articles
    # Human translations, which show what an engine's sentences should look like.
    references: Sequence[Articles]
    languages: tuple[str, str]
    dictionary: Dictionary
    corrections: Mapping[str, Sequence[Correction]]
    # False for a reference: see `rows`.
    is_scored: bool
    strict: bool
    hunalign: bool


def align_articles(job: Job) -> tuple[list[tuple[int, str]], list[LinkRow], list[int]]:
    """Return (segment, text) rows, the links, and the line numbers of outdated corrections."""
    split_source = {
        name: _source_sentences(job.source[name], job.languages[0]) for name in job.translation
    }
    sources = {name: text for name, (text, _) in split_source.items()}
    targets = [
        split(paragraphs, job.languages[1], eagerly=not job.hunalign)
        for paragraphs in job.translation.values()
    ]
    rows, link_rows, outdated = [], [], []
    for name, found, fragments in zip(sources, _links(job, sources, targets), targets, strict=True):
        segments = job.source[name]
        links, target = merge_fragments(found, split_source[name][1], fragments)
        corrections = job.corrections.get(name, ())
        outdated += [each.line for each in corrections if not each.matches(target)]
        links = apply_corrections(links, [each for each in corrections if each.matches(target)])
        kept, texts = article_rows(links, target, is_scored=job.is_scored, strict=job.strict)
        rows += [(segments[sentence].number, text) for sentence, text in texts.items()]
        for number, (link, is_kept) in enumerate(zip(links, kept, strict=True), 1):
            segment = segments[link.source[0]].number if link.source else None
            source = " ".join(segments[sentence].text for sentence in link.source)
            fields = *link_fields(link), is_kept, link.corrected, segment
            link_rows.append((name, number, *fields, source, target.join(link.target)))
    return sorted(rows), link_rows, outdated


def _source_sentences(segments: Sequence[Segment], language: str) -> tuple[SplitText, list[int]]:
    """Split segments into sentences, and give the index of each sentence's segment."""
    whole, segment_of = SplitText([], []), []
    for index, segment in enumerate(segments):
        text = split([segment.text], language)
        last = Ending.PARAGRAPH if segment.ends_paragraph else Ending.SENTENCE
        whole.sentences.extend(text.sentences)
        whole.endings.extend([*text.endings[:-1], last])
        segment_of += [index] * len(text)
    return whole, segment_of


def _links(
    job: Job, sources: Mapping[str, SplitText], targets: list[SplitText]
) -> list[list[Link]]:
    texts = list(sources.values())
    if job.hunalign:
        return align_with_hunalign(texts, targets, job.dictionary)
    by_reference = [_reference_hints(job, sources, reference) for reference in job.references]
    hints = [" ".join(parts) for parts in zip(*by_reference, strict=True)]
    extra_scorers = [LexicalScorer(hints, all_sentences(targets))] if by_reference else []
    return align(texts, targets, job.dictionary, extra_scorers, expect_omissions=job.is_scored)


def _reference_hints(job: Job, sources: Mapping[str, SplitText], reference: Articles) -> list[str]:
    """Align a reference, and return its text for each source sentence."""
    hints = {name: [""] * len(text) for name, text in sources.items()}
    names = [name for name in sources if reference.get(name)]
    texts = [split(reference[name], job.languages[1], eagerly=True) for name in names]
    found = align([sources[name] for name in names], texts, job.dictionary) if names else []
    for name, text, links in zip(names, texts, found, strict=True):
        for link in links:
            # Sentences that the reference merged share its text by their lengths.
            rest = text.join(link.target)
            sizes = [len(sources[name].sentences[sentence]) for sentence in link.source]
            for position, sentence in enumerate(link.source):
                end = len(rest) * sizes[position] // sum(sizes[position:])
                hints[name][sentence], rest = rest[:end], rest[end:]
    return [hint for article in hints.values() for hint in article]
