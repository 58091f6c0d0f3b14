"""Counting the words of each corpus's texts."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from assets.building.recipe import Results, table_asset
from mtassay.errors import NotComputable
from mtassay.project.corpus import SOURCE, Corpus
from mtassay.statistics.sheet import ANALYSED_VERSIONS
from mtassay.statistics.texts import Text, WordAccuracy, composition, similarity
from warehouse.tables.words import SIMILARITY, TEXT_COMPOSITION, WORD_ACCURACY


@table_asset(TEXT_COMPOSITION, SIMILARITY, WORD_ACCURACY)
def word_counts(corpus: Corpus, segments: pa.Table, translations: pa.Table) -> Results:
    """Describe each text, compare the human ones, and find which words the engines get right."""
    source = Text.of(segments["segment"], segments[SOURCE], corpus.source_language)
    described = [{"system": SOURCE, "role": SOURCE, **composition(source)}]
    human: dict[str, Text] = {}
    accuracies: dict[str, WordAccuracy] = {}
    for role in ("reference", "post_edit", "engine"):
        for system in sorted(corpus.with_role(role), key=lambda system: system.name):
            own = translations.filter(pc.equal(translations["system"], system.name))
            text = Text.of(own["segment"], own["text"], corpus.target_language)
            described.append({"system": system.name, "role": role, **composition(text)})
            if role != "engine":
                human[system.name] = text
            elif system.age < ANALYSED_VERSIONS:
                for name, accuracy in accuracies.items():
                    yield WORD_ACCURACY.rows(accuracy.of(text), reference=name, system=system.name)
            if role == "reference":
                accuracies[system.name] = WordAccuracy(text)
    yield TEXT_COMPOSITION.rows(pd.DataFrame(described))
    yield from map(SIMILARITY.rows, similarity(human))
    if len(human) < 2:
        yield NotComputable(
            "There are not two human translations to compare with each other.",
            "For the table similarity, add a post-edit or a second reference.",
        )
