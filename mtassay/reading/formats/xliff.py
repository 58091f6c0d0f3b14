"""XLIFF 1.2 and 2: the segments of each unit, and whose translation each one holds."""

from collections.abc import Callable
from functools import cached_property
from pathlib import PureWindowsPath

from mtassay.core.errors import InputError
from mtassay.reading.formats.cat_tools import (
    MEMOQ,
    PHRASE,
    History,
    Parts,
    history,
    parts_by_segment,
    with_phrase_tags_shown,
    without_phrase_tags,
)
from mtassay.reading.formats.parallel_corpus import NAMELESS, Effort, ParallelCorpus
from mtassay.reading.options import ImportOptions, Key
from mtassay.reading.xml_stream import Element, XmlFile, local_name
from mtassay.text.languages import base_language, known_language

# A segment's id, source and target.
type Segment = tuple[str | None, Element | None, Element | None]

_PROPOSALS = {"alt-trans", "matches", "seg-defs"}
_UNTRANSLATED = {"new", "needs-translation"}
_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def read_xliff(file: XmlFile, choices: ImportOptions) -> ParallelCorpus:
    reader = _Reader(file, choices)
    users = {}
    for element in file.units("trans-unit", "unit", "user"):
        if local_name(element.tag) == "user":
            users[element.get("id")] = element.get("username")
        else:
            reader.add(element)
    # Phrase lists its users after the segments that they edited.
    for column in reader.bundle.columns.values() if users else ():
        for row, (editor, seconds, date) in column.efforts.items():
            column.efforts[row] = Effort(users.get(editor) or editor, seconds, date)
    return reader.bundle


class _Reader:
    def __init__(self, file: XmlFile, choices: ImportOptions) -> None:
        self.file = file
        self.wanted = choices.target_language
        self.as_delivered = choices.as_delivered
        self.bundle = ParallelCorpus(file.path)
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
            self._enter(unit, parent)
        if self.other_language or (unit.get("translate") or self.translate) == "no":
            return
        parts: Parts = {}
        for child in unit[:]:
            parts.setdefault(local_name(child.tag), []).append(child)
        segments = _segments(parts)
        own_parts = parts_by_segment(parts) if len(segments) > 1 else None
        has_history = self.from_cat_tool or not _PROPOSALS.isdisjoint(parts)
        bundle = self.bundle
        for name, source, target in segments:
            source_text, text = self._text(source), self._text(target)
            if not source_text:
                continue
            if target is not None and text == source_text and target.get("state") in _UNTRANSLATED:
                text = ""
            row = len(bundle.sources)
            bundle.sources.append(source_text)
            bundle.articles.append(self.article)
            if bundle.target_language is None and target is not None:
                bundle.target_language = known_language(target.get(_LANG, ""))
            if self.as_delivered:
                self._nameless[row] = text
            elif has_history or (target is not None and target.get("state-qualifier")):
                own = own_parts(name) if own_parts else parts
                self._file(row, text, history(unit, own, target, name))
            elif target is not None:
                self._nameless[row] = text

    @cached_property
    def _nameless(self) -> dict[int, str]:
        return self.bundle.column(NAMELESS).texts

    def _phrase_text(self, element: Element | None) -> str:
        text = self.file.text(element)
        if "}" not in text and "{" not in text:
            return text
        return with_phrase_tags_shown(text) if self.as_delivered else without_phrase_tags(text)

    def _file(self, row: int, text: str, story: History) -> None:
        """Put a target and the proposals behind it with their systems."""
        proposals = {}
        for name, target in story.proposals.items():
            if proposal := self._text(target):
                proposals[name] = self.bundle.column(Key("engine", name)).texts[row] = proposal
        key = NAMELESS
        if proposals:
            if not text or (text in proposals.values() and not story.confirmed):
                return
            start = story.engine if story.engine in proposals else _nearest(proposals, text)
            key = Key("post_edit", start)
        elif story.engine:
            key = Key("engine" if story.raw and not story.confirmed else "post_edit", story.engine)
        column = self.bundle.column(key)
        column.texts[row] = text
        effort = story.effort
        if text and effort and key.role != "engine" and (effort.translator or effort.seconds):
            column.efforts[row] = effort

    def _enter(self, unit: Element, parent: Element) -> None:
        """Take on what the unit inherits from its groups and its <file>."""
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
                self._open(unit, *self.ancestors)

    def _open(self, unit: Element, root: Element, document: Element) -> None:
        spaces = {f"{{{space}}}" for space in unit.nsmap.values()}
        self.from_cat_tool = PHRASE in spaces or MEMOQ in spaces
        if PHRASE in spaces:
            self._text = self._phrase_text
        original = document.get("original") or document.get("id") or self.file.path.stem
        self.article = PureWindowsPath(original).as_posix().strip("/")
        source = known_language(document.get("source-language") or root.get("srcLang", ""))
        target = known_language(document.get("target-language") or root.get("trgLang", ""))
        self.other_language = bool(
            target and self.wanted and base_language(target) != base_language(self.wanted)
        )
        if self.other_language:
            self.bundle.notes.append(f"{self.article} is left out, as it is in {target}.")
        elif target and self.bundle.target_language not in (None, target):
            cause = f"holds both {self.bundle.target_language} and {target}; choose with -l"
            raise InputError(cause, self.file.path, document.sourceline)
        else:
            self.bundle.source_language, self.bundle.target_language = source, target


def _segments(parts: Parts) -> list[Segment]:
    if "segment" in parts:
        return list(map(_sides, parts["segment"]))
    target = parts["target"][0] if "target" in parts else None
    if "seg-source" in parts and (sources := _marked(parts["seg-source"][0])):
        targets = {} if target is None else _marked(target)
        # A target that was not cut like its source translates the whole unit.
        if targets or target is None or not "".join(target.itertext()).strip():
            return [(name, source, targets.get(name)) for name, source in sources.items()]
    return [(None, parts["source"][0], target)] if "source" in parts else []


def _sides(segment: Element) -> Segment:
    sides = {local_name(side.tag): side for side in segment[:]}
    return segment.get("id"), sides.get("source"), sides.get("target")


def _marked(element: Element) -> dict[str | None, Element]:
    return {mark.get("mid"): mark for mark in element.iter("{*}mrk") if mark.get("mtype") == "seg"}


def _nearest(proposals: dict[str, str], text: str) -> str:
    """The proposal that an editor most likely started from."""
    if len(proposals) == 1:
        return next(iter(proposals))
    from rapidfuzz.distance.Indel import normalized_distance

    words = text.split()
    return min(proposals, key=lambda name: normalized_distance(proposals[name].split(), words))
