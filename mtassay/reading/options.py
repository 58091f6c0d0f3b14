"""Options for reading or importing: languages, encoding, and each column's or file's role."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mtassay.core.corpus import Role
from mtassay.core.errors import InputError, unknown_name
from mtassay.text.decoding import nfc


@dataclass
class ImportOptions:
    """A label names a column, a file or a system, in any letter case."""

    source_language: str | None = None
    target_language: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    source: str | None = None
    # Each is `LABEL` or `LABEL=NAME`; for a post-edit, NAME is the engine that it edits.
    roles: dict[str, Role] = field(default_factory=dict)
    ignored: tuple[str, ...] = ()
    # For `mtassay check`: read final targets with their inline tags, and no MT proposals.
    for_checking: bool = False
    _matched_labels: set[str] = field(default_factory=set)
    _candidates: set[str] = field(default_factory=set)

    @property
    def languages(self) -> list[str]:
        return [code for code in (self.source_language, self.target_language) if code]

    def labels(self) -> list[str]:
        labels = [self.source or "", *self.ignored, *(c.partition("=")[0] for c in self.roles)]
        return [label for label in labels if label]

    def take_unmatched_label(self) -> SystemKey | None:
        """Use the only label that matched nothing as the name of an unnamed translation."""
        unmatched = [c for c in self.roles if "=" not in c and c not in self._matched_labels]
        if len(unmatched) != 1:
            return None
        self._matched_labels.add(unmatched[0])
        return SystemKey(self.roles[unmatched[0]], unmatched[0])

    def refuse_unmatched_labels(self) -> None:
        for label in self.labels():
            if label not in self._matched_labels:
                raise InputError(unknown_name("column, file or system", label, self._candidates))

    def is_source(self, item: str | Path) -> bool:
        return self.source is not None and self._matches(self.source, item)

    def is_ignored(self, item: str | Path) -> bool:
        return any(self._matches(label, item) for label in self.ignored)

    def key(self, item: str | Path) -> SystemKey | None:
        """The system that the user assigned to this item. Its name is empty if they gave none."""
        for assignment, role in self.roles.items():
            label, _, name = assignment.partition("=")
            if self._matches(label, item):
                return SystemKey(role, name.strip())
        return None

    def _matches(self, label: str, item: str | Path) -> bool:
        names = (item,) if isinstance(item, str) else (str(item), item.name, item.stem)
        self._candidates.update(names)
        if nfc(label).strip().casefold() not in {nfc(name).casefold() for name in names}:
            return False
        self._matched_labels.add(label)
        return True


class SystemKey(NamedTuple):
    """A system's role and name. A post-edit has the name of the engine that it edits."""

    role: Role
    name: str

    def __str__(self) -> str:
        kind = "post-edit of" if self.role == "post_edit" else self.role
        return f"{kind} '{self.name}'" if self.name else kind.removesuffix(" of")
