"""Extracting the running text from HTML and Markdown, without boilerplate or code blocks."""

import codecs
import re
from contextlib import suppress
from html import escape
from pathlib import Path

from lxml import etree

from mtassay.core.errors import InputError
from mtassay.core.limits import check_sentences
from mtassay.reading.articles.boilerplate import BLOCKS, main_content, name_set, remove_boilerplate
from mtassay.reading.xml_stream import Element, too_deep
from mtassay.text.decoding import Language, read_text
from mtassay.text.scripts import WIDE

_NEVER_TEXT = name_set(
    "head script style noscript template svg math canvas iframe object video audio map pre rt rp"
    " nav aside footer menu dialog figure figcaption caption select textarea del"
)
_WHITESPACE = re.compile(r"[ \t\r\n\f]+")
_WIDE_BREAK = re.compile(f"(?<=[{WIDE}])\n[ \t]*(?=[{WIDE}])")
_CHARSET = re.compile(rb"""<meta[^<>]{0,200}charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_CHARSET_WITHIN = 4096
# Browsers read pages that declare these as they read undeclared ones.
_IGNORED_CHARSETS = (b"utf", b"iso-8859-1", b"latin1", b"us-ascii", b"gb2312", b"unicode")
_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\n(?=(?:#.*\n|\n)*+[\w-]+\s*[:=])(?s:.*?)\n\1[ \t]*$", re.M
)
_FOOTNOTE = re.compile(r"^\[\^[^\]\s]+\]:.*$|\[\^[^\]\s]{1,40}\]", re.M)
# What Markdown's dialects add: contents, alerts, containers, formulas, shortcodes, ids and tasks.
_DIALECTS = re.compile(
    r"^(?:\[TOC\]|:::.*|\$\$[^$]{1,2000}\$\$)[ \t]*$|^!!! .*\s*|(?<=^> )\[![A-Z]+\]"
    r"|\{\{[<%][^{}]{1,500}\}\}|\{#[\w-]+\}[ \t]*$|(?<=[-*+] )\[[ xX]\] ",
    re.M,
)
_OPENING_TAG = re.compile(r"<([a-z][a-z0-9]*)>", re.IGNORECASE)
_CLOSING_TAG = re.compile(r"</([a-z][a-z0-9]*)", re.IGNORECASE)
_NEVER_CLOSED = name_set("br hr p li wbr")


def read_html_blocks(path: Path, language: Language, encoding: str | None) -> list[str]:
    root = _parse_html(read_text(path, language, encoding or _declared_charset(path)), path)
    return [block for part in main_content(root) for block in _text_blocks(part)]


def markdown_blocks(text: str, path: Path) -> list[str]:
    from markdown_it import MarkdownIt

    body = _DIALECTS.sub("", _FOOTNOTE.sub("", _FRONT_MATTER.sub("", text)))
    markdown = MarkdownIt("js-default", {"html": True})
    tokens, deepest = markdown.parse(body), markdown.options["maxNesting"]
    # markdown-it silently drops anything that is nested deeper.
    if any(token.level + token.nesting >= deepest for token in tokens):
        raise InputError(f"has quotations or lists nested over {deepest - 2} deep", path)
    html = markdown.renderer.render(tokens, markdown.options, {})
    return _text_blocks(_parse_html(_escape_unclosed_tags(html), path))


def _escape_unclosed_tags(html: str) -> str:
    """An unclosed tag is only being mentioned, and would swallow the text after it."""
    real = {name.lower() for name in _CLOSING_TAG.findall(html)} | _NEVER_CLOSED
    return _OPENING_TAG.sub(lambda tag: tag[0] if tag[1].lower() in real else escape(tag[0]), html)


def _declared_charset(path: Path) -> str | None:
    with path.open("rb") as file:
        found = _CHARSET.search(file.read(_CHARSET_WITHIN))
    if found and not found[1].lower().startswith(_IGNORED_CHARSETS):
        with suppress(LookupError):
            return codecs.lookup(found[1].decode()).name
    return None


def _parse_html(html: str, path: Path) -> Element:
    """Parse a page, and remove its boilerplate and the elements that hold no running text."""
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = etree.fromstring(html.encode() + b"<p>", parser)
    for error in parser.error_log.filter_from_fatals():
        cause = too_deep(error.message) or f"cannot be read to its end ({error.message.strip()})"
        raise InputError(cause, path, error.line)
    # A comment that is never closed leaves no element.
    root = etree.Element("html") if root is None else root
    etree.strip_elements(root, *_NEVER_TEXT, with_tail=False)
    check_sentences(sum(1 for _ in root.iter("p", "li")), path)
    remove_boilerplate(root)
    return root


def _text_blocks(root: Element) -> list[str]:
    blocks: list[list[str]] = [[]]
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if element.tag in BLOCKS:
            blocks.append([])
        if event == "start":
            blocks[-1].append("\n" if element.tag == "br" else _collapse_whitespace(element.text))
        elif element is not root:
            blocks[-1].append(_collapse_whitespace(element.tail))
    return [re.sub(" {2,}", " ", "".join(block)) for block in blocks if any(block)]


def _collapse_whitespace(text: str | None) -> str:
    return _WHITESPACE.sub(" ", _WIDE_BREAK.sub("", text or "")).replace("\N{SOFT HYPHEN}", "")
