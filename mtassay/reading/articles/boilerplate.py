"""Removing a web page's boilerplate (menus, banners, footers) and finding its main content.

Only the markup decides, because text that is dropped on one side would be scored as an engine's
omission. No library is safe from that: jusText keeps a paragraph in one language and drops it in
another, and trafilatura and readability drop some running text and keep some links.
"""

import re
from collections import Counter
from collections.abc import Iterable

from mtassay.reading.xml_stream import Element


def name_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


BLOCKS = name_set(
    "html body main article section header div p h1 h2 h3 h4 h5 h6 blockquote address center"
    " ul ol li dl dt dd hr details summary form fieldset table tr td th"
)
# Boilerplate, unless they are part of a sentence: "Press <button>Save</button>".
_CONTROLS = name_set("button label")
_HEADINGS = name_set("h1 h2 h3 h4 h5 h6")
_ARTICLES = name_set("main article")
_BOILERPLATE_ROLES = name_set(
    "navigation banner contentinfo complementary search dialog alertdialog menu menubar"
    " doc-noteref doc-endnotes"
)
# Words in a class or an id that mark boilerplate.
_BOILERPLATE_NAMES = name_set(
    "nav navbar navigation menu breadcrumb breadcrumbs sidebar footer masthead cookie cookies"
    " consent share sharing social related comments ad ads advert advertisement promo newsletter"
    " subscribe pagination toc caption footnotes editsection skip"
)
_HIDDEN_CLASSES = name_set("sr-only visually-hidden visuallyhidden screen-reader-text headerlink")
# Blogs list a post's topics among its classes.
_TOPIC_CLASS = re.compile(r"(?<!\S)(?:tag|category)-\S+")
_LETTER = re.compile(r"[^\W\d_]")
# A block of links with less other text than this share is navigation.
_MIN_UNLINKED_SHARE = 0.2
_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


def remove_boilerplate(root: Element) -> None:
    page = _Page(root)
    # The innermost go first, so that none is moved twice.
    for element in reversed(list(filter(page.is_boilerplate, page.elements))):
        element.clear(keep_tail=True)


def main_content(root: Element) -> list[Element]:
    """The part that the page marks as its article, after the headline if that stands before it."""
    page = _Page(root)
    mains = [e for e in page.elements if e.tag == "main" or e.get("role") == "main"]
    root = page.dominant_part(root, mains)
    root = page.dominant_part(root, root.iterdescendants("article"))
    headlines = [] if root in page.with_headline else root.xpath("preceding::h1[1]")
    return [*(headline for headline in headlines if not page.is_mostly_links(headline)), root]


class _Page:
    """Facts about each element's subtree, computed in one pass to avoid quadratic time."""

    def __init__(self, root: Element) -> None:
        self.elements = list(root.iter())
        # The characters within each element, and those of them that are within links.
        self.sizes: Counter[Element] = Counter()
        self.linked: Counter[Element] = Counter()
        for element in reversed(self.elements):
            parent = element.getparent()
            self.sizes[element] += _size(element.text)
            self.sizes[parent] += self.sizes[element] + _size(element.tail)
            is_link = element.tag == "a" and element.get("href") is not None
            own = max(self.sizes[element] - 1, 0) if is_link else self.linked[element]
            self.linked[parent] += own
        self.half = self.sizes[root] / 2
        self.with_headline = _ancestry(root.iter("h1"))
        self.with_article = _ancestry(root.iter(*_ARTICLES))
        with_prose = _ancestry(root.iter("p", "br"))
        self.with_prose_cell = _ancestry(e for e in with_prose if e.tag == "td")

    def dominant_part(self, whole: Element, parts: Iterable[Element]) -> Element:
        """The part that holds most of the whole, or else the whole."""
        largest = max(parts, key=self.sizes.__getitem__, default=whole)
        return largest if self.sizes[largest] > self.sizes[whole] / 2 else whole

    def is_mostly_links(self, element: Element) -> bool:
        return self.linked[element] > (1 - _MIN_UNLINKED_SHARE) * max(self.sizes[element] - 1, 0)

    def is_boilerplate(self, element: Element) -> bool:
        tag, minor = element.tag, self.sizes[element] <= self.half
        if tag == "table":
            # Old pages are laid out with a table, whose cells then hold whole paragraphs.
            has_prose = element in self.with_prose_cell and not element.xpath("tr/th | */tr/th")
            return minor or not has_prose
        if tag == "sup":
            return element.find("a") is not None
        if tag == "header" and not (element in self.with_headline or _within(element, _ARTICLES)):
            return True
        if element.get("hidden") is not None or _INVISIBLE.search(element.get("style", "")):
            return True
        classes = element.get("class", "").split()
        if element.get("role") in _BOILERPLATE_ROLES or not _HIDDEN_CLASSES.isdisjoint(classes):
            return minor or self.is_mostly_links(element)
        if _is_marked_boilerplate(element) and not _is_in_sentence(element):
            # The wrapper of a whole page may be called "with-sidebar".
            return element not in self.with_article and (minor or self.is_mostly_links(element))
        if tag == "div":
            return _is_link_bar(element)
        return tag in ("ul", "ol") and self.is_mostly_links(element)


def _ancestry(elements: Iterable[Element]) -> set[Element]:
    found = set()
    for element in elements:
        while element is not None and element not in found:
            found.add(element)
            element = element.getparent()
    return found


def _within(element: Element, tags: Iterable[str]) -> bool:
    return next(element.iterancestors(*tags), None) is not None


def _size(text: str | None) -> int:
    """The length of the text, counting one space after each word."""
    return len(" ".join([*text.split(), ""])) if text else 0


def _is_marked_boilerplate(element: Element) -> bool:
    if element.tag in _CONTROLS:
        return True
    classes = _TOPIC_CLASS.sub("", element.get("class", ""))
    # The id of a heading or a section is made from its title, such as "Related work".
    titled = element.tag in (*_HEADINGS, "section") or "section" in classes.split()
    marked_id = not titled and _has_boilerplate_word(element.get("id", ""))
    return _has_boilerplate_word(classes) or (marked_id and not _within(element, _HEADINGS))


def _has_boilerplate_word(names: str) -> bool:
    return bool(names) and not _BOILERPLATE_NAMES.isdisjoint(re.split(r"[\W_]+", names.lower()))


def _is_in_sentence(element: Element) -> bool:
    """Whether an inline element has words next to it, so that removing it would leave a gap."""
    if element.tag in BLOCKS or element.getparent().tag not in ("p", "li", "dd", "blockquote"):
        return False
    previous = element.getprevious()
    before = element.getparent().text if previous is None else previous.tail
    return bool(_LETTER.search(f"{before or ''}{element.tail or ''}"))


def _is_link_bar(element: Element) -> bool:
    """Whether the element holds only links and separators: Home | News | Sport."""
    links = element.findall("a[@href]")
    return len(element) == len(links) > 1 and not _LETTER.search("".join(element.xpath("text()")))
