"""Joining hard-wrapped lines of plain text into paragraphs, keeping deliberate line breaks."""

import re
from itertools import pairwise

from mtassay.text.scripts import WIDE, WIDE_CHARACTER, space_between

WIDEST_MARGIN = 135
# A line reaches the margin if, with the next word, it would fill this share of the widest.
FULL_SHARE = 0.8
# Text is wrapped if this share of its breaks fall at the margin and inside a sentence.
WRAPPED_SHARE = 1 / 3
SHORTEST_LIST = 3

_DOUBLE_WIDTH = re.compile(f"[{WIDE}\uac00-\ud7a3]")
_FIRST_WORD = re.compile(f"[{WIDE}]|[^\\s{WIDE}]+")
_SENTENCE_END = re.compile(r"""[.!?:…。！？؟।][\s"'”“’‘»«)\]」』）]*$""")
_LIST_ITEM = re.compile(r"[-*•]\s|\d{1,2}\)\s")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n|[\f\u2029]")


def unwrap_paragraphs(text: str) -> list[str]:
    """The paragraphs of plain text. Each line is one, unless it was wrapped at the margin."""
    blocks = [
        [line.strip() for line in block.strip().split("\n")]
        for block in _PARAGRAPH_BREAK.split(text)
        if block.strip()
    ]
    margin = _margin(blocks)
    return [text for block in blocks for text in _join_lines(block, margin or _margin([block]))]


def _margin(blocks: list[list[str]]) -> int | None:
    """The width at which these lines were wrapped, if they were."""
    breaks = [pair for block in blocks for pair in pairwise(block)]
    # A long URL cannot be wrapped, so it says nothing about the margin.
    widths = (_width(line) for line, _ in breaks if " " in line or WIDE_CHARACTER.search(line))
    last_lines = (_width(block[-1]) for block in blocks if len(block) > 1 and " " in block[-1])
    margin = max([*widths, *last_lines], default=0)
    if not 0 < margin <= WIDEST_MARGIN:
        return None
    # A first line with no stop before a capital may be a heading.
    cuts = sum(
        _reaches_margin(line, after, margin) and not _SENTENCE_END.search(line)
        for block in blocks
        if not _is_list(block)
        for index, (line, after) in enumerate(pairwise(block))
        if index or not after[0].isupper()
    )
    return margin if cuts >= WRAPPED_SHARE * len(breaks) else None


def _is_list(lines: list[str]) -> bool:
    """Whether these are labels or headlines, which differ from prose only by their capitals."""
    capitals = len(lines) >= SHORTEST_LIST and all(line[0].isupper() for line in lines)
    return capitals and not _SENTENCE_END.search(lines[-1])


def _join_lines(lines: list[str], margin: int | None) -> list[str]:
    if margin is None or _is_list(lines):
        return lines
    paragraphs = [[lines[0]]]
    for line, after in pairwise(lines):
        runs_on = after[0].islower() and not _SENTENCE_END.search(line)
        if _LIST_ITEM.match(after) or not (runs_on or _reaches_margin(line, after, margin)):
            paragraphs.append([after])
        elif line[-1] in "-\N{SOFT HYPHEN}" and line[-2:-1].isalnum():
            paragraphs[-1][-1] = line.removesuffix("\N{SOFT HYPHEN}")
            paragraphs[-1].append(after)
        else:
            paragraphs[-1] += [space_between(line, after), after]
    return ["".join(pieces) for pieces in paragraphs]


def _reaches_margin(line: str, after: str, margin: int) -> bool:
    word = _FIRST_WORD.match(after)
    return _width(line) + 1 + _width(word[0] if word else "") > FULL_SHARE * margin


def _width(line: str) -> int:
    return len(line) + len(_DOUBLE_WIDTH.findall(line))
