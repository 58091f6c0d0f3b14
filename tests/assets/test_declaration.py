"""An asset gets what its parameters' types declare, and nothing else."""

from typing import Annotated

import pandas as pd
import pytest

from assets.building.build import Build
from assets.building.declaration import Scope, table_asset
from assets.building.restricted import UndeclaredInput
from assets.building.sources import REFERENCE_FILES
from assets.building.stored_rows import StoredRows
from mtassay.core.corpus import Corpus, System
from mtassay.project.project import open_project
from warehouse.columns import CORPUS
from warehouse.schema import TEXT, Column, Table
from warehouse.tables.texts import SEGMENTS, SYSTEMS

NOTES = Table("notes", "", (CORPUS, Column("note", TEXT, "")), key=("corpus", "note"))


def make(project, function, **options):
    build = Build(open_project(project))
    shards = build.make(table_asset(NOTES, **options)(function)).values()
    rows = build.store.read(NOTES, [shard.parts["notes"] for shard in shards])
    return rows["note"].to_pylist(), bool(build.computed)


def reads_the_source(corpus: Corpus):
    return {"note": [corpus.source.name]}


def asks_whether_there_are_judgements(corpus: Corpus):
    return {"note": [str(corpus.judgements is None)]}


def opens_a_listed_system(corpus: Annotated[Corpus, SYSTEMS]):
    return {"note": [corpus.systems[0].path.read_text()]}


def opens_an_engine(system: Annotated[System, REFERENCE_FILES]):
    return {"note": [system.path.read_text()]}


def reads_another_column(rows: Annotated[StoredRows, SEGMENTS.only("article")]):
    return {"note": rows.read(["source"])["source"]}


@pytest.mark.parametrize(
    "function",
    [
        reads_the_source,
        asks_whether_there_are_judgements,
        opens_a_listed_system,
        opens_an_engine,
        reads_another_column,
    ],
)
def test_reading_what_is_not_declared_is_an_error(project, function):
    with pytest.raises(UndeclaredInput, match="does not declare"):
        make(project, function, scope=Scope.SYSTEM, roles=("engine",))


def test_a_parameters_name_declares_nothing(project):
    def by_name(segments: pd.DataFrame):
        return segments

    with pytest.raises(TypeError, match="declares no input"):
        make(project, by_name)


def first_words(corpus: Annotated[Corpus, REFERENCE_FILES]):
    return {"note": [system.path.read_text().split()[0] for system in corpus.systems]}


def test_the_declared_files_and_no_others_are_the_cache_key(project, write_files):
    write_files(project, {"corpora/news.de-en/references/ref.txt": "one"})
    assert make(project, first_words) == (["one"], True)
    write_files(project, {"corpora/news.de-en/engines/new.txt": "two"})
    assert make(project, first_words) == (["one"], False)
    write_files(project, {"corpora/news.de-en/references/ref.txt": "three"})
    assert make(project, first_words) == (["three"], True)
