"""Which links give a system a row, and with what text.

A missing row costs an engine nothing, so only a merge excuses it from one. Doubt over where it
dropped, garbled or added a sentence does not, or doing so would free it of its hardest segments.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from mtassay.alignment.links import CONFIDENT, Link
from mtassay.text.sentences import Text

type Kind = Literal["matched", "split", "merged", "omitted", "added"]
# An engine's link is doubtful if it is this likely to be part of a merge.
LIKELY_MERGED = 0.5


class Outcome(NamedTuple):
    # Whether each link's text went into a row.
    kept: list[bool]
    # The text of each source sentence that has a row.
    rows: dict[int, str]


def kind(link: Link) -> Kind:
    if not link.source:
        return "added"
    if not link.target:
        return "omitted"
    if len(link.source) > 1:
        return "merged"
    return "split" if len(link.target) > 1 else "matched"


def outcome(links: Sequence[Link], target: Text, *, scored: bool, strict: bool) -> Outcome:
    """The rows of one article. `scored` is False for a reference."""
    kept = [has_row(link, scored=scored, strict=strict) for link in links]
    rows = {link.source[0]: list(link.target) for link, has in zip(links, kept, strict=True) if has}
    # What opens an article has no row before it, and goes to the first.
    hosts = [link for link, has in zip(links, kept, strict=True) if has and not link.corrected]
    host, adjoins = next(iter(hosts), None), False
    for number, link in enumerate(links):
        if link.source:
            adjoins = kept[number] and not link.corrected
            host = link if adjoins else host
        elif host and not link.corrected and (scored or (adjoins and link.confidence < CONFIDENT)):
            rows[host.source[0]] += link.target
            kept[number] = True
    return Outcome(kept, {number: target.joined(sorted(row)) for number, row in rows.items()})


def has_row(link: Link, *, scored: bool, strict: bool) -> bool:
    if len(link.source) != 1 or (strict and len(link.target) > 1):
        return False
    if scored and not link.corrected:
        return max(link.merged_before, link.merged_after) < LIKELY_MERGED
    return link.confident
