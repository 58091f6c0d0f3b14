"""The output formats of `mtassay align`: table rows, a list of links, Hunalign's two, and TMX."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from mtassay.alignment.file_pair import PARAGRAPH_MARKS, AlignedTexts
from mtassay.alignment.links import Link, format_numbers
from mtassay.alignment.rows import LINK_FIELDS, has_row, link_fields
from mtassay.core.version import __version__
from mtassay.text.sentences import SplitText

COLUMNS = (*LINK_FIELDS, "kept", "source_text", "target_text")
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_SEPARATORS = re.compile("[\t\r\n]")
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def link_rows(pair: AlignedTexts, links: Sequence[Link]) -> Iterator[tuple[Any, ...]]:
    for link in links:
        kept = has_row(link, is_scored=False, strict=False)
        texts = pair.source.join(link.source), pair.target.join(link.target)
        yield *link_fields(link), kept, *texts


def _links(_pair: AlignedTexts, links: Sequence[Link]) -> Iterator[str]:
    return ("\t".join(format_numbers(side, first=0) for side in link[:2]) for link in links)


def _ladder(pair: AlignedTexts, links: Sequence[Link]) -> Iterator[str]:
    for link in links:
        yield f"{link.source.start}\t{link.target.start}\t{link.confidence:.4f}"
    # If links were filtered out there is no closing rung, as with Hunalign's -bisent.
    if len(links) == len(pair.links):
        yield f"{len(pair.source)}\t{len(pair.target)}\t0"


def _text(pair: AlignedTexts, links: Sequence[Link]) -> Iterator[str]:
    def cell(text: SplitText, numbers: range) -> str:
        return " ~~~ ".join(_SEPARATORS.sub(" ", text.join([number])) for number in numbers)

    for link in links:
        source, target = cell(pair.source, link.source), cell(pair.target, link.target)
        yield f"{source}\t{target}\t{link.confidence:.4f}"


def _tmx(pair: AlignedTexts, links: Sequence[Link]) -> Iterator[str]:
    from lxml.etree import Element, SubElement, tostring

    languages = [language.replace("_", "-") for language in pair.languages]
    header = {"creationtool": "mtassay", "creationtoolversion": __version__, "segtype": "sentence"}
    header |= {"o-tmf": "mtassay", "adminlang": "en", "srclang": languages[0]}
    tmx = Element("tmx", version="1.4")
    SubElement(tmx, "header", header | {"datatype": "plaintext"})
    body = SubElement(tmx, "body")
    for link in links:
        texts = _segment(pair.source, link.source), _segment(pair.target, link.target)
        if all(texts):
            unit = SubElement(body, "tu")
            SubElement(unit, "prop", type="x-confidence").text = f"{link.confidence:.4f}"
            for language, text in zip(languages, texts, strict=True):
                variant = SubElement(unit, "tuv", {_XML_LANG: language})
                # An empty text keeps the variant on one line.
                variant.text, SubElement(variant, "seg").text = "", text
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield tostring(tmx, encoding="unicode", pretty_print=True).rstrip()


def _segment(text: SplitText, numbers: range) -> str:
    whole = text.join(k for k in numbers if text.join([k]) not in PARAGRAPH_MARKS)
    return _NOT_IN_XML.sub(" ", whole)


WRITERS: dict[str, Callable[[AlignedTexts, Sequence[Link]], Iterator[str]]] = {
    "links": _links,
    "ladder": _ladder,
    "text": _text,
    "tmx": _tmx,
}
