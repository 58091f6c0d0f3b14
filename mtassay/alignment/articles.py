"""Aligning one system's articles with the source. Text in, rows out: no file is touched."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from mtassay.alignment.aligner import align, sentences_of
from mtassay.alignment.corrections import Correction, corrected
from mtassay.alignment.evidence.words import Words
from mtassay.alignment.fragments import settled
from mtassay.alignment.io.dictionary import Dictionary
from mtassay.alignment.io.hunalign import align_with_hunalign
from mtassay.alignment.links import Link, listed
from mtassay.alignment.rows import kind, outcome
from mtassay.text.sentences import Ending, Text, split

LINK_COLUMNS = (
    *("article", "link", "source_sentences", "target_sentences", "kind", "confidence", "kept"),
    *("corrected", "segment", "source_text", "target_text"),
)
# Each article's paragraphs.
type Articles = Mapping[str, Sequence[str]]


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
    # False for a reference.
    scored: bool
    strict: bool
    hunalign: bool


class Aligned(NamedTuple):
    # Each row's segment and text.
    rows: list[tuple[int, str]]
    # As `LINK_COLUMNS`.
    links: list[tuple[Any, ...]]
    # The lines of the corrections that were made for another text.
    outdated: list[int]


def align_articles(job: Job) -> Aligned:
    pieces = {name: _pieces(job.source[name], job.languages[0]) for name in job.translation}
    sources = {name: text for name, (text, _) in pieces.items()}
    targets = [
        split(paragraphs, job.languages[1], eagerly=not job.hunalign)
        for paragraphs in job.translation.values()
    ]
    rows, records, outdated = [], [], []
    for name, found, cut in zip(sources, _links(job, sources, targets), targets, strict=True):
        segments = job.source[name]
        links, target = settled(found, pieces[name][1], cut)
        corrections = job.corrections.get(name, ())
        outdated += [each.line for each in corrections if not each.fits(target)]
        links = corrected(links, [each for each in corrections if each.fits(target)])
        kept, texts = outcome(links, target, scored=job.scored, strict=job.strict)
        rows += [(segments[sentence].number, text) for sentence, text in texts.items()]
        records += [
            (name, number + 1, *_record(link, kept[number], segments, target))
            for number, link in enumerate(links)
        ]
    return Aligned(sorted(rows), records, outdated)


def _pieces(segments: Sequence[Segment], language: str) -> tuple[Text, list[int]]:
    """The sentences of some segments, and the segment that each is from."""
    whole, owners = Text([], []), []
    for owner, segment in enumerate(segments):
        text = split([segment.text], language)
        last = Ending.PARAGRAPH if segment.ends_paragraph else Ending.SENTENCE
        whole.sentences.extend(text.sentences)
        whole.endings.extend([*text.endings[:-1], last])
        owners += [owner] * len(text)
    return whole, owners


def _links(job: Job, sources: Mapping[str, Text], targets: list[Text]) -> list[list[Link]]:
    if job.hunalign:
        return align_with_hunalign(list(sources.values()), targets, job.dictionary)
    expected = [_expected(job, sources, reference) for reference in job.references]
    further = []
    if expected:
        hints = [" ".join(texts) for texts in zip(*expected, strict=True)]
        further.append(Words(hints, sentences_of(targets)))
    return align(list(sources.values()), targets, job.dictionary, further, wary=job.scored)


def _expected(job: Job, sources: Mapping[str, Text], reference: Articles) -> list[str]:
    """A reference's words for each source sentence."""
    hints = {name: [""] * len(text) for name, text in sources.items()}
    names = [name for name in sources if reference.get(name)]
    texts = [split(reference[name], job.languages[1], eagerly=True) for name in names]
    found = align([sources[name] for name in names], texts, job.dictionary) if names else []
    for name, text, links in zip(names, texts, found, strict=True):
        for link in links:
            # Sentences that the reference merged share its text by their lengths.
            rest = text.joined(link.target)
            sizes = [len(sources[name].sentences[sentence]) for sentence in link.source]
            for place, sentence in enumerate(link.source):
                cut = len(rest) * sizes[place] // sum(sizes[place:])
                hints[name][sentence], rest = rest[:cut], rest[cut:]
    return [hint for article in hints.values() for hint in article]


def _record(link: Link, kept: bool, segments: Sequence[Segment], target: Text) -> tuple[Any, ...]:
    return (
        *(listed(link.source), listed(link.target), kind(link), link.confidence, kept),
        link.corrected,
        segments[link.source[0]].number if link.source else None,
        " ".join(segments[sentence].text for sentence in link.source),
        target.joined(link.target),
    )
