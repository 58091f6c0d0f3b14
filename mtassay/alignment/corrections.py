"""Applying the links that a user has set by hand in `links.csv` over the aligner's own."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from mtassay.alignment.links import Link
from mtassay.text.sentences import SplitText


class Correction(NamedTuple):
    source: range
    target: range
    # The text that the user corrected; empty if links.csv does not quote it.
    target_text: str
    line: int

    def matches(self, target: SplitText) -> bool:
        """False if the sentences no longer have the text that the correction quotes."""
        if not self.target_text:
            return True
        now = target.join(self.target) if self.target.stop <= len(target) else ""
        return _letters(now) == _letters(self.target_text)

    def links(self) -> list[Link]:
        if self.source and self.target:
            return [Link(self.source, self.target, 1.0, corrected=True)]
        return _unlinked(self.source, self.target, Link(range(0), range(0), 1.0, corrected=True))


class BadCorrection(Exception):
    """Its arguments are the cause and the line, to which the caller adds the file."""


def apply_corrections(links: Sequence[Link], corrections: Sequence[Correction]) -> list[Link]:
    """Insert the user's links, and take their sentences out of the aligner's links."""
    sources = _by_sentence(corrections, "source", links[-1].source.stop)
    targets = _by_sentence(corrections, "target", links[-1].target.stop)
    result = []
    for link in links:
        rest = _remainder(link, sources, targets)
        starting = [sources[k] for k in link.source if k in sources and sources[k].source[0] == k]
        starting += [
            targets[k]
            for k in link.target
            if k in targets and not targets[k].source and targets[k].target[0] == k
        ]
        own = [each for correction in starting for each in correction.links()]
        result += sorted([*rest, *own], key=lambda each: (not each.source, each.source.start))
    return result


def _remainder(link: Link, sources: Collection[int], targets: Collection[int]) -> list[Link]:
    source = [k for k in link.source if k not in sources]
    target = [k for k in link.target if k not in targets]
    if (len(source), len(target)) == (len(link.source), len(link.target)):
        return [link]
    if all(side and side[-1] - side[0] < len(side) for side in (source, target)):
        spans = range(source[0], source[-1] + 1), range(target[0], target[-1] + 1)
        return [Link(*spans, link.confidence)]
    # Nothing is known of a sentence that lost its partner. Mark it merged, so it is not scored.
    return _unlinked(source, target, Link(range(0), range(0), 0.0, 1.0, 1.0))


def _unlinked(source: Sequence[int], target: Sequence[int], template: Link) -> list[Link]:
    omitted = [template._replace(source=range(k, k + 1)) for k in source]
    return omitted + [template._replace(target=range(k, k + 1)) for k in target]


def _by_sentence(corrections: Sequence[Correction], side: str, count: int) -> dict[int, Correction]:
    by_sentence: dict[int, Correction] = {}
    for correction in corrections:
        for sentence in getattr(correction, side):
            if sentence >= count:
                cause = f"the article has only {count} {side} sentences"
                raise BadCorrection(cause, correction.line)
            first = by_sentence.setdefault(sentence, correction)
            if (first.source, first.target) != (correction.source, correction.target):
                cause = f"{side} sentence {sentence + 1} is also linked on line {first.line}"
                raise BadCorrection(cause, correction.line)
    return by_sentence


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
