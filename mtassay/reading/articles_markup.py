"""The running text of web pages and Markdown.

Only the markup decides what is running text. Extractors that weigh the words themselves keep a
paragraph in one language and drop it in another, which would be scored as an engine's omission.
"""

import codecs
import re
from contextlib import suppress
from html import escape
from pathlib import Path

from lxml import etree

from mtassay.errors import InputError
from mtassay.reading.articles_wrapping import WIDE
from mtassay.reading.text import Language, read_text


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NEVER_TEXT = _words(
    "head script style noscript template svg math canvas iframe object video audio map pre rt rp"
    " nav aside footer menu dialog figure figcaption caption select textarea del"
)
# Furniture, unless a sentence names them: "Press <button>Save</button>".
_CONTROLS = _words("button label")
_BLOCKS = _words(
    "html body main article section header div p h1 h2 h3 h4 h5 h6 blockquote address center"
    " ul ol li dl dt dd hr details summary form fieldset table tr td th"
)
_HEADINGS = _words("h1 h2 h3 h4 h5 h6")
_FURNITURE_ROLES = _words(
    "navigation banner contentinfo complementary search dialog alertdialog menu menubar"
    " doc-noteref doc-endnotes"
)
# Words by which classes and ids name what surrounds an article.
_FURNITURE_NAMES = _words(
    "nav navbar navigation menu breadcrumb breadcrumbs sidebar footer masthead cookie cookies"
    " consent share sharing social related comments ad ads advert advertisement promo newsletter"
    " subscribe pagination toc caption footnotes editsection skip"
)
_UNSEEN_CLASSES = _words("sr-only visually-hidden visuallyhidden screen-reader-text headerlink")
# Blogs list a post's subjects among its classes.
_SUBJECT = re.compile(r"(?<!\S)(?:tag|category)-\S+")
_WORD = re.compile(r"[^\W\d_]")
# A block of links with less other text than this share is navigation.
_LEAST_UNLINKED = 0.2
_BLANKS = re.compile(r"[ \t\r\n\f]+")
_WIDE_BREAK = re.compile(f"(?<=[{WIDE}])\n[ \t]*(?=[{WIDE}])")
_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_CHARSET = re.compile(rb"""<meta[^<>]{0,200}charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_CHARSET_WITHIN = 4096
# Browsers read pages that declare these as they read undeclared ones.
_IDLE_CHARSETS = (b"utf", b"iso-8859-1", b"latin1", b"us-ascii", b"gb2312", b"unicode")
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
_NEVER_CLOSED = _words("br hr p li wbr")


def page_blocks(path: Path, language: Language, encoding: str | None) -> list[str]:
    root = _parsed(read_text(path, language, encoding or _declared_charset(path)), path)
    return _blocks(_content(root))


def markdown_blocks(text: str, path: Path) -> list[str]:
    from markdown_it import MarkdownIt

    body = _DIALECTS.sub("", _FOOTNOTE.sub("", _FRONT_MATTER.sub("", text)))
    html = MarkdownIt("js-default", {"html": True}).render(body)
    return _blocks(_parsed(_without_lone_tags(html), path))


def _without_lone_tags(html: str) -> str:
    """A tag that is never closed is being talked about, and would swallow the text after it."""
    real = {name.lower() for name in _CLOSING_TAG.findall(html)} | _NEVER_CLOSED
    return _OPENING_TAG.sub(lambda tag: tag[0] if tag[1].lower() in real else escape(tag[0]), html)


def _declared_charset(path: Path) -> str | None:
    with path.open("rb") as file:
        found = _CHARSET.search(file.read(_CHARSET_WITHIN))
    if found and not found[1].lower().startswith(_IDLE_CHARSETS):
        with suppress(LookupError):
            return codecs.lookup(found[1].decode()).name
    return None


def _parsed(html: str, path: Path) -> etree._Element:
    """The page without what is no running text."""
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = etree.fromstring(html.encode() + b"<p>", parser)
    for error in parser.error_log.filter_from_fatals():
        raise InputError(f"cannot be read to its end ({error.message.strip()})", path, error.line)
    etree.strip_elements(root, *_NEVER_TEXT, with_tail=False)
    half = _size(root) / 2
    for element in [element for element in root.iter() if _is_furniture(element, half)]:
        element.clear(keep_tail=True)
    return root


def _is_furniture(element: etree._Element, half: float) -> bool:
    if element.tag == "table":
        # Old pages are laid out with a table, whose cells then hold whole paragraphs.
        has_prose = element.xpath(".//td//p | .//td//br") and not element.xpath("tr/th | */tr/th")
        return _size(element) <= half or not has_prose
    if element.tag == "sup":
        return element.find("a") is not None
    if element.tag == "header" and not element.xpath("ancestor::article | ancestor::main | .//h1"):
        return True
    if element.get("hidden") is not None or _INVISIBLE.search(element.get("style", "")):
        return True
    classes = element.get("class", "").split()
    if element.get("role") in _FURNITURE_ROLES or not _UNSEEN_CLASSES.isdisjoint(classes):
        return _size(element) <= half or _is_links(element)
    if _has_furniture_name(element) and not _is_in_sentence(element):
        # The wrapper of a whole page may be called "with-sidebar".
        wraps = element.xpath("descendant-or-self::*[self::main or self::article]")
        return not wraps and (_size(element) <= half or _is_links(element))
    if element.tag == "div":
        return _is_link_bar(element)
    return element.tag in ("ul", "ol") and _is_links(element)


def _has_furniture_name(element: etree._Element) -> bool:
    if element.tag in _CONTROLS:
        return True
    classes = _SUBJECT.sub("", element.get("class", ""))
    # The id of a heading or a section is made from its title, such as "Related work".
    titled = element.tag in (*_HEADINGS, "section") or "section" in classes.split()
    titled = titled or bool([*element.iterancestors(*_HEADINGS)])
    names = re.split(r"[\W_]+", f"{classes} {'' if titled else element.get('id', '')}".lower())
    return not _FURNITURE_NAMES.isdisjoint(names)


def _is_in_sentence(element: etree._Element) -> bool:
    """Whether words run up to it or on from it, so that its loss would leave a hole."""
    if element.tag in _BLOCKS or element.getparent().tag not in ("p", "li", "dd", "blockquote"):
        return False
    previous = element.getprevious()
    before = element.getparent().text if previous is None else previous.tail
    return bool(_WORD.search(f"{before or ''}{element.tail or ''}"))


def _is_link_bar(element: etree._Element) -> bool:
    """Home | News | Sport."""
    links = element.findall("a[@href]")
    between = "".join(element.xpath("text()"))
    return len(element) == len(links) > 1 and not _WORD.search(between)


def _is_links(element: etree._Element) -> bool:
    linked = sum(map(_size, element.iterfind(".//a[@href]")))
    return linked > (1 - _LEAST_UNLINKED) * _size(element)


def _content(root: etree._Element) -> etree._Element:
    """The part that the page marks as its article, with the headline if that stands before it."""
    for marked in ("//main | //*[@role='main']", ".//article"):
        largest = max(root.xpath(marked), key=_size, default=None)
        if largest is not None and _size(largest) > _size(root) / 2:
            root = largest
    if root.find(".//h1") is None:
        for headline in root.xpath("preceding::h1[1]"):
            if not _is_links(headline):
                headline.tail, root.text = root.text, None
                root.insert(0, headline)
    return root


def _blocks(root: etree._Element) -> list[str]:
    blocks: list[list[str]] = [[]]
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if element.tag in _BLOCKS:
            blocks.append([])
        if event == "start":
            blocks[-1].append("\n" if element.tag == "br" else _flowed(element.text))
        elif element is not root:
            blocks[-1].append(_flowed(element.tail))
    return [re.sub(" {2,}", " ", "".join(block)) for block in blocks if any(block)]


def _flowed(text: str | None) -> str:
    return _BLANKS.sub(" ", _WIDE_BREAK.sub("", text or "")).replace("\N{SOFT HYPHEN}", "")


def _size(element: etree._Element) -> int:
    return len(element.xpath("normalize-space()"))
