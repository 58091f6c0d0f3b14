"""One run's work: each piece is hashed, and then found in the cache or computed.

Asking for a table's rows first brings what they are made from up to date. So any selection of
assets, in any order, is consistent with the files, whatever Dagster remembers of earlier runs.
"""

import gc
import logging
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from logging.handlers import BufferingHandler

import pandas as pd
import pyarrow as pa

from assets.building.declaration import (
    AssetDeclaration,
    CheckFailure,
    Results,
    Scope,
    recipes_by_table,
)
from assets.building.inputs import resolve
from assets.building.partition import Partition
from assets.building.score_matrices import ScoreMatrices
from assets.building.stored_rows import StoredRows
from mtassay.core.corpus import Corpus
from mtassay.core.errors import InputError, NotComputable, Pending, Unavailable
from mtassay.core.files import stamp
from mtassay.core.fingerprint import code_version, fingerprint
from mtassay.core.progress import progress
from mtassay.project.project import Project
from mtassay.project.state import project_state
from resources.cluster import Workers
from resources.versioned import VersionedResource
from warehouse.schema import Rows
from warehouse.shards import Shard, ShardStore, ShardWriter

# The check under which the library's own warnings, such as a file's encoding, are kept.
NOTICE = "notice"
# How many segment scores a run may hold in memory between analyses.
_KEPT_SCORES = 1_000_000


@dataclass
class Build:
    project: Project
    tools: Mapping[str, VersionedResource] = field(default_factory=dict)
    workers: Workers = field(default_factory=Workers)
    # Whether slow models may be put off until the quick results are published.
    first_pass: bool = False

    def __post_init__(self) -> None:
        self.store = ShardStore(self.project.out.cache)
        self.shards: dict[tuple[AssetDeclaration, Partition], Shard] = {}
        self.computed: set[tuple[AssetDeclaration, Partition]] = set()
        self.faults = dict(self.project.faults)
        self.pending = False
        self._stamps = {name: _stamps(corpus) for name, corpus in self.project.corpora.items()}
        self.named_files = {str(path): stamp(path) for path in self.project.settings.named_files()}
        self.state = project_state(self.project)
        self._room_for_scores = _KEPT_SCORES
        self._sheets: dict[Partition, ScoreMatrices] = {}

    def units(self, recipe: AssetDeclaration) -> list[Partition]:
        """Everything that an asset is called for, but for what rests on a faulty corpus."""
        sound = {n: corpus for n, corpus in self.project.corpora.items() if n not in self.faults}
        whole = Partition(None, tuple(sound.values()))
        if recipe.scope is Scope.PROJECT:
            return [whole]
        units = _within(recipe, whole)
        if recipe.scope is Scope.CORPUS_AND_GROUP:
            units += [
                Partition(group.name, tuple(sound[member] for member in group.members))
                for group in self.project.groups.values()
                if sound.keys() >= set(group.members)
            ]
        return units

    def make(self, recipe: AssetDeclaration, units: Iterable[Partition]) -> dict[Partition, Shard]:
        """Bring an asset up to date. Bad input sets its own corpus aside, and no other."""

        def attempt(unit: Partition) -> None:
            if not any(corpus.name in self.faults for corpus in unit.corpora):
                with suppress(_Faulty):
                    self.shard(recipe, unit)

        units = list(units)
        spread = self.workers.map if "compute" in recipe.parameters else map
        for _ in progress(
            spread(attempt, units), label=recipe.name, unit="parts", total=len(units)
        ):
            pass
        return {unit: self.shards[recipe, unit] for unit in units if (recipe, unit) in self.shards}

    def rows(self, table_name: str, unit: Partition) -> StoredRows:
        """A table's rows for a unit: a system's own, or those of its corpus, or of all members."""
        recipe = recipes_by_table()[table_name]
        parts = {
            own: part
            for own in _within(recipe, unit)
            if (part := self.shard(recipe, own).parts.get(table_name))
        }
        systems = tuple(own.columns.get("system") for own in parts)
        table = next(table for table in recipe.tables if table.name == table_name)
        return StoredRows(self.store, table, tuple(parts.values()), systems)

    def sheets(self, unit: Partition) -> ScoreMatrices:
        if unit not in self._sheets:
            segments = self.rows("segments", unit)
            # The rows of segment_scores, with the statistics that it leaves out.
            scores = self.rows("lexical_scores", unit) + self.rows("model_scores", unit)
            analysis = self.project.settings.analysis
            keep = len(scores) <= self._room_for_scores
            self._room_for_scores -= keep * len(scores)
            self._sheets[unit] = ScoreMatrices(unit.corpora, segments, scores, analysis, keep)
        return self._sheets[unit]

    def drop_sheets(self) -> None:
        """Free the memory that the analyses shared."""
        self._sheets.clear()

    def is_unchanged(self, corpus: Corpus) -> bool:
        """Whether a corpus's files are still as they were when the run began."""
        return _stamps(corpus) == self._stamps[corpus.name]

    def shard(self, recipe: AssetDeclaration, unit: Partition) -> Shard:
        if (recipe, unit) not in self.shards:
            with self._setting_faults_aside(unit):
                self.shards[recipe, unit] = self._find_or_compute(recipe, unit)
        return self.shards[recipe, unit]

    def _find_or_compute(self, recipe: AssetDeclaration, unit: Partition) -> Shard:
        inputs = {name: resolve(each, self, unit) for name, each in recipe.parameters.items()}
        paths = [path for files in recipe.files for path in files.paths(unit.corpus, unit.system)]
        key = fingerprint(
            code_version(),
            recipe.name,
            unit.label,
            {name: given.key for name, given in inputs.items()},
            [path and (path.suffix, path) for path in paths],
        )
        if found := self.store.find(key):
            return found
        with self.store.create(key) as writer, _notices() as notices:
            try:
                result = recipe.function(**{name: given.load() for name, given in inputs.items()})
                for item in _results(recipe, result):
                    self._take(item, writer, unit)
            except NotComputable as lack:
                self._take(lack, writer, unit)
            writer.shard.flags += [(NOTICE, record.getMessage()) for record in notices]
            # Rows read from a file that is being rewritten must not be kept under its old hash.
            if paths and not self.is_unchanged(unit.corpus):
                raise InputError("a file changed during the run; run again", unit.corpus.folder)
        self.computed.add((recipe, unit))
        gc.collect(generation=1)
        # Arrow would keep what it has freed, which NumPy and DuckDB cannot use.
        pa.default_memory_pool().release_unused()
        return writer.shard

    def _take(
        self, item: Rows | CheckFailure | NotComputable, writer: ShardWriter, unit: Partition
    ) -> None:
        shard = writer.shard
        if isinstance(item, Rows):
            writer.add(item.table, item.to_arrow(**unit.columns))
        elif isinstance(item, CheckFailure):
            shard.flags.append((item.check, item.message))
        else:
            # Its traceback would keep the asset's inputs in memory.
            item.with_traceback(None)
            if (item.reason, item.remedy) not in shard.skipped:
                shard.skipped.append((item.reason, item.remedy))
            shard.lasting &= not isinstance(item, Unavailable)
            self.pending |= isinstance(item, Pending)

    @contextmanager
    def _setting_faults_aside(self, unit: Partition) -> Iterator[None]:
        try:
            yield
        except InputError as fault:
            if not unit.is_corpus:
                raise
            place = unit.system.path if unit.system else unit.corpus.folder
            placed = fault if fault.path else InputError(str(fault), place)
            self.faults.setdefault(unit.corpus.name, placed)
            # What was made for the whole project rested on this corpus.
            for made in [made for made in list(self.shards) if made[1].name is None]:
                del self.shards[made]
            raise _Faulty from fault


