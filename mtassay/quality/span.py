"""A stretch of a segment, and what stands round it."""

from typing import NamedTuple

import regex

# How far a check looks to each side of a place. The bound keeps every check linear.
REACH = 120

_SENTENCE_START = regex.compile(
    r"""(?r)(?:^|[.!?:;…"“”„«»‘‚'(\[¿¡•*|>\ufffc\t]|[-–—]\s)[^\p{L},]*\Z"""
)


class Span(NamedTuple):
    """A stretch of one segment's prose."""

    row: int
    start: int
    end: int
    line: str

    @property
    def text(self) -> str:
        return self.line[self.start : self.end]

    @property
    def before(self) -> str:
        return self.line[max(0, self.start - REACH) : self.start]

    @property
    def after(self) -> str:
        return self.line[self.end : self.end + REACH]

    @property
    def beside(self) -> str:
        """The character before and the one after."""
        return self.line[self.start - 1 : self.start] + self.line[self.end : self.end + 1]

    @property
    def starts_sentence(self) -> bool:
        """Whether a capital here could be owed to the position alone."""
        return _SENTENCE_START.match(self.before) is not None

    def moved(self, start: int = 0, end: int = 0) -> Span:
        return Span(self.row, self.start + start, self.end + end, self.line)
