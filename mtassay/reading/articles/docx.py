"""Extracting the body text of a Word file, with its tracked changes accepted.

The XML is read here because python-docx drops tracked insertions, and it, docx2python and mammoth
all keep hidden text.
"""

import re
import zipfile
from pathlib import Path

from lxml import etree

from mtassay.core.errors import InputError
from mtassay.core.limits import check_sentences
from mtassay.reading.xml_stream import Element, too_deep
from mtassay.reading.zip_archives import open_archive
from mtassay.text.decoding import MEGABYTE, check_size, read_bytes

MAX_UNPACKED_BYTES = 256 * MEGABYTE
_NEVER_TEXT = ("tbl", "drawing", "pict", "object", "AlternateContent", "moveFrom", "rt", "oMath")
_SPECIAL_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Word stores these names in English, whatever its own language.
_SKIPPED_STYLES = ("toc ", "caption", "table of figures")
# A paragraph as long as a printed line, which ends in a word or a comma.
_CUT_SENTENCE = re.compile(r"^(?P<line>.{40,135}[\w,]) ?\n\n(?=(?P<next>\w))", re.MULTILINE)
_OFF = ("0", "false", "off")


def read_docx(path: Path) -> str:
    message = "is not a Word file that can be read; save it as .docx, with no password"
    with open_archive(read_bytes(path), path, message, etree.ParseError) as archive:
        body = _parse_part(archive, _main_part(archive, path), path)
        skipped_styles = _skipped_styles(archive, path)
    etree.strip_elements(body, *(f"{{*}}{name}" for name in _NEVER_TEXT))
    check_sentences(sum(1 for _ in body.iter("{*}p")), path)
    pieces: list[str] = []
    walk = etree.iterwalk(body, events=("start",), tag="{*}p")
    for _, paragraph in walk:
        walk.skip_subtree()
        style = _value(paragraph.find("{*}pPr/{*}pStyle"))
        if style not in skipped_styles:
            pieces += map(_run_text, paragraph.iter("{*}r"))
            # A paragraph whose mark was deleted runs on into the next.
            if paragraph.find("{*}pPr/{*}rPr/{*}del") is None:
                # A heading or a list item may end without a full stop.
                plain = style is None and paragraph.find("{*}pPr/{*}numPr") is None
                pieces.append("\n\n" if plain else "\f")
    return _CUT_SENTENCE.sub(_rejoin, "".join(pieces))


def _rejoin(cut: re.Match[str]) -> str:
    """Text that was pasted from a PDF or an e-mail has a paragraph for each line."""
    return f"{cut['line']} " if cut["next"].islower() else cut[0]


def _main_part(archive: zipfile.ZipFile, path: Path) -> str:
    relations = _parse_part(archive, "_rels/.rels", path)
    targets = {r.get("Type", "").rpartition("/")[2]: r.get("Target", "") for r in relations}
    return targets["officeDocument"].lstrip("/")


def _skipped_styles(archive: zipfile.ZipFile, path: Path) -> set[str]:
    if "word/styles.xml" not in archive.namelist():
        return set()
    return {
        _attribute(style, "styleId")
        for style in _parse_part(archive, "word/styles.xml", path).iter("{*}style")
        if (_value(style.find("{*}name")) or "").lower().startswith(_SKIPPED_STYLES)
    }


def _parse_part(archive: zipfile.ZipFile, name: str, path: Path) -> Element:
    check_size(archive.getinfo(name).file_size, MAX_UNPACKED_BYTES, path, "unpacks to")
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
    try:
        with archive.open(name) as part:
            return etree.parse(part, parser).getroot()
    except etree.ParseError as error:
        if cause := too_deep(error.msg):
            raise InputError(cause, path) from None
        raise


def _run_text(run: Element) -> str:
    hidden = run.find("{*}rPr/{*}vanish")
    if run.getparent().tag.endswith("}del") or (hidden is not None and _value(hidden) not in _OFF):
        return ""
    named = ((etree.QName(child).localname, child) for child in run.iterchildren("{*}*"))
    return "".join(
        child.text or "" if name == "t" else _SPECIAL_CHARACTERS.get(name, "")
        for name, child in named
    )


def _value(element: Element | None) -> str | None:
    return None if element is None else _attribute(element, "val")


def _attribute(element: Element, name: str) -> str:
    """Word's two dialects, transitional and strict, have different namespaces."""
    return element.get(f"{{{etree.QName(element).namespace}}}{name}", "")
