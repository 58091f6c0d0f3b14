"""What each parameter of an asset's function receives, and what it adds to the hash."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import cache
from typing import Protocol

import pyarrow as pa

from assets.building.declaration import AssetDeclaration, recipes_by_table
from assets.building.partition import Partition
from assets.building.score_matrices import ScoreMatrices
from assets.building.stored_rows import StoredRows
from mtassay.core.corpus import System
from mtassay.metrics.pairing import Pairing, main_reference, paired_rows, reference_choices
from mtassay.project.project import Project
from mtassay.project.settings import Settings
from resources.cluster import Workers
from resources.versioned import VersionedResource


class Run(Protocol):
    """The run in progress, as far as inputs need it. `Build` implements it."""

    project: Project
    tools: Mapping[str, VersionedResource]
    workers: Workers
    first_pass: bool

    def rows(self, table_name: str, unit: Partition) -> StoredRows: ...

    def sheets(self, unit: Partition) -> ScoreMatrices: ...


@dataclass(frozen=True)
class Input:
    # All that the value depends on.
    key: object
    # Called only if the result is not in the cache.
    load: Callable[[], object]


def resolve(parameter: inspect.Parameter, build: Run, unit: Partition) -> Input:
    name = parameter.name
    if name in _DERIVED:
        return _DERIVED[name][0](build, unit)
    if name in recipes_by_table():
        rows = build.rows(name, unit)
        forms = {StoredRows: lambda: rows, pa.Table: rows.read}
        return Input(rows.digests, forms.get(parameter.annotation, lambda: rows.read().to_pandas()))
    if name in build.tools:
        tool, project, corpus = build.tools[name], build.project, unit.corpus
        return Input(tool.cache_key(project, corpus), lambda: tool.provide(project, corpus))
    section = getattr(build.project.settings, name)
    return Input(section, lambda: section)


def upstream_tables(recipe: AssetDeclaration) -> list[str]:
    """The tables that an asset reads, for its lineage."""
    names = [
        table
        for parameter in recipe.parameters
        for table in (_DERIVED[parameter][1] if parameter in _DERIVED else [parameter])
    ]
    return [name for name in dict.fromkeys(names) if name in recipes_by_table()]


def reads_settings(recipe: AssetDeclaration) -> bool:
    return any(name in Settings.__struct_fields__ for name in recipe.parameters)


def _corpus(_: Run, unit: Partition) -> Input:
    # A system's work must outlive the arrival of other systems, so they are not in its key.
    corpus = unit.corpus
    systems = [] if unit.system else [(_identity(s), s.age) for s in corpus.systems]
    return Input((corpus.source_language, corpus.target_language, systems), lambda: corpus)


def _system(_: Run, unit: Partition) -> Input:
    system = unit.system
    return Input(system and (system.name, system.role), lambda: system)


def _identity(system: System) -> dict[str, object]:
    return {**asdict(system), "path": system.path.suffix, "age": None}


def _pairings(build: Run, unit: Partition) -> Input:
    assert unit.system is not None
    choices = reference_choices(unit.corpus, unit.system, build.project.settings.scoring.references)
    segments, outputs = build.rows("segments", unit), build.rows("translations", unit)
    texts = {
        system: build.rows("translations", Partition.of(unit.corpus, system))
        for systems in choices.values()
        for system in systems
    }

    def load() -> list[Pairing]:
        sources, own = segments.read(), outputs.read()
        read = {system: rows.read() for system, rows in texts.items()}
        return [
            Pairing(name, paired_rows(sources, own, [read[system] for system in systems]))
            for name, systems in choices.items()
        ]

    references = {name: [texts[s].digests for s in systems] for name, systems in choices.items()}
    return Input((segments.digests, outputs.digests, references), load)


def _references(build: Run, unit: Partition) -> Input:
    engine = unit.system is not None and unit.system.role == "engine"
    human = unit.corpus.with_role("reference") if engine else []
    rows = {
        text.name: build.rows("translations", Partition.of(unit.corpus, text)) for text in human
    }
    return Input({name: own.digests for name, own in rows.items()}, lambda: rows)


def _sheets(build: Run, unit: Partition) -> Input:
    sheets = build.sheets(unit)
    return Input(sheets.key, lambda: sheets)


def _sheets_by_corpus(build: Run, unit: Partition) -> Input:
    sheets: dict[str, ScoreMatrices] = {c.name: build.sheets(Partition.of(c)) for c in unit.corpora}
    return Input({name: own.key for name, own in sheets.items()}, lambda: sheets)


def _reference(build: Run, unit: Partition) -> Input:
    name = main_reference(unit.corpus, build.project.settings.analysis.reference)
    return Input(name, lambda: name)


def _constant(value: Callable[[Run], object]) -> Callable[[Run, Partition], Input]:
    """An input that decides how or when the work is done, but not its result."""
    return lambda build, _: Input(None, lambda: value(build))


def _unread(given: Input) -> Input:
    """As a function, for an asset that may turn out not to need the value. It reads once."""
    return Input(given.key, lambda: cache(given.load))


_SHEET_TABLES = ("segment_scores", "segments", "systems")
# Each with the tables that it is made from.
_DERIVED: dict[str, tuple[Callable[[Run, Partition], Input], tuple[str, ...]]] = {
    "corpus": (_corpus, ()),
    "system": (_system, ()),
    "pairings": (_pairings, ("segments", "translations")),
    "read_pairings": (lambda *place: _unread(_pairings(*place)), ("segments", "translations")),
    "references": (_references, ("translations",)),
    "main_reference": (_reference, ()),
    "sheets": (_sheets, _SHEET_TABLES),
    "sheets_by_corpus": (_sheets_by_corpus, _SHEET_TABLES),
    "compute": (_constant(lambda build: build.workers.compute), ()),
    "out": (_constant(lambda build: build.project.out), ()),
    "first_pass": (_constant(lambda build: build.first_pass), ()),
}
