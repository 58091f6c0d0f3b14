"""Turns the type of each parameter of an asset into its edges, its cache key and its value.

All three come from one `Input`, so the graph draws what is read, and the cache hashes it.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from operator import add
from typing import Annotated, Any, NamedTuple, Protocol, get_args, get_origin

import msgspec
import pandas as pd
import pyarrow as pa

from assets.building import sources
from assets.building.partition import Partition
from assets.building.restricted import UndeclaredInput, corpus_fields, restricted, system_fields
from assets.building.score_matrices import ScoreMatrices
from assets.building.sources import SETTINGS, Installed, SettingsSection, Source, paths_in
from assets.building.stored_rows import StoredRows
from mtassay.core.corpus import Corpus, System
from mtassay.core.memo import Memo
from mtassay.core.output_folder import OutputFolder
from mtassay.metrics.pairing import Pairing, choose_primary_reference, paired_rows, reference_sets
from mtassay.metrics.registry import registered_name
from mtassay.project.archive import Archive, ArchivedScores, OutputSnapshot
from mtassay.project.project import Project
from mtassay.project.settings import Settings
from resources.cluster import Compute, Workers
from resources.models import Models, Taggers
from warehouse.schema import Table
from warehouse.tables.scores import SCORE_TABLES
from warehouse.tables.screening import INPUT_FAULTS
from warehouse.tables.texts import SEGMENTS, SYSTEMS, TRANSLATIONS

# The name of the corpus's primary reference.
type PrimaryReference = str
# For an engine, the rows of each human reference, by its name.
type References = Mapping[str, StoredRows]
# The rows of every table of scores.
type ScoreRows = StoredRows
# The imported scores of the corpus's outputs that were overwritten or deleted.
type ReplacedScores = list[ArchivedScores]
# The registered metrics whose scores the corpus holds in `scores/`, and that need not be computed.
type ImportedMetrics = list[str]
type MatricesByCorpus = Mapping[str, ScoreMatrices]
# True while slow work should raise `Pending`, so that quick results are published first.
type FirstPass = bool


@dataclass(frozen=True)
class Warehouse:
    """The warehouse that this run has published."""

    out: OutputFolder
    project_name: str
    # Whether a second pass will add the slow models' results.
    pending: bool


@dataclass(frozen=True)
class FormerVersions:
    """A corpus's overwritten outputs, each with what the archive recorded of it."""

    archive: Archive
    snapshots: list[tuple[System, OutputSnapshot]]


@dataclass(frozen=True)
class Pairings:
    """An engine's output, lined up with each choice of references. The last choice is `none`."""

    segments: StoredRows
    outputs: StoredRows
    # For each choice, the rows of each of its texts, by name.
    references: Mapping[str, Mapping[str, StoredRows]]

    @cached_property
    def all(self) -> list[Pairing]:
        segments, outputs = self.segments.read(), self.outputs.read()
        return [
            Pairing(name, paired_rows(segments, outputs, [rows.read() for rows in texts.values()]))
            for name, texts in self.references.items()
        ]


class Run(Protocol):
    """The run in progress, as far as inputs need it. `Build` implements it."""

    project: Project
    workers: Workers
    first_pass: bool
    pending: bool
    models: Models
    taggers: Taggers
    # What several assets need, and is slow to find.
    shared: Memo

    def rows(self, table: Table, partition: Partition) -> StoredRows: ...

    def share[Item](
        self, partition: Partition, scores: int, load: Callable[[bool], Item]
    ) -> Item: ...


class Value(NamedTuple):
    # Everything that the value depends on. It is hashed into the cache key.
    key: object
    # Called only if the result is not in the cache.
    load: Callable[[], Any]


@dataclass(frozen=True)
class Reader:
    """Gives an input what it declares, for one partition, and refuses all else."""

    run: Run
    partition: Partition
    declared: tuple[Table | Source, ...]

    def rows(self, table: Table, partition: Partition | None = None) -> StoredRows:
        return self.run.rows(self._declared(table.name), partition or self.partition)

    def settings(self, section: str) -> Any:
        self._declared(SETTINGS[section][0].name)
        return getattr(self.run.project.settings, section)

    def _declared(self, name: str) -> Any:
        for each in self.declared:
            if each.name == name:
                return each
        raise UndeclaredInput(f"The input reads {name}, but does not declare it.")


