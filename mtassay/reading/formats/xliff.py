"""Reading XLIFF 1.2 and 2 as a parallel corpus, telling MT outputs, post-edits and others apart."""

from collections.abc import Callable
from functools import cached_property
from pathlib import PureWindowsPath

from mtassay.core.errors import InputError
from mtassay.reading.formats import cat_tools
from mtassay.reading.formats.cat_tools import MEMOQ, PHRASE, History, Parts
from mtassay.reading.formats.parallel_corpus import UNNAMED, Effort, ParallelCorpus
from mtassay.reading.options import ImportOptions, SystemKey
from mtassay.reading.xml_stream import XML_LANG, Element, XmlFile, local_name
from mtassay.text.languages import base_language, known_language

# A segment's id, source and target.
type Segment = tuple[str | None, Element | None, Element | None]

_PROPOSALS = {"alt-trans", "matches", "seg-defs"}
_UNTRANSLATED = {"new", "needs-translation"}


def read_xliff(file: XmlFile, options: ImportOptions) -> ParallelCorpus:
    reader = _Reader(file, options)
    users = {}
    for element in file.units("trans-unit", "unit", "user"):
        if local_name(element.tag) == "user":
            users[element.get("id")] = element.get("username")
        else:
            reader.add(element)
    # Phrase lists its users after the segments that they edited.
    for column in reader.corpus.columns.values() if users else ():
        for row, (editor, seconds, date) in column.efforts.items():
            column.efforts[row] = Effort(users.get(editor) or editor, seconds, date)
    return reader.corpus


class _Reader:
    def __init__(self, file: XmlFile, options: ImportOptions) -> None:
        self.file = file
        self.wanted = options.target_language
        self.for_checking = options.for_checking
        self.corpus = ParallelCorpus(file.path)
        self.parent: Element | None = None
        # The last unit's ancestors from the root down, each with its own or inherited `translate`.
        self.ancestors: dict[Element, str | None] = {}
        self.article = ""
        self.translate: str | None = None
        self.other_language = False
        self.from_cat_tool = False
        self._text: Callable[[Element | None], str] = file.text

    def add(self, unit: Element) -> None:
        parent = unit.getparent()
        if parent is not self.parent:
            self._inherit(unit, parent)
        if self.other_language or (unit.get("translate") or self.translate) == "no":
            return
        parts: Parts = {}
        for child in unit[:]:
            parts.setdefault(local_name(child.tag), []).append(child)
        segments = _segments(parts)
        own_parts = cat_tools.parts_by_segment(parts) if len(segments) > 1 else None
        has_history = self.from_cat_tool or not _PROPOSALS.isdisjoint(parts)
        corpus = self.corpus
        for name, source, target in segments:
            source_text, text = self._text(source), self._text(target)
            if not source_text:
                continue
            if target is not None and text == source_text and target.get("state") in _UNTRANSLATED:
                text = ""
            row = len(corpus.sources)
            corpus.sources.append(source_text)
            corpus.articles.append(self.article)
            if corpus.target_language is None and target is not None:
                corpus.target_language = known_language(target.get(XML_LANG, ""))
            if self.for_checking:
                self._unnamed_texts[row] = text
            elif has_history or (target is not None and target.get("state-qualifier")):
                own = own_parts(name) if own_parts else parts
                self._store_translations(row, text, cat_tools.read_history(unit, own, target, name))
            elif target is not None:
                self._unnamed_texts[row] = text

    @cached_property
    def _unnamed_texts(self) -> dict[int, str]:
        return self.corpus.column(UNNAMED).texts

    def _phrase_text(self, element: Element | None) -> str:
        return cat_tools.replace_phrase_tags(self.file.text(element), show=self.for_checking)

    def _store_translations(self, row: int, text: str, record: History) -> None:
        """Store each proposal under its engine, and the target as output, post-edit or unnamed."""
        proposals = {}
        for name, target in record.proposals.items():
            if proposal := self._text(target):
                proposals[name] = proposal
                self.corpus.column(SystemKey("engine", name)).texts[row] = proposal
        key = UNNAMED
        if proposals:
            if not text or (text in proposals.values() and not record.confirmed):
                return
            key = SystemKey("post_edit", _edited_engine(proposals, text, record.engine))
        elif record.engine:
            unedited = record.raw and not record.confirmed
            key = SystemKey("engine" if unedited else "post_edit", record.engine)
        column = self.corpus.column(key)
        column.texts[row] = text
        effort = record.effort
        if text and effort and key.role != "engine" and (effort.translator or effort.seconds):
            column.efforts[row] = effort

    def _inherit(self, unit: Element, parent: Element) -> None:
        """Update the attributes that the unit inherits from its groups and its <file>."""
        self.parent, entered = parent, []
        while parent is not None and parent not in self.ancestors:
            entered.append(parent)
            parent = parent.getparent()
        while self.ancestors and next(reversed(self.ancestors)) is not parent:
            self.ancestors.popitem()
        self.translate = self.ancestors.get(parent)
        for element in reversed(entered):
            self.translate = self.ancestors[element] = element.get("translate") or self.translate
            if len(self.ancestors) == 2:
                self._start_document(unit, *self.ancestors)

    def _start_document(self, unit: Element, root: Element, document: Element) -> None:
        namespaces = {f"{{{space}}}" for space in unit.nsmap.values()}
        self.from_cat_tool = PHRASE in namespaces or MEMOQ in namespaces
        if PHRASE in namespaces:
            self._text = self._phrase_text
        original = document.get("original") or document.get("id") or self.file.path.stem
        self.article = PureWindowsPath(original).as_posix().strip("/")
        source = known_language(document.get("source-language") or root.get("srcLang", ""))
        target = known_language(document.get("target-language") or root.get("trgLang", ""))
        self.other_language = bool(
            target and self.wanted and base_language(target) != base_language(self.wanted)
        )
        if self.other_language:
            self.corpus.notes.append(f"{self.article} is left out, as it is in {target}.")
        elif target and self.corpus.target_language not in (None, target):
            cause = f"holds both {self.corpus.target_language} and {target}; choose with -l"
            raise InputError(cause, self.file.path, document.sourceline)
        else:
            self.corpus.source_language, self.corpus.target_language = source, target


def _segments(parts: Parts) -> list[Segment]:
    if "segment" in parts:
        return list(map(_sides, parts["segment"]))
    target = parts["target"][0] if "target" in parts else None
    if "seg-source" in parts and (sources := _marked_segments(parts["seg-source"][0])):
        targets = {} if target is None else _marked_segments(target)
        # A target that is not segmented like its source translates the whole unit.
        if targets or target is None or not "".join(target.itertext()).strip():
            return [(name, source, targets.get(name)) for name, source in sources.items()]
    return [(None, parts["source"][0], target)] if "source" in parts else []


def _sides(segment: Element) -> Segment:
    sides = {local_name(side.tag): side for side in segment[:]}
    return segment.get("id"), sides.get("source"), sides.get("target")


def _marked_segments(element: Element) -> dict[str | None, Element]:
    return {mark.get("mid"): mark for mark in element.iter("{*}mrk") if mark.get("mtype") == "seg"}


def _edited_engine(proposals: dict[str, str], text: str, recorded: str | None) -> str:
    """The engine that the editor started from: the one on record, or else the most similar."""
    if recorded in proposals:
        return recorded
    if len(proposals) == 1:
        return next(iter(proposals))
    from rapidfuzz.distance.Indel import normalized_distance

    words = text.split()
    return min(proposals, key=lambda name: normalized_distance(proposals[name].split(), words))
