"""Reading WMT test sets: the XML of 2021 and later, and the SGML before it."""

import re
from collections import ChainMap, defaultdict
from collections.abc import Mapping
from pathlib import Path

from mtassay.core.errors import InputError
from mtassay.reading.formats.naming import names_source, safe_name, system_key
from mtassay.reading.formats.output_artifacts import unescape
from mtassay.reading.formats.parallel_corpus import UNNAMED, ParallelCorpus
from mtassay.reading.options import ImportOptions, SystemKey
from mtassay.reading.xml_stream import Element, XmlFile, local_name
from mtassay.text.decoding import nfc, read_text
from mtassay.text.languages import choose_language, known_language

SGML_ROOTS = ("srcset", "refset", "tstset", "mteval")
_TAG = re.compile(r"<(/?)(srcset|refset|tstset|doc|seg)\b([^<>]*)>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\b(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")


def read_wmt_xml(file: XmlFile, options: ImportOptions) -> ParallelCorpus:
    corpus = ParallelCorpus(file.path, numbered=True)
    by_language: dict[str, ParallelCorpus] = defaultdict(lambda: ParallelCorpus(file.path))
    for document in file.units("doc"):
        corpus.name = document.getroottree().getroot().get("id")
        rows = {}
        for source in document.iterchildren("{*}src"):
            corpus.source_language = known_language(source.get("lang", ""))
            for name, segment in _segments(source, file).items():
                rows[name] = len(corpus.sources)
                corpus.sources.append(file.text(segment))
                corpus.ids.append(name)
                corpus.articles.append(document.get("id") or file.path.stem)
                corpus.domains.append(document.get("domain", ""))
        for side in document.iterchildren("{*}ref", "{*}hyp"):
            language = known_language(side.get("lang") or side.get("language", ""))
            texts = by_language[language or ""].column(_xml_key(side)).texts
            for name, segment in _segments(side, file).items():
                if name not in rows:
                    raise InputError(f"segment {name} has no source", file.path, segment.sourceline)
                texts[rows[name]] = file.text(segment)
    if named := [code for code in by_language if code]:
        wanted = options.target_language if len(named) > 1 else None
        corpus.target_language = choose_language(wanted, named, file.path)
    corpus.columns = by_language[""].columns | by_language[corpus.target_language or ""].columns
    return corpus


def read_sgml(path: Path, options: ImportOptions) -> ParallelCorpus:
    """These files are seldom well-formed XML: their texts hold bare & and <."""
    text = read_text(path, options.languages, options.encoding)
    corpus = ParallelCorpus(path, numbered=True)
    rows: dict[tuple[str, str], int] = {}
    sides: dict[SystemKey | None, dict[int, str]] = defaultdict(dict)
    # A document inherits the attributes of its set.
    scope: Mapping[str, str] = {}
    whole_set: dict[str, str] = {}
    key = None
    tags = list(_TAG.finditer(text))
    for tag, following in zip(tags, [*tags[1:], None], strict=False):
        if tag[1]:
            continue
        kind = tag[2].lower()
        found = {name.lower(): "".join(value) for name, *value in _ATTRIBUTE.findall(tag[3])}
        if kind != "seg":
            whole_set = whole_set if kind == "doc" else found | {"kind": kind}
            scope = ChainMap(found, whole_set)
            key = _sgml_key(scope, path, options)
            continue
        empty = tag[3].endswith("/")
        row = rows.setdefault((scope.get("docid", path.stem), found.get("id", "")), len(rows))
        closed = empty or (following is not None and following[0].lower().startswith("</seg"))
        if row in sides[key] or not closed:
            cause = "this segment's id is repeated" if closed else "this segment is not closed"
            raise InputError(cause, path, text.count("\n", 0, tag.start()) + 1)
        body = "" if empty or following is None else text[tag.end() : following.start()]
        sides[key][row] = nfc(unescape(body).replace("\n", " ").strip())
        if row == len(corpus.ids):
            corpus.articles.append(scope.get("docid", path.stem))
            corpus.ids.append(found.get("id", ""))
            corpus.domains.append(scope.get("genre", ""))
    corpus.name = scope.get("setid")
    corpus.source_language = known_language(scope.get("srclang", "").replace("any", ""))
    if sources := sides.pop(None, None):
        if unsourced := [segment for segment, row in rows.items() if row not in sources]:
            raise InputError(f"segment {unsourced[0][1]} of {unsourced[0][0]} has no source", path)
        corpus.sources = [sources[row] for row in range(len(rows))]
    if sides:
        corpus.target_language = known_language(scope.get("trglang", ""))
    for side, texts in sides.items():
        corpus.column(side or UNNAMED).texts = texts
    return corpus


def _segments(side: Element, file: XmlFile) -> dict[str, Element]:
    segments: dict[str, Element] = {}
    for segment in side.iter("{*}seg"):
        if segments.setdefault(segment.get("id", str(len(segments) + 1)), segment) is not segment:
            raise InputError("this segment's id is repeated", file.path, segment.sourceline)
    return segments


def _xml_key(side: Element) -> SystemKey:
    if local_name(side.tag) == "hyp":
        return SystemKey("engine", safe_name(side.get("system", ""), fallback="mt"))
    name = side.get("translator", "")
    return SystemKey("reference", safe_name(name if name.startswith("ref") else f"ref{name}"))


def _sgml_key(scope: Mapping[str, str], path: Path, options: ImportOptions) -> SystemKey | None:
    """None for the source. Many files are a tstset whatever they hold, so names count too."""
    kind, name = scope.get("kind"), scope.get("refid") or scope.get("sysid", "")
    if options.is_source(path) or kind == "srcset":
        return None
    if kind == "refset":
        return SystemKey("reference", safe_name(name, fallback="ref"))
    if names_source(path.stem) and not options.key(path):
        return None
    return system_key(name) if name else UNNAMED
