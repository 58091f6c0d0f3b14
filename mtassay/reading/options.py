"""What the user says about files that do not explain themselves."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mtassay.core.corpus import Role
from mtassay.core.errors import InputError, unknown_name
from mtassay.text.decoding import nfc


@dataclass
class ImportOptions:
    """Columns, files and systems are pointed at by their labels, in any letter case."""

    source_language: str | None = None
    target_language: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    source: str | None = None
    # Each is `LABEL` or `LABEL=NAME`; for a post-edit, NAME is the engine that it edits.
    roles: dict[str, Role] = field(default_factory=dict)
    ignored: tuple[str, ...] = ()
    # For checking: final targets with their inline tags, and not the proposals behind them.
    as_delivered: bool = False
    _met: set[str] = field(default_factory=set)
    _seen: set[str] = field(default_factory=set)

    @property
    def languages(self) -> list[str]:
        return [code for code in (self.source_language, self.target_language) if code]

    def labels(self) -> list[str]:
        labels = [self.source or "", *self.ignored, *(c.partition("=")[0] for c in self.roles)]
        return [label for label in labels if label]

    def take_spare_name(self) -> Key | None:
        """The one label that points at nothing, as the name of a translation that has none."""
        spare = [c for c in self.roles if "=" not in c and c not in self._met]
        if len(spare) != 1:
            return None
        self._met.add(spare[0])
        return Key(self.roles[spare[0]], spare[0])

    def refuse_unmet(self) -> None:
        for label in self.labels():
            if label not in self._met:
                raise InputError(unknown_name("column, file or system", label, self._seen))

    def is_source(self, thing: str | Path) -> bool:
        return self.source is not None and self._points_at(self.source, thing)

    def is_ignored(self, thing: str | Path) -> bool:
        return any(self._points_at(label, thing) for label in self.ignored)

    def key(self, thing: str | Path) -> Key | None:
        """The system that the user made of this; its name is empty if they gave none."""
        for choice, role in self.roles.items():
            label, _, name = choice.partition("=")
            if self._points_at(label, thing):
                return Key(role, name.strip())
        return None

    def _points_at(self, label: str, thing: str | Path) -> bool:
        names = (thing,) if isinstance(thing, str) else (str(thing), thing.name, thing.stem)
        self._seen.update(names)
        if nfc(label).strip().casefold() not in {nfc(name).casefold() for name in names}:
            return False
        self._met.add(label)
        return True


class Key(NamedTuple):
    """A system. A post-edit goes by the name of the engine that it edits."""

    role: Role
    name: str

    def __str__(self) -> str:
        kind = "post-edit of" if self.role == "post_edit" else self.role
        return f"{kind} '{self.name}'" if self.name else kind.removesuffix(" of")
