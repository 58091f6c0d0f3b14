"""Assets that count each text's words, those an engine gets right, and those human texts share."""

from functools import lru_cache
from typing import Annotated

from assets.building.declaration import Results, Scope, table_asset
from assets.building.inputs import References
from assets.building.stored_rows import StoredRows
from assets.ingest import ALL_ROLES, locate_text
from mtassay.core.corpus import Corpus, System
from mtassay.core.errors import NotComputable
from mtassay.statistics.word_counts import TokenisedText, WordAccuracy, composition, similarity
from warehouse.tables.texts import SEGMENTS, SYSTEMS, TRANSLATIONS
from warehouse.tables.words import SIMILARITY, TEXT_COMPOSITION, WORD_ACCURACY


@table_asset(TEXT_COMPOSITION, WORD_ACCURACY, stage="scores", scope=Scope.SYSTEM, roles=ALL_ROLES)
def word_counts(
    corpus: Corpus,
    system: System,
    segments: Annotated[StoredRows, SEGMENTS.only("source")],
    translations: Annotated[StoredRows, TRANSLATIONS.only("text")],
    references: References,
) -> Results:
    """Describe a text, and find which of the references' words an engine gets right."""
    text = _text(*locate_text(corpus, system, segments, translations))
    described = {name: [value] for name, value in composition(text).items()}
    yield TEXT_COMPOSITION.rows(described, role=system.role)
    for name, rows in references.items():
        yield WORD_ACCURACY.rows(_accuracy(rows, corpus.target_language).of(text), reference=name)


@table_asset(SIMILARITY)
def human_similarity(
    corpus: Annotated[Corpus, SYSTEMS],
    translations: Annotated[StoredRows, TRANSLATIONS.only("text")],
) -> Results:
    """Compare the words of each pair of human texts."""
    names = sorted(system.name for system in corpus.with_role("reference"))
    names += sorted(system.name for system in corpus.with_role("post_edit"))
    if len(names) < 2:
        raise NotComputable(
            "Similarity needs two human texts.", "Add a post-edit, or a second reference."
        )
    texts = {name: _text(translations.of([name]), corpus.target_language) for name in names}
    return map(SIMILARITY.rows, similarity(texts))


def _text(rows: StoredRows, language: str, column: str = "text") -> TokenisedText:
    read = rows.read(["segment", column])
    return TokenisedText.of(read["segment"], read[column], language)


@lru_cache(maxsize=4)
def _accuracy(reference: StoredRows, language: str) -> WordAccuracy:
    """Cached for the corpus's next engine."""
    return WordAccuracy(_text(reference, language))
