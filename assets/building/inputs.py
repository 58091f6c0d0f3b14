"""Supplies each parameter of an asset's function by its name, with a key for the cache."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import cache
from typing import Protocol

import pyarrow as pa

from assets.building.declaration import AssetDeclaration, assets_by_table
from assets.building.partition import Partition
from assets.building.score_matrices import ScoreMatrices
from assets.building.stored_rows import StoredRows
from mtassay.core.corpus import System
from mtassay.metrics.pairing import Pairing, choose_primary_reference, paired_rows, reference_sets
from mtassay.project.project import Project
from resources.cluster import Workers
from resources.versioned import VersionedResource


class Run(Protocol):
    """The run in progress, as far as inputs need it. `Build` implements it."""

    project: Project
    resources: Mapping[str, VersionedResource]
    workers: Workers
    first_pass: bool

    def rows(self, table_name: str, partition: Partition) -> StoredRows: ...

    def score_matrices(self, partition: Partition) -> ScoreMatrices: ...


@dataclass(frozen=True)
class Input:
    # Everything that the value depends on. It is hashed into the cache key.
    key: object
    # Called only if the result is not in the cache.
    load: Callable[[], object]


def resolve(parameter: inspect.Parameter, build: Run, partition: Partition) -> Input:
    name = parameter.name
    if name in _DERIVED:
        return _DERIVED[name][0](build, partition)
    if name in assets_by_table():
        rows = build.rows(name, partition)
        forms = {StoredRows: lambda: rows, pa.Table: rows.read}
        return Input(rows.digests, forms.get(parameter.annotation, lambda: rows.read().to_pandas()))
    if name in build.resources:
        resource, project, corpus = build.resources[name], build.project, partition.corpus
        return Input(resource.cache_key(project, corpus), lambda: resource.provide(project, corpus))
    section = getattr(build.project.settings, name)
    return Input(section, lambda: section)


def upstream_tables(asset: AssetDeclaration) -> list[str]:
    """The tables that an asset reads, for its lineage."""
    names = [
        table
        for parameter in asset.parameters
        for table in (_DERIVED[parameter][1] if parameter in _DERIVED else [parameter])
    ]
    return [name for name in dict.fromkeys(names) if name in assets_by_table()]


def _corpus(_: Run, partition: Partition) -> Input:
    # A system's key leaves out the other systems, so that adding one does not invalidate it.
    corpus = partition.corpus
    others = () if partition.system else corpus.systems
    systems = [asdict(system) | {"path": system.path.suffix} for system in others]
    return Input((corpus.source_language, corpus.target_language, systems), lambda: corpus)


def _system(_: Run, partition: Partition) -> Input:
    system = partition.system
    return Input(system and (system.name, system.role), lambda: system)


def _translations(build: Run, partition: Partition, system: System) -> StoredRows:
    return build.rows("translations", Partition.of(partition.corpus, system))


def _pairings(build: Run, partition: Partition) -> Input:
    assert partition.system is not None
    choices = reference_sets(
        partition.corpus, partition.system, build.project.settings.scoring.references
    )
    segments, outputs = build.rows("segments", partition), build.rows("translations", partition)
    texts = {s: _translations(build, partition, s) for systems in choices.values() for s in systems}

    def load() -> list[Pairing]:
        sources, own = segments.read(), outputs.read()
        read = {system: rows.read() for system, rows in texts.items()}
        return [
            Pairing(name, paired_rows(sources, own, [read[system] for system in systems]))
            for name, systems in choices.items()
        ]

    references = {name: [texts[s].digests for s in systems] for name, systems in choices.items()}
    return Input((segments.digests, outputs.digests, references), load)


def _read_pairings(build: Run, partition: Partition) -> Input:
    """A function that loads the pairings once, for an asset that may not need them."""
    pairings = _pairings(build, partition)
    return Input(pairings.key, lambda: cache(pairings.load))


def _references(build: Run, partition: Partition) -> Input:
    engine = partition.system is not None and partition.system.role == "engine"
    human = partition.corpus.with_role("reference") if engine else []
    rows = {text.name: _translations(build, partition, text) for text in human}
    return Input({name: own.digests for name, own in rows.items()}, lambda: rows)


def _score_matrices(build: Run, partition: Partition) -> Input:
    matrices = build.score_matrices(partition)
    return Input(matrices.key, lambda: matrices)


def _score_matrices_by_corpus(build: Run, partition: Partition) -> Input:
    matrices = {c.name: build.score_matrices(Partition.of(c)) for c in partition.corpora}
    return Input({name: own.key for name, own in matrices.items()}, lambda: matrices)


def _primary_reference(build: Run, partition: Partition) -> Input:
    name = choose_primary_reference(partition.corpus, build.project.settings.analysis.reference)
    return Input(name, lambda: name)


def _unhashed(value: Callable[[Run], object]) -> Callable[[Run, Partition], Input]:
    """An input that is not hashed: it decides how or when work is done, but not the result."""
    return lambda build, _: Input(None, lambda: value(build))


_MATRIX_TABLES = ("segment_scores", "segments", "systems")
# Parameters that are not a table, a resource or a section of the settings. Each has the function
# that supplies it, and the tables that it is derived from.
_DERIVED: dict[str, tuple[Callable[[Run, Partition], Input], tuple[str, ...]]] = {
    "corpus": (_corpus, ()),
    "system": (_system, ()),
    "pairings": (_pairings, ("segments", "translations")),
    "read_pairings": (_read_pairings, ("segments", "translations")),
    "references": (_references, ("translations",)),
    "primary_reference": (_primary_reference, ()),
    "score_matrices": (_score_matrices, _MATRIX_TABLES),
    "score_matrices_by_corpus": (_score_matrices_by_corpus, _MATRIX_TABLES),
    "compute": (_unhashed(lambda build: build.workers.compute), ()),
    "out": (_unhashed(lambda build: build.project.out), ()),
    "first_pass": (_unhashed(lambda build: build.first_pass), ()),
}
