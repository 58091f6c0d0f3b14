"""Writing two aligned texts: as rows, as a list of links, in Hunalign's formats, and as TMX."""

import re
from collections.abc import Callable, Iterator, Sequence
from html import escape
from typing import Any

from mtassay.alignment.file_pair import PARAGRAPH_MARKS, Pair
from mtassay.alignment.links import Link, listed
from mtassay.alignment.rows import has_row, kind
from mtassay.core.version import __version__
from mtassay.text.sentences import Text

COLUMNS = (
    *("source_sentences", "target_sentences", "kind", "confidence", "kept"),
    *("source_text", "target_text"),
)
_SEPARATORS = re.compile("[\t\r\n]")
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def link_rows(pair: Pair, links: Sequence[Link]) -> Iterator[tuple[Any, ...]]:
    for link in links:
        kept = has_row(link, scored=False, strict=False)
        texts = pair.source.joined(link.source), pair.target.joined(link.target)
        yield listed(link.source), listed(link.target), kind(link), link.confidence, kept, *texts


def _links(_pair: Pair, links: Sequence[Link]) -> Iterator[str]:
    return (f"{listed(link.source, first=0)}\t{listed(link.target, first=0)}" for link in links)


def _ladder(pair: Pair, links: Sequence[Link]) -> Iterator[str]:
    for link in links:
        yield f"{link.source.start}\t{link.target.start}\t{link.confidence:.4f}"
    # A selection lists each link's first rung only, as Hunalign's -bisent does.
    if len(links) == len(pair.links):
        yield f"{len(pair.source)}\t{len(pair.target)}\t0"


def _text(pair: Pair, links: Sequence[Link]) -> Iterator[str]:
    def cell(text: Text, numbers: range) -> str:
        return " ~~~ ".join(_SEPARATORS.sub(" ", text.joined([number])) for number in numbers)

    for link in links:
        source, target = cell(pair.source, link.source), cell(pair.target, link.target)
        yield f"{source}\t{target}\t{link.confidence:.4f}"


def _tmx(pair: Pair, links: Sequence[Link]) -> Iterator[str]:
    languages = [language.replace("_", "-") for language in pair.languages]
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">'
    yield (
        f'  <header creationtool="mtassay" creationtoolversion="{__version__}"'
        f' segtype="sentence" o-tmf="mtassay" adminlang="en" srclang="{languages[0]}"'
        ' datatype="plaintext"/>\n  <body>'
    )
    for link in links:
        texts = _segment(pair.source, link.source), _segment(pair.target, link.target)
        if all(texts):
            yield f'    <tu>\n      <prop type="x-confidence">{link.confidence:.4f}</prop>'
            for language, text in zip(languages, texts, strict=True):
                yield f'      <tuv xml:lang="{language}"><seg>{text}</seg></tuv>'
            yield "    </tu>"
    yield "  </body>\n</tmx>"


def _segment(text: Text, numbers: range) -> str:
    whole = text.joined(k for k in numbers if text.joined([k]) not in PARAGRAPH_MARKS)
    return escape(_NOT_IN_XML.sub(" ", whole), quote=False)


WRITERS: dict[str, Callable[[Pair, Sequence[Link]], Iterator[str]]] = {
    "links": _links,
    "ladder": _ladder,
    "text": _text,
    "tmx": _tmx,
}
