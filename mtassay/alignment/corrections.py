"""The links that a user has set by hand, and how they override the aligner's."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from mtassay.alignment.links import Link
from mtassay.text.sentences import Text


class Correction(NamedTuple):
    source: range
    target: range
    # The translation that the user saw, or nothing if they did not say.
    target_text: str
    line: int

    def fits(self, target: Text) -> bool:
        """False once the translation has changed under it."""
        if not self.target_text:
            return True
        now = target.joined(self.target) if self.target.stop <= len(target) else ""
        return _letters(now) == _letters(self.target_text)

    def links(self) -> list[Link]:
        if self.source and self.target:
            return [Link(self.source, self.target, 1.0, corrected=True)]
        return _alone(self.source, self.target, Link(range(0), range(0), 1.0, corrected=True))


class BadCorrection(Exception):
    """Its arguments are the cause and the line, to which the caller adds the file."""


def corrected(links: Sequence[Link], corrections: Sequence[Correction]) -> list[Link]:
    """The user's links take their sentences from the aligner's, which keep what is left."""
    sources = _claimed(corrections, "source", links[-1].source.stop)
    targets = _claimed(corrections, "target", links[-1].target.stop)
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
    # Nothing is known of a sentence that has lost its partner: it may as well be merged.
    return _alone(source, target, Link(range(0), range(0), 0.0, 1.0, 1.0))


def _alone(source: Sequence[int], target: Sequence[int], pattern: Link) -> list[Link]:
    omitted = [pattern._replace(source=range(k, k + 1)) for k in source]
    return omitted + [pattern._replace(target=range(k, k + 1)) for k in target]


def _claimed(corrections: Sequence[Correction], side: str, count: int) -> dict[int, Correction]:
    claimed: dict[int, Correction] = {}
    for correction in corrections:
        for sentence in getattr(correction, side):
            if sentence >= count:
                cause = f"the article has only {count} {side} sentences"
                raise BadCorrection(cause, correction.line)
            first = claimed.setdefault(sentence, correction)
            if (first.source, first.target) != (correction.source, correction.target):
                cause = f"{side} sentence {sentence + 1} is also linked on line {first.line}"
                raise BadCorrection(cause, correction.line)
    return claimed


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
