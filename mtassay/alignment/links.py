"""`Link`, the result of sentence alignment: source sentences and their translation."""

from collections.abc import Iterable
from typing import NamedTuple

# A link with at least this probability is reliable enough to keep.
CONFIDENT = 0.8


class Link(NamedTuple):
    """Sentences count from 0 within their article. One side may be empty."""

    source: range
    target: range
    # The probability that exactly these sentences belong together.
    confidence: float
    # The probabilities that it really belongs in one link with the previous or next source.
    merged_before: float = 0.0
    merged_after: float = 0.0
    corrected: bool = False

    @property
    def confident(self) -> bool:
        return self.confidence >= CONFIDENT


def format_numbers(sentences: Iterable[int], first: int = 1) -> str:
    """Write sentence indices as `3,4`, counting from `first`."""
    return ",".join(str(sentence + first) for sentence in sentences)
