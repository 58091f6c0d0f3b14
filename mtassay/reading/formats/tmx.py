"""Reading one language pair of a TMX translation memory as a parallel corpus."""

from collections import defaultdict
from itertools import compress

from mtassay.core.errors import InputError
from mtassay.reading.formats.parallel_corpus import UNNAMED, Column, ParallelCorpus
from mtassay.reading.options import ImportOptions
from mtassay.reading.xml_stream import XML_LANG, XmlFile
from mtassay.text.languages import base_language, choose_language, known_language


def read_tmx(file: XmlFile, options: ImportOptions) -> ParallelCorpus:
    declared, texts = _read_texts(file)
    if not texts:
        return ParallelCorpus(file.path)
    source = options.source_language or declared
    if source is None and len(texts) <= 2:
        source = next(iter(texts))
    source = choose_language(source, texts, file.path)
    others = [code for code in texts if code != source]
    if not others:
        return ParallelCorpus(file.path, source, sources=list(filter(None, texts[source].values())))
    # A memory often spells one language two ways, as en and en-US.
    foreign = [code for code in others if base_language(code) != base_language(source)]
    candidates = others if options.target_language else foreign or others
    target = choose_language(options.target_language, candidates, file.path)
    sources, targets = _with_variants(texts, source, target), _with_variants(texts, target, source)
    units = sorted(compress(sources, sources.values()))
    corpus = ParallelCorpus(file.path, source, target, list(map(sources.__getitem__, units)))
    translated = {row: targets[unit] for row, unit in enumerate(units) if unit in targets}
    corpus.columns[UNNAMED] = Column(translated)
    return corpus


def _read_texts(file: XmlFile) -> tuple[str | None, dict[str, dict[int, str]]]:
    """The source language that the header names, and each language's texts by unit."""
    declared = None
    by_tag: dict[str | None, dict[int, str]] = defaultdict(dict)
    for number, unit in enumerate(file.units("header", "tu")):
        declared = declared or unit.get("srclang")
        for variant in unit[:]:
            # A variant's <seg> comes after its notes and properties.
            for last in variant[-1:]:
                segment = last if last.tag == "seg" else variant.find("{*}seg")
                by_tag[variant.get(XML_LANG) or variant.get("lang")][number] = file.text(segment)
    texts: dict[str, dict[int, str]] = {}
    for tag, found in by_tag.items():
        if code := known_language(tag or ""):
            texts[code] = texts[code] | found if code in texts else found
        elif any(found.values()):
            raise InputError(f"holds texts in the unknown language '{tag or ''}'", file.path)
    return known_language(declared or ""), texts


def _with_variants(texts: dict[str, dict[int, str]], code: str, other: str) -> dict[int, str]:
    """A language's texts, plus those tagged without its region, or with its only region."""
    related = [c for c in texts if base_language(c) == base_language(code)]
    merged: dict[int, str] = {}
    for variant in related:
        fits = "_" not in variant or ("_" not in code and len(related) == 2)
        if fits and variant not in (code, other):
            merged |= texts[variant]
    return merged | texts[code] if merged else texts[code]
