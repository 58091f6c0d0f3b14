"""The asset that screens a corpus for shifted or swapped files, and references made by engines."""

from typing import Annotated

import pyarrow as pa
import pyarrow.compute as pc

from assets.building.declaration import CheckFailure, Results, table_asset
from assets.building.sources import REFERENCE_FILES, SOURCE_FILES, TRANSLATION_FILES
from assets.building.stored_rows import StoredRows
from mtassay.core.corpus import SOURCE, Corpus
from mtassay.screening.screen import screen
from mtassay.statistics.settings import AnalysisSettings
from warehouse.tables.screening import INPUT_FAULTS
from warehouse.tables.texts import SEGMENTS, TRANSLATIONS

INDEPENDENT, IN_LINE = "independent_references", "lines_match"


@table_asset(
    INPUT_FAULTS,
    stage="texts",
    checks={
        INDEPENDENT: "No reference was made from an engine's output, or copied by an engine.",
        IN_LINE: "Each output translates the source line by line.",
    },
)
def input_faults(
    corpus: Annotated[Corpus, SOURCE_FILES, REFERENCE_FILES, TRANSLATION_FILES],
    segments: Annotated[pa.Table, SEGMENTS.only("source")],
    translations: Annotated[StoredRows, TRANSLATIONS.only("text")],
    analysis: AnalysisSettings,
) -> Results:
    """Look for files that are shifted or swapped, and for references that an engine made."""

    def read(name: str) -> pa.Array:
        if name == SOURCE:
            return segments["source"].combine_chunks()
        own = translations.of([name]).read(["segment", "text"])
        rows = pc.index_in(segments["segment"], own["segment"].combine_chunks())
        return own["text"].take(rows).combine_chunks()

    faults = screen(corpus, read, analysis.trusted)
    yield INPUT_FAULTS.rows(faults)
    for fault in faults[faults["newest"]].itertuples():
        check = INDEPENDENT if fault.kind == "own_reference" else IN_LINE
        yield CheckFailure(check, str(fault.message))
