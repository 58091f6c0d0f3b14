"""A source text, which remembers what the checks learn of it for its next translation."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from mtassay.quality.lines import Lines, Occurrences, among
from mtassay.quality.name_matching import names_in


class Source(Lines):
    def __init__(self, texts: Sequence[str]) -> None:
        super().__init__(texts)
        self._shared: dict[Callable[[Source], Any], Any] = {}
        self._of_rows: dict[Callable[[str], Any], dict[int, Any]] = defaultdict(dict)

    def shared[Fact](self, study: Callable[[Source], Fact]) -> Fact:
        """What a function finds in the whole."""
        if study not in self._shared:
            self._shared[study] = study(self)
        return self._shared[study]

    def of_row[Fact](self, row: int, study: Callable[[str], Fact]) -> Fact:
        """What a function finds in one segment. As all are kept, it must be small."""
        known = self._of_rows[study]
        if row not in known:
            known[row] = study(self.texts[row])
        return known[row]

    @cached_property
    def names(self) -> set[str]:
        """The words that are not in lower case, those in markup too."""
        marked = (match[0] for found in self.markup.values() for match in found)
        return names_in(" ".join([*self.words, *marked]))

    def lacking(self, found: Occurrences, words: Sequence[str]) -> Occurrences:
        """Those of a translation's words that the prose of their own segment does not have."""
        own = self.occurrences(words)
        keys = (each.rows * len(words) + each.numbers for each in (found, own))
        return found.where(~among(*keys))
