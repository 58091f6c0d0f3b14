"""From links between pieces to links between segments and sentences.

A translation is cut at every full stop that may end a sentence, and the alignment settles which
of them do. A source segment may hold several sentences, which are aligned one by one.
"""

from collections.abc import Sequence
from itertools import accumulate

from mtassay.alignment.links import Link
from mtassay.text.sentences import Ending, Text


def settled(links: Sequence[Link], owners: Sequence[int], target: Text) -> tuple[list[Link], Text]:
    """The new links, and the target's sentences. `owners` has each source piece's segment."""
    fused: list[Link] = []
    for link in links:
        if fused and _belongs_to_last(link, fused[-1], owners, target):
            fused[-1] = _fused(fused[-1], link)
        else:
            fused.append(link)
    cuts = {link.target.stop for link in fused}
    ends = [end != Ending.DOUBTFUL or k + 1 in cuts for k, end in enumerate(target.endings)]
    numbers = [0, *accumulate(ends)]
    stops = [k + 1 for k, end in enumerate(ends) if end]
    text = Text(
        ["".join(target.sentences[a:b]) for a, b in zip([0, *stops], stops, strict=False)],
        [target.endings[stop - 1] for stop in stops],
    )
    segments = [*owners, owners[-1] + 1]
    return [
        link._replace(
            source=range(segments[link.source.start], segments[link.source.stop]),
            target=range(numbers[link.target.start], numbers[link.target.stop]),
        )
        for link in fused
    ], text


def _belongs_to_last(link: Link, last: Link, owners: Sequence[int], target: Text) -> bool:
    i, j = link.source.start, link.target.start
    if 0 < i < len(owners) and owners[i - 1] == owners[i]:
        return True
    is_fragment = bool(link.target and last.target) and not (link.source and last.source)
    return is_fragment and target.endings[j - 1] == Ending.DOUBTFUL


def _fused(first: Link, second: Link) -> Link:
    return Link(
        range(first.source.start, second.source.stop),
        range(first.target.start, second.target.stop),
        min(first.confidence, second.confidence),
        first.merged_before,
        second.merged_after,
    )
