"""Listing a folder's articles, and reading one (text, HTML, Markdown or Word) as paragraphs."""

import re
from itertools import islice
from pathlib import Path

from mtassay.core.errors import InputError
from mtassay.core.files import list_folder
from mtassay.core.limits import MAX_SENTENCES, check_sentences
from mtassay.text.decoding import MEGABYTE, Language, check_size, nfc, read_text

MAX_ARTICLE_BYTES = 128 * MEGABYTE
HTML_SUFFIXES = (".html", ".htm", ".xhtml")
MARKDOWN_SUFFIXES = (".md", ".markdown")
MARKED_UP_SUFFIXES = (*HTML_SUFFIXES, *MARKDOWN_SUFFIXES, ".docx")
ARTICLE_SUFFIXES = (".txt", *MARKED_UP_SUFFIXES)
_UNSUPPORTED_SUFFIXES = (".pdf", ".rtf", ".doc", ".odt", ".mht", ".mhtml")
# Where a sentence may end: at a stop before a space, at a full-width stop, or with its line.
_ENDING = re.compile(r"[.!?…؟۔।。！？\n\f\u2029](?:\s+|(?<![.!?…؟۔।]))")


def article_files(folder: Path) -> dict[str, Path]:
    """A folder's articles by stem, in natural order: `a2` before `a10`."""
    from natsort import natsorted, ns

    found = list_folder(folder)
    # A browser saves a page's pictures and scripts in a folder beside it.
    companions = {f"{path.stem}_files" for path in found if path.suffix.lower() in HTML_SUFFIXES}
    files: dict[str, Path] = {}
    for path in (path for path in found if path.name not in companions):
        if path.is_dir() or path.suffix.lower() not in ARTICLE_SUFFIXES:
            kinds = ", ".join(ARTICLE_SUFFIXES)
            raise InputError(f"is not an article ({kinds}); convert it or move it away", path)
        other = files.setdefault(article_key(path.stem), path)
        if other != path:
            raise InputError(f"{other.name} and {path.name} name one article; keep one", folder)
    if not files:
        raise InputError("holds no articles", folder)
    by_stem = {nfc(path.stem): path for path in files.values()}
    return {stem: by_stem[stem] for stem in natsorted(by_stem, alg=ns.IGNORECASE)}


def article_key(name: str) -> str:
    """A name in the form in which articles are matched: ignoring case and Unicode form."""
    return nfc(name).strip().casefold()


def read_article(path: Path, language: Language = None, encoding: str | None = None) -> list[str]:
    """The headings and paragraphs of a file. Any suffix but a marked-up one means plain text."""
    # Its patterns are slow to compile, and every command that reads a file imports this module.
    from mtassay.reading.articles.line_wrapping import unwrap_paragraphs

    if path.is_file():
        check_size(path.stat().st_size, MAX_ARTICLE_BYTES, path)
    blocks = _read_blocks(path, language, encoding)
    _check_length("\n".join(blocks), path)
    paragraphs = [nfc(text) for block in blocks for text in unwrap_paragraphs(block)]
    if not paragraphs:
        raise InputError("holds no running text", path)
    return paragraphs


def _check_length(text: str, path: Path) -> None:
    if len(text) > MAX_SENTENCES:
        check_sentences(sum(1 for _ in islice(_ENDING.finditer(text), MAX_SENTENCES + 1)), path)


def _read_blocks(path: Path, language: Language, encoding: str | None) -> list[str]:
    """Blocks of plain text, whose lines may still be hard-wrapped."""
    suffix = path.suffix.lower()
    if suffix in _UNSUPPORTED_SUFFIXES:
        raise InputError("is of a kind that is not read; save it as .docx or .txt", path)
    if suffix not in MARKED_UP_SUFFIXES:
        return [read_text(path, language, encoding)]
    if suffix == ".docx":
        from mtassay.reading.articles.docx import read_docx

        return [read_docx(path)]
    from mtassay.reading.articles import html_markdown

    if suffix in HTML_SUFFIXES:
        return html_markdown.read_html_blocks(path, language, encoding)
    text = read_text(path, language, encoding)
    # Markdown is slow to render, so the length is checked first.
    _check_length(text, path)
    return html_markdown.markdown_blocks(text, path)
