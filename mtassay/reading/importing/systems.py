"""Making the columns of imported files into systems that a corpus can hold."""

import logging
from collections.abc import Collection

from mtassay.core.errors import InputError
from mtassay.reading.discovery import MAX_SYSTEMS, RESERVED_NAMES
from mtassay.reading.formats.parallel_corpus import REFERENCE, Column, ParallelCorpus
from mtassay.reading.options import Key

logger = logging.getLogger(__name__)


def settle_systems(corpus: ParallelCorpus, existing: Collection[Key] = ()) -> None:
    """Leave out what is empty, bind each post-edit to its engine, and check the names."""
    for key, column in list(corpus.columns.items()):
        # An engine's empty output counts; a person's is a missing translation.
        if key.role != "engine" and not all(column.texts.values()):
            corpus.columns[key] = column.only(row for row, text in column.texts.items() if text)
        if not any(column.texts.values()):
            del corpus.columns[key]
    if not corpus.columns:
        raise InputError("holds no translations but those that are left out", corpus.path)
    if len({*corpus.columns, *existing}) > MAX_SYSTEMS:
        raise InputError(f"makes over {MAX_SYSTEMS:,} systems, the limit of a corpus", corpus.path)
    for key in [key for key in corpus.columns if key.role == "post_edit"]:
        _bind(corpus, key, existing)
    if not existing:
        _gather_edits(corpus)
    _check_names(corpus, existing)


def _bind(corpus: ParallelCorpus, key: Key, existing: Collection[Key]) -> None:
    column = corpus.columns.pop(key)
    engines = [k for k in dict.fromkeys((*corpus.columns, *existing)) if k.role == "engine"]
    fitting = [engine for engine in engines if engine.name.casefold() == key.name.casefold()]
    edited, plus, label = (key.name, "", "") if fitting else key.name.partition("+")
    fitting = [engine for engine in engines if engine.name.casefold() == edited.casefold()]
    fitting = fitting if edited else engines
    # A CAT tool may well name an engine whose text it lacks; in a header, that is a slip.
    if len(fitting) > 1 or (engines and not fitting and corpus.numbered):
        which = " or ".join(engine.name for engine in fitting or engines)
        cause = f"the {key} fits no one engine; give --post-edit LABEL=ENGINE, for {which}"
        raise InputError(cause, corpus.path)
    if fitting:
        bound = Key("post_edit", fitting[0].name + plus + label)
        if bound in corpus.columns:
            cause = f"has a second {bound}; give --post-edit LABEL={fitting[0].name}+NAME"
            raise InputError(cause, corpus.path)
        corpus.columns[bound] = column
        return
    taken = corpus.columns.get(REFERENCE, Column()).texts.keys() & column.texts.keys()
    home = Key("reference", f"{key.name or 'mt'}-edited") if taken else REFERENCE
    corpus.column(home).update(column)
    logger.info("The %s is kept as the %s, since no file holds the text before it.", key, home)


def _gather_edits(corpus: ParallelCorpus) -> None:
    """What a translator did with no proposal is no reference, as no engine has those segments."""
    edits = [column for key, column in corpus.columns.items() if key.role == "post_edit"]
    outputs = [column for key, column in corpus.columns.items() if key != REFERENCE]
    fresh = corpus.columns.get(REFERENCE)
    if edits and fresh and all(fresh.texts.keys().isdisjoint(c.texts) for c in outputs):
        max(edits, key=lambda column: len(column.texts)).update(corpus.columns.pop(REFERENCE))
        count = f"{len(fresh.texts):,}"
        logger.info("%s segments had no proposal: they are with the post-edits, unscored.", count)


def _check_names(corpus: ParallelCorpus, existing: Collection[Key]) -> None:
    seen = {key.name.casefold(): key for key in existing if key.role != "post_edit"}
    for key in corpus.columns:
        if key.role == "post_edit":
            continue
        advice = f"rename it with --{key.role} {key.name}=NAME"
        if key.name.casefold() in RESERVED_NAMES:
            raise InputError(f"'{key.name}' has a meaning of its own; {advice}", corpus.path)
        other = seen.setdefault(key.name.casefold(), key)
        if other != key:
            raise InputError(f"the {key} is named like the {other}; {advice}", corpus.path)
