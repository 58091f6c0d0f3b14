"""The partition: the part of a project that one call of an asset covers, and is cached for."""

from dataclasses import dataclass, field

from mtassay.core.corpus import Corpus, System


@dataclass(frozen=True)
class Partition:
    """A system of a corpus, a corpus, a group of corpora, or the whole project."""

    # The value of the `corpus` column; None for the project.
    name: str | None
    corpora: tuple[Corpus, ...] = field(compare=False)
    system: System | None = None

    @classmethod
    def of(cls, corpus: Corpus, system: System | None = None) -> Partition:
        return cls(corpus.name, (corpus,), system)

    @property
    def corpus(self) -> Corpus:
        (only,) = self.corpora
        return only

    @property
    def is_corpus(self) -> bool:
        """Whether this is one corpus, or a system of one."""
        return [corpus.name for corpus in self.corpora] == [self.name]

    @property
    def columns(self) -> dict[str, str]:
        """The column values that all rows of this partition share."""
        values = {"corpus": self.name, "system": self.system.name if self.system else None}
        return {column: value for column, value in values.items() if value is not None}

    @property
    def label(self) -> str:
        """A name for messages and metadata."""
        return f"{self.name}/{self.system.name}" if self.system else self.name or "project"
