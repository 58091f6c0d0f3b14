"""Merging aligned sentence fragments back into whole target sentences and source segments.

A translation is cut at every full stop that may end a sentence, and the alignment decides which of
them do. A source segment may hold several sentences, which are aligned one by one.
"""

from collections.abc import Sequence
from itertools import accumulate

from mtassay.alignment.links import Link
from mtassay.text.sentences import Ending, SplitText


def merge_fragments(
    links: Sequence[Link], segment_of: Sequence[int], target: SplitText
) -> tuple[list[Link], SplitText]:
    """Return the new links and target. `segment_of` gives each source sentence's segment."""
    merged: list[Link] = []
    for link in links:
        if merged and _continues_last(link, merged[-1], segment_of, target):
            last = merged[-1]
            merged[-1] = Link(
                range(last.source.start, link.source.stop),
                range(last.target.start, link.target.stop),
                min(last.confidence, link.confidence),
                last.merged_before,
                link.merged_after,
            )
        else:
            merged.append(link)
    cuts = {link.target.stop for link in merged}
    ends = [end != Ending.DOUBTFUL or k + 1 in cuts for k, end in enumerate(target.endings)]
    numbers = [0, *accumulate(ends)]
    stops = [k + 1 for k, end in enumerate(ends) if end]
    text = SplitText(
        ["".join(target.sentences[a:b]) for a, b in zip([0, *stops], stops, strict=False)],
        [target.endings[stop - 1] for stop in stops],
    )
    segments = [*segment_of, segment_of[-1] + 1]
    return [
        link._replace(
            source=range(segments[link.source.start], segments[link.source.stop]),
            target=range(numbers[link.target.start], numbers[link.target.stop]),
        )
        for link in merged
    ], text


def _continues_last(link: Link, last: Link, segment_of: Sequence[int], target: SplitText) -> bool:
    i, j = link.source.start, link.target.start
    if 0 < i < len(segment_of) and segment_of[i - 1] == segment_of[i]:
        return True
    is_fragment = bool(link.target and last.target) and not (link.source and last.source)
    return is_fragment and target.endings[j - 1] == Ending.DOUBTFUL