class _Faulty(Exception):
    """A corpus that this work rests on has been set aside."""


def _within(recipe: AssetDeclaration, unit: Partition) -> list[Partition]:
    """The units of a recipe that make up, or hold, another unit."""
    if recipe.scope is Scope.SYSTEM:
        return [
            Partition.of(corpus, system)
            for corpus in unit.corpora
            for system in ([unit.system] if unit.system else corpus.texts)
            if system.role in recipe.roles
        ]
    if recipe.scope is Scope.CORPUS_AND_GROUP and unit.name is not None:
        return [Partition(unit.name, unit.corpora)]
    if recipe.scope is Scope.PROJECT:
        return [unit]
    return [Partition.of(corpus) for corpus in unit.corpora]


def _results(recipe: AssetDeclaration, result: object) -> Results:
    if isinstance(result, pd.DataFrame | pa.Table | Mapping):
        return [recipe.tables[0].rows(result)]
    assert isinstance(result, Iterable)
    return result


def _stamps(corpus: Corpus) -> list[tuple[int, ...]]:
    return [stamp(path) for path in corpus.files]


@contextmanager
def _notices() -> Iterator[list[logging.LogRecord]]:
    """Take the warnings that the library logs in this thread: the summary prints them."""
    thread = threading.get_ident()

    def is_for_others(record: logging.LogRecord) -> bool:
        return record.thread != thread or record.levelno < logging.WARNING

    library = logging.getLogger("mtassay")
    others, handler = list(library.handlers), BufferingHandler(capacity=2**31)
    handler.addFilter(lambda record: not is_for_others(record))
    for other in others:
        other.addFilter(is_for_others)
    library.addHandler(handler)
    try:
        yield handler.buffer
    finally:
        for other in others:
            other.removeFilter(is_for_others)
        library.removeHandler(handler)
