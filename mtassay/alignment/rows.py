"""Naming each link's kind, and deciding which links become rows of translations, with what text.

A segment with no row is not scored, so an engine loses a row only where it merged sentences. Where
it may have dropped, garbled or added one, the row stays, or it would escape its hardest segments.
"""

from collections.abc import Sequence
from itertools import compress
from typing import Literal

from mtassay.alignment.links import Link, format_numbers
from mtassay.text.sentences import SplitText

type Kind = Literal["matched", "split", "merged", "omitted", "added"]
# An engine's link is doubtful if it is this likely to be part of a merge.
LIKELY_MERGED = 0.5
LINK_FIELDS = ("source_sentences", "target_sentences", "kind", "confidence")


def link_fields(link: Link) -> tuple[str, str, Kind, float]:
    source, target = format_numbers(link.source), format_numbers(link.target)
    return source, target, link_kind(link), link.confidence


def link_kind(link: Link) -> Kind:
    if not link.source:
        return "added"
    if not link.target:
        return "omitted"
    if len(link.source) > 1:
        return "merged"
    return "split" if len(link.target) > 1 else "matched"


def article_rows(
    links: Sequence[Link], target: SplitText, *, is_scored: bool, strict: bool
) -> tuple[list[bool], dict[int, str]]:
    """Return whether each link's text went into a row, and each row's text by source sentence."""
    kept = [has_row(link, is_scored=is_scored, strict=strict) for link in links]
    rows = {link.source[0]: list(link.target) for link in compress(links, kept)}
    # An added sentence joins the row before it, its host; at the start of an article, the first.
    host = next((link for link in compress(links, kept) if not link.corrected), None)
    adjoins = False
    for number, link in enumerate(links):
        if link.source:
            adjoins = kept[number] and not link.corrected
            host = link if adjoins else host
        elif host and not link.corrected and (is_scored or (adjoins and not link.confident)):
            rows[host.source[0]] += link.target
            kept[number] = True
    return kept, {number: target.join(sorted(row)) for number, row in rows.items()}


def has_row(link: Link, *, is_scored: bool, strict: bool) -> bool:
    """`is_scored` is False for a reference, which keeps only its confident links."""
    if len(link.source) != 1 or (strict and len(link.target) > 1):
        return False
    if is_scored and not link.corrected:
        return max(link.merged_before, link.merged_after) < LIKELY_MERGED
    return link.confident
