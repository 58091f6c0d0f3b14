"""Tidying imported systems: dropping empty ones, linking post-edits to engines, checking names."""

import logging
from collections.abc import Collection

from mtassay.core.errors import InputError
from mtassay.reading.discovery import MAX_SYSTEMS, RESERVED_NAMES
from mtassay.reading.formats.parallel_corpus import REFERENCE, Column, ParallelCorpus
from mtassay.reading.options import SystemKey

logger = logging.getLogger(__name__)


def finalise_systems(corpus: ParallelCorpus, existing: Collection[SystemKey]) -> None:
    for key, column in list(corpus.columns.items()):
        # An engine's empty output counts; a person's is a missing translation.
        if key.role != "engine" and not all(column.texts.values()):
            filled = {row: row for row, text in column.texts.items() if text}
            corpus.columns[key] = column.renumber(filled)
        if not any(column.texts.values()):
            del corpus.columns[key]
    if not corpus.columns:
        raise InputError("holds no translations, except those that are left out", corpus.path)
    if len({*corpus.columns, *existing}) > MAX_SYSTEMS:
        raise InputError(f"makes over {MAX_SYSTEMS:,} systems, the limit of a corpus", corpus.path)
    for key in [key for key in corpus.columns if key.role == "post_edit"]:
        _link_post_edit(corpus, key, existing)
    if not existing:
        _move_unaided_to_post_edits(corpus)
    _check_names(corpus, existing)


def _link_post_edit(
    corpus: ParallelCorpus, key: SystemKey, existing: Collection[SystemKey]
) -> None:
    column = corpus.columns.pop(key)
    engines = [k for k in dict.fromkeys((*corpus.columns, *existing)) if k.role == "engine"]
    matching = [engine for engine in engines if engine.name.casefold() == key.name.casefold()]
    edited, plus, label = (key.name, "", "") if matching else key.name.partition("+")
    matching = [engine for engine in engines if engine.name.casefold() == edited.casefold()]
    matching = matching if edited else engines
    # A CAT file may name an engine without holding its text; in a table's header, that is a typo.
    if len(matching) > 1 or (engines and not matching and corpus.numbered):
        which = " or ".join(engine.name for engine in matching or engines)
        cause = f"the {key} matches no single engine; give --post-edit LABEL=ENGINE, for {which}"
        raise InputError(cause, corpus.path)
    if matching:
        linked = SystemKey("post_edit", matching[0].name + plus + label)
        if linked in corpus.columns:
            cause = f"has a second {linked}; give --post-edit LABEL={matching[0].name}+NAME"
            raise InputError(cause, corpus.path)
        corpus.columns[linked] = column
        return
    overlap = corpus.columns.get(REFERENCE, Column()).texts.keys() & column.texts.keys()
    reference = SystemKey("reference", f"{key.name or 'mt'}-edited") if overlap else REFERENCE
    corpus.column(reference).update(column)
    logger.info("The %s is kept as the %s, since no file holds the unedited text.", key, reference)


def _move_unaided_to_post_edits(corpus: ParallelCorpus) -> None:
    """Segments translated without an MT proposal are no reference, since no engine has them."""
    edits = [column for key, column in corpus.columns.items() if key.role == "post_edit"]
    outputs = [column for key, column in corpus.columns.items() if key != REFERENCE]
    unaided = corpus.columns.get(REFERENCE)
    if edits and unaided and all(unaided.texts.keys().isdisjoint(c.texts) for c in outputs):
        max(edits, key=lambda column: len(column.texts)).update(corpus.columns.pop(REFERENCE))
        count = f"{len(unaided.texts):,}"
        logger.info("%s segments had no proposal: they are with the post-edits, unscored.", count)


def _check_names(corpus: ParallelCorpus, existing: Collection[SystemKey]) -> None:
    seen = {key.name.casefold(): key for key in existing if key.role != "post_edit"}
    for key in corpus.columns:
        if key.role == "post_edit":
            continue
        advice = f"rename it with --{key.role} {key.name}=NAME"
        if key.name.casefold() in RESERVED_NAMES:
            raise InputError(f"'{key.name}' is a reserved name; {advice}", corpus.path)
        other = seen.setdefault(key.name.casefold(), key)
        if other != key:
            raise InputError(f"the {key} is named like the {other}; {advice}", corpus.path)