@dataclass(frozen=True)
class Input:
    provide: Callable[[Reader], Value]
    upstream: tuple[Table | Source, ...] = ()

    def resolve(self, run: Run, partition: Partition) -> Value:
        return self.provide(Reader(run, partition, self.upstream))


def input_of(annotation: Any) -> Input:
    """The input that a parameter's type declares. docs/architecture.md lists the types."""
    kind, *named = get_args(annotation) if get_origin(annotation) is Annotated else [annotation]
    upstream: Any = tuple(
        each for item in named for each in (item if type(item) is tuple else [item])
    )
    if kind in _SECTIONS:
        return Input(_settings, (*SETTINGS[_SECTIONS[kind]], *upstream))
    if upstream and isinstance(upstream[0], SettingsSection):
        return Input(_settings, upstream)
    if kind in _DERIVED and not upstream:
        return _DERIVED[kind]
    if kind in _FORMS and len(upstream) == 1:
        return Input(_FORMS[kind], upstream)
    if kind in (Corpus, System):
        return Input(_corpus if kind is Corpus else _system, upstream)
    raise TypeError(f"{annotation} declares no input; a table is Annotated[pd.DataFrame, TABLE]")


def _stored_rows(read: Reader) -> Value:
    (table,) = read.declared
    assert isinstance(table, Table)
    rows = read.rows(table)
    return Value(rows.digests, lambda: rows)


def _arrow_table(read: Reader) -> Value:
    key, load = _stored_rows(read)
    return Value(key, lambda: load().read())


def _data_frame(read: Reader) -> Value:
    key, load = _arrow_table(read)
    return Value(key, lambda: load().to_pandas())


def _installed(read: Reader) -> list[object]:
    found = [each for each in read.declared if isinstance(each, Installed)]
    return [
        read.run.shared((source, corpus.name), partial(source.of, read.run.project, corpus))
        for source in found
        for corpus in read.partition.corpora
    ]


def _settings(read: Reader) -> Value:
    source = read.declared[0]
    assert isinstance(source, SettingsSection)
    section = read.settings(source.section)
    suffixes = [path.suffix for path in paths_in(section)]
    return Value((section, suffixes, _installed(read)), lambda: section)


def _models(read: Reader) -> Value:
    return Value(_installed(read), lambda: read.run.models)


def _taggers(read: Reader) -> Value:
    return Value(_installed(read), lambda: read.run.taggers)


def _corpus(read: Reader) -> Value:
    return _restricted(Corpus, corpus_fields(read.partition.corpus, read.declared))


def _system(read: Reader) -> Value:
    assert read.partition.system is not None
    return _restricted(System, system_fields(read.partition.system, read.declared))


def _restricted(kind: type, visible: Mapping[str, object]) -> Value:
    suffixes = [path.suffix for path in paths_in(visible)]
    return Value((visible, suffixes), partial(restricted, kind, visible))


def _former_versions(read: Reader) -> Value:
    corpus = read.partition.corpus
    archive = Archive(read.run.project.out.history, corpus.name)
    former = list(archive.former_versions(corpus))
    return Value([(s.name, seen) for s, seen in former], lambda: FormerVersions(archive, former))


def _replaced_scores(read: Reader) -> Value:
    corpus = read.partition.corpus
    found = list(Archive(read.run.project.out.history, corpus.name).replaced_scores(corpus))
    return Value(found, lambda: found)


def _imported_metrics(read: Reader) -> Value:
    names = [file.name for file in read.partition.corpus.scores if registered_name(file.name)]
    return Value(names, lambda: names)


def _translations(read: Reader, systems: list[System]) -> dict[str, StoredRows]:
    corpus = read.partition.corpus
    return {each.name: read.rows(TRANSLATIONS, Partition.of(corpus, each)) for each in systems}


def _digests(texts: Mapping[str, StoredRows]) -> list[object]:
    return [(name, rows.digests) for name, rows in texts.items()]


