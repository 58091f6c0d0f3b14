"""Assets that read a corpus's files: segments, systems, translations, judgements, error marks."""

from dataclasses import asdict

import pandas as pd

from assets.building.declaration import (
    JUDGEMENT_FILES,
    SOURCE_FILES,
    TRANSLATION_FILES,
    CheckFailure,
    Results,
    Scope,
    table_asset,
)
from assets.building.stored_rows import StoredRows
from mtassay.core.corpus import SOURCE, Corpus, Role, System
from mtassay.core.output_folder import OutputFolder
from mtassay.project.archive import Archive
from mtassay.project.judged_versions import bind_to_versions
from mtassay.reading import corpus_files
from mtassay.reading.formats import output_artifacts
from mtassay.reading.settings import ReadingSettings
from mtassay.statistics.dependence import describe_dependence
from warehouse.tables.texts import ERROR_ANNOTATIONS, JUDGEMENTS, SEGMENTS, SYSTEMS, TRANSLATIONS

ALL_ROLES: tuple[Role, ...] = ("source", "reference", "engine", "post_edit")


@table_asset(SEGMENTS, files=(SOURCE_FILES,))
def segments(corpus: Corpus, reading: ReadingSettings) -> pd.DataFrame:
    """Read the source's lines, or split its articles into sentences."""
    language, encoding = corpus.source_language, reading.encoding
    if corpus.source.is_dir():
        from mtassay.alignment.corpus import source_segments

        rows = source_segments(corpus.source, language, encoding).assign(domain=None)
    else:
        rows = corpus_files.read_segments(corpus.source, corpus.docs, language, encoding)
        rows = rows.assign(paragraph=None)
    return rows.join(describe_dependence(rows["source"], corpus.target_language))


@table_asset(SYSTEMS, files=(TRANSLATION_FILES,))
def systems(corpus: Corpus) -> pd.DataFrame:
    """List the references, the engines' versions and the post-edits."""
    return pd.DataFrame(
        {**asdict(system), "system": system.name, "age": system.age if system.engine else None}
        for system in corpus.systems
    )


@table_asset(
    TRANSLATIONS,
    scope=Scope.SYSTEM,
    files=(TRANSLATION_FILES,),
    checks={"plain_text": "No translation looks tokenised or holds HTML entities."},
)
def translations(
    corpus: Corpus,
    system: System,
    segments: pd.DataFrame,
    aligned_sentences: pd.DataFrame,
    reading: ReadingSettings,
) -> Results:
    """Read a file or a table of translations, or take the aligned sentences of articles."""
    language = corpus.target_language
    if system.path.is_dir():
        frame = aligned_sentences.assign(translator=None, seconds=None, date=None)
    else:
        frame = corpus_files.read_translations(
            system.path, segments, corpus.source, language, reading.encoding
        )
    texts = frame["text"].tolist()
    if reading.clean:
        frame["text"] = output_artifacts.remove_artifacts(texts, language)
    else:
        for message in output_artifacts.describe_artifacts(texts):
            yield CheckFailure("plain_text", message)
    yield TRANSLATIONS.rows(frame)


@table_asset(JUDGEMENTS, ERROR_ANNOTATIONS, files=(JUDGEMENT_FILES,))
def judgements(
    corpus: Corpus, segments: pd.DataFrame, reading: ReadingSettings, out: OutputFolder
) -> Results:
    """Read people's ranks, scores and error marks, each tied to the version that they saw."""
    archive = Archive(out.history, corpus.name)
    former = [
        (version, archive.judgement_ids(snapshot))
        for version, snapshot in archive.former_versions(corpus)
    ]
    for table, path, read in (
        (JUDGEMENTS, corpus.judgements, corpus_files.read_judgements),
        (ERROR_ANNOTATIONS, corpus.errors, corpus_files.read_errors),
    ):
        if path:
            rows = read(path, segments, corpus.systems, corpus.target_language, reading.encoding)
            rows = bind_to_versions(rows, segments, former)
            yield table.rows(rows.assign(number=range(1, len(rows) + 1)))


def locate_text(
    corpus: Corpus, system: System, segments: StoredRows, translations: StoredRows
) -> tuple[StoredRows, str, str]:
    """The rows, language and column of a system's text, which may be the source."""
    if system.role == SOURCE:
        return segments, corpus.source_language, "source"
    return translations, corpus.target_language, "text"
