"""The asset that aligns the sentences of translated articles with the source."""

from typing import Annotated

import pyarrow as pa

from assets.building.declaration import (
    CheckFailure,
    Results,
    Scope,
    table_asset,
)
from assets.building.sources import LINK_FILES, REFERENCE_FILES, SOURCE_FILES, TRANSLATION_FILES
from mtassay.alignment.settings import AlignmentSettings
from mtassay.core.corpus import Corpus, System
from mtassay.reading.settings import ReadingSettings
from resources.cluster import Compute
from warehouse.tables.alignment import ALIGNED_SENTENCES, ALIGNMENT_LINKS
from warehouse.tables.texts import SEGMENTS


@table_asset(
    ALIGNMENT_LINKS,
    ALIGNED_SENTENCES,
    stage="texts",
    scope=Scope.SYSTEM,
    checks={
        "well_aligned": "Each folder has the source's articles and no others, nine in ten "
        "segments get a row, and the corrections still fit the text."
    },
)
def alignment_links(
    corpus: Annotated[Corpus, SOURCE_FILES, REFERENCE_FILES, LINK_FILES],
    system: Annotated[System, REFERENCE_FILES, TRANSLATION_FILES],
    segments: Annotated[pa.Table, SEGMENTS],
    alignment: AlignmentSettings,
    reading: ReadingSettings,
    compute: Compute,
) -> Results:
    """Link the sentences of a system's articles with the source's."""
    if not system.path.is_dir():
        return
    from mtassay.alignment.corpus import align_system

    found = align_system(corpus, system, segments.to_pandas(), alignment, reading.encoding, compute)
    yield ALIGNMENT_LINKS.rows(found.links)
    yield ALIGNED_SENTENCES.rows(found.translations)
    yield from (CheckFailure("well_aligned", warning) for warning in found.warnings)
