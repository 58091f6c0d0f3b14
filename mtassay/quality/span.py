"""A span of characters in one segment, with access to the text on either side."""

from typing import NamedTuple

import regex

# How far a check looks to each side of a span. The bound keeps every check's time linear.
_WINDOW = 120

_SENTENCE_START = regex.compile(
    r"""(?r)(?:^|[.!?:;…"“”„«»‘‚'(\[¿¡•*|>\ufffc\t]|[-–—]\s)[^\p{L},]*\Z"""
)


class Span(NamedTuple):
    """Offsets into `line`, the text of the segment whose index is `row`."""

    row: int
    start: int
    end: int
    line: str

    @property
    def text(self) -> str:
        return self.line[self.start : self.end]

    @property
    def before(self) -> str:
        return self.line[max(0, self.start - _WINDOW) : self.start]

    @property
    def after(self) -> str:
        return self.line[self.end : self.end + _WINDOW]

    @property
    def adjacent(self) -> str:
        """The character before the span and the one after it."""
        return self.line[self.start - 1 : self.start] + self.line[self.end : self.end + 1]

    @property
    def starts_sentence(self) -> bool:
        """Whether a capital here could be due to the position alone."""
        return _SENTENCE_START.match(self.before) is not None

    def shift(self, start: int = 0, end: int = 0) -> Span:
        return Span(self.row, self.start + start, self.end + end, self.line)