def _pairings(read: Reader) -> Value:
    corpus, system = read.partition.corpus, read.partition.system
    assert system is not None
    choices = reference_sets(corpus, system, read.settings("scoring").references)
    texts = {name: _translations(read, systems) for name, systems in choices.items()}
    segments, outputs = read.rows(SEGMENTS), read.rows(TRANSLATIONS)
    key = segments.digests, outputs.digests, [(name, _digests(own)) for name, own in texts.items()]
    return Value(key, lambda: Pairings(segments, outputs, texts))


def _references(read: Reader) -> Value:
    corpus, system = read.partition.corpus, read.partition.system
    is_engine = system is not None and system.role == "engine"
    texts = _translations(read, corpus.with_role("reference") if is_engine else [])
    return Value(_digests(texts), lambda: texts)


def _primary_reference(read: Reader) -> Value:
    faults = read.rows(INPUT_FAULTS).read().to_pylist()
    requested = read.settings("analysis").reference
    name = choose_primary_reference(read.partition.corpus, requested, faults)
    return Value(name, lambda: name)


def _scores(read: Reader, partition: Partition) -> StoredRows:
    return reduce(add, (read.rows(table, partition) for table in SCORE_TABLES))


def _score_rows(read: Reader) -> Value:
    rows = _scores(read, read.partition)
    return Value(rows.digests, lambda: rows)


def _matrices(read: Reader, partition: Partition) -> ScoreMatrices:
    segments, scores = read.rows(SEGMENTS, partition), _scores(read, partition)
    faults = read.rows(INPUT_FAULTS, partition)
    load = partial(
        ScoreMatrices, partition.corpora, segments, scores, faults, read.settings("analysis")
    )
    return read.run.share(partition, len(scores), load)


def _score_matrices(read: Reader) -> Value:
    matrices = _matrices(read, read.partition)
    return Value(matrices.key, lambda: matrices)


def _matrices_by_corpus(read: Reader) -> Value:
    matrices = {c.name: _matrices(read, Partition.of(c)) for c in read.partition.corpora}
    return Value({name: own.key for name, own in matrices.items()}, lambda: matrices)


# These decide how or when work is done, but not its result, so they have no key.
def _compute(read: Reader) -> Value:
    return Value(None, lambda: read.run.workers.compute)


def _first_pass(read: Reader) -> Value:
    return Value(None, lambda: read.run.first_pass)


def _warehouse(read: Reader) -> Value:
    project = read.run.project
    name = project.folder.resolve().name
    return Value(None, lambda: Warehouse(project.out, name, read.run.pending))


_SECTIONS = {field.type: field.name for field in msgspec.structs.fields(Settings)}
# The types that are annotated with a table.
_FORMS: dict[object, Callable[[Reader], Value]] = {
    StoredRows: _stored_rows,
    pa.Table: _arrow_table,
    pd.DataFrame: _data_frame,
}
_TEXTS = (TRANSLATIONS.only("text"), SYSTEMS.only("role", "parent"))
_ANALYSED = (
    *SCORE_TABLES,
    SEGMENTS,
    SYSTEMS,
    INPUT_FAULTS,
    SETTINGS["analysis"][0],
    SETTINGS["metrics"][0],
)
# The types that say by themselves what they are made from.
_DERIVED: dict[object, Input] = {
    Pairings: Input(_pairings, (SEGMENTS.only("source"), *_TEXTS, SETTINGS["scoring"][0])),
    References: Input(_references, _TEXTS),
    PrimaryReference: Input(
        _primary_reference,
        (SYSTEMS.only("role", "parent", "age"), INPUT_FAULTS, SETTINGS["analysis"][0]),
    ),
    ScoreRows: Input(_score_rows, SCORE_TABLES),
    ScoreMatrices: Input(_score_matrices, _ANALYSED),
    MatricesByCorpus: Input(_matrices_by_corpus, _ANALYSED),
    FormerVersions: Input(_former_versions, (sources.OUTPUT_HISTORY,)),
    ReplacedScores: Input(_replaced_scores, (sources.OUTPUT_HISTORY,)),
    ImportedMetrics: Input(_imported_metrics, (sources.SCORE_FILES,)),
    Models: Input(_models, (sources.METRIC_MODELS,)),
    Taggers: Input(_taggers, (sources.TAGGERS,)),
    Compute: Input(_compute),
    FirstPass: Input(_first_pass),
    Warehouse: Input(_warehouse),
}
