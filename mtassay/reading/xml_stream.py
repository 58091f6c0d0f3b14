"""Streaming XML with no entities or network, and reading text around TMX and XLIFF inline tags."""

import codecs
import re
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path

from lxml import etree

from mtassay.core.errors import InputError
from mtassay.reading.options import ImportOptions
from mtassay.text.decoding import MEGABYTE, UTF_8, check_size, decode, nfc, warn_unless_utf8

type Element = etree._Element

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
MAX_XML_BYTES = 2048 * MEGABYTE
MAX_INLINE_DEPTH = 100
_TOO_DEEP = re.compile(r"Excessive depth in document: (\d+)")
_HEAD_BYTES = MEGABYTE
# The elements of a small block are read while they are still in the processor's cache.
_BLOCK_BYTES = 2**13
_BEFORE_MARKUP = codecs.BOM_UTF8 + b" \t\r\n"
_DECLARED_ENCODING = re.compile(
    rb"""\s*<\?xml[^>]*?encoding\s*=\s*["'](?!utf|ucs|unicode)([\w.-]+)""", re.I
)
# What may precede the root. A DOCTYPE that declares anything itself does not match.
_PROLOG = re.compile(
    r"""(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^"'\[>]|"[^"]*"|'[^']*'|\[\s*\])*+>)*+"""
    r"<(?:[\w.-]+:)?([\w.-]+)",
    re.DOTALL,
)
# Inline elements that hold the original document's code, and not its text.
_INLINE_CODES = {"bpt", "ept", "it", "ph", "ut", "x", "bx", "ex", "sc", "ec", "br"}
_SHOWN_AS = dict.fromkeys(("bpt", "bx", "sc"), "<g>") | dict.fromkeys(("ept", "ex", "ec"), "</g>")
_PAIRED_TAGS = {"g", "pc"}
_BREAK_KINDS = {"lb", "br", "x-br", "x-lb", "pb", "tab", "x-tab", "xlf:lb", "xlf:pb"}
_BREAK_CODE = re.compile(r"^(?:\s+|(?:\\[nrt])+)$|<(?:w:)?(?:br|tab)\b|\\(?:line|tab|par)\b", re.I)
_WHITESPACE = re.compile(r"[ \t\r\n]+")
# Tracked deletions, as Trados and memoQ mark them.
_DELETED = {"x-sdl-deleted", "del"}


class XmlFile:
    def __init__(self, path: Path, options: ImportOptions) -> None:
        self.path = path
        self._shows_tags = options.for_checking
        check_size(path.stat().st_size, MAX_XML_BYTES, path)
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
        if len(head) == _HEAD_BYTES:
            head = head[: head.rfind(b">") // 4 * 4 if b"\0" in head else head.rfind(b">")]
        # Editors save a file in another encoding and leave its declaration as it was.
        declared = _DECLARED_ENCODING.match(head)
        legacy = options.encoding or (declared[1].decode() if declared else None)
        text, found = decode(head, path, options.languages, legacy)
        self._encoding = legacy if legacy and head.isascii() and found == UTF_8 else found
        warn_unless_utf8(path, found)
        prolog = _PROLOG.match(text)
        if prolog is None:
            declares = "<!DOCTYPE" in text
            cause = "declares entities, which are never expanded" if declares else "is not XML"
            raise InputError(cause, path)
        self.root_name = prolog[1].lower()

    def units(self, *names: str) -> Iterator[Element]:
        """Yield the elements with these names, with their ancestors. Earlier ones are freed."""
        parser = etree.XMLPullParser(
            tag=[f"{{*}}{name}" for name in names],
            encoding="utf-8",
            resolve_entities=False,
            no_network=True,
            load_dtd=False,
            remove_comments=True,
            remove_pis=True,
            collect_ids=False,
            # Trados embeds the whole original as one text node.
            huge_tree=True,
        )
        misencoded = f"is not all in {codecs.lookup(self._encoding).name}; give its encoding"
        try:
            for block in self._blocks():
                parser.feed(block)
                # With entities left alone, lxml stops at an undefined one without raising.
                for fatal in parser.feed_error_log.filter_from_fatals():
                    raise etree.XMLSyntaxError(fatal.message, fatal.type, fatal.line, fatal.column)
                unit = None
                for _, unit in parser.read_events():
                    yield unit
                _drop_before(unit)
            parser.close()
        except etree.XMLSyntaxError as error:
            cause = f"is not well-formed XML: {str(error.msg).partition(', line')[0]}"
            if error.code == etree.ErrorTypes.ERR_INVALID_ENCODING:
                cause = misencoded
            raise InputError(too_deep(error.msg) or cause, self.path, error.lineno) from None
        except UnicodeError:
            raise InputError(misencoded, self.path) from None

    def text(self, element: Element | None) -> str:
        """An element's text, without inline codes or the file's indentation and line breaks."""
        if element is None:
            return ""
        text = self._inline(element, 0) if len(element) else element.text
        if not text:
            return ""
        if "\n" in text or "  " in text or "\t" in text:
            text = _WHITESPACE.sub(" ", text)
        return nfc(text.strip())

    def _inline(self, element: Element, depth: int) -> str:
        if depth > MAX_INLINE_DEPTH:
            cause = f"has tags nested over {MAX_INLINE_DEPTH} deep"
            raise InputError(cause, self.path, element.sourceline)
        parts = [element.text or ""]
        for child in element:
            if child.tag is etree.Entity:
                cause = f"holds the entity {child.text}, which is never expanded"
                raise InputError(cause, self.path, element.sourceline)
            name = local_name(child.tag)
            if name in _INLINE_CODES:
                shown = _SHOWN_AS.get(name, "<x/>") if self._shows_tags else ""
                parts.append(" " if name == "br" or _is_break(child) else shown)
            elif name in _PAIRED_TAGS and self._shows_tags:
                parts.append(f"<g>{self._inline(child, depth + 1)}</g>")
            elif name == "cp":
                # A character that XML forbids, and so a control character.
                parts.append(" ")
            elif name != "mrk" or _DELETED.isdisjoint(child.values()):
                parts.append(self._inline(child, depth + 1))
            parts.append(child.tail or "")
        return "".join(parts)

    def _blocks(self) -> Iterator[bytes]:
        """The file in UTF-8, from its first tag."""
        with self.path.open("rb") as file:
            blocks: Iterator[bytes] = iter(partial(file.read, _BLOCK_BYTES), b"")
            if self._encoding != UTF_8:
                blocks = codecs.iterencode(codecs.iterdecode(blocks, self._encoding), UTF_8)
            yield next(blocks).lstrip(_BEFORE_MARKUP)
            yield from blocks


def too_deep(message: str) -> str | None:
    """Reword a message of libxml2 about nesting depth; None for any other message."""
    found = _TOO_DEEP.search(message)
    return f"has tags nested over {int(found[1]):,} deep" if found else None


@lru_cache
def local_name(tag: object) -> str:
    return str(tag).rpartition("}")[2]


def _is_break(code: Element) -> bool:
    """Whether an inline code stands for a line break or a tab, which separates two words."""
    native = code.text or code.get("equiv-text") or code.get("equiv")
    return not _BREAK_KINDS.isdisjoint(code.values()) or bool(native and _BREAK_CODE.search(native))


def _drop_before(element: Element | None) -> None:
    while element is not None and (parent := element.getparent()) is not None:
        del parent[: parent.index(element)]
        element = parent
