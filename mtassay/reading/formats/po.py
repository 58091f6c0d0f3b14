"""Reading gettext PO catalogues.

They are parsed here because importing 100,000 entries takes 2.3 times as long with polib, and 1.6
times with Babel. polib also refuses a comment with no space after its `#`, and ends lines at
U+2028.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from mtassay.core.errors import InputError
from mtassay.reading.formats.naming import language_in_name
from mtassay.reading.formats.parallel_corpus import UNNAMED, ParallelCorpus
from mtassay.reading.options import ImportOptions
from mtassay.text.decoding import UTF_8, decode, nfc, read_bytes, warn_unless_utf8
from mtassay.text.languages import known_language

_CHARSET = re.compile(rb'Content-Type:[^"\n]{0,40}charset=(?!(?i:utf|charset))([\w.-]+)')
_LANGUAGE = re.compile(rb'"Language: *(\w+)')
_HEADER_BYTES = 2**16
_STRINGS = r'(?:"(?:[^"\\\n]++|\\.)*+"\s*+)++'
_COMMENTS = re.compile(r"\s*+(?:#.*+\s*+)*+")
_ENTRY = re.compile(
    rf"(?P<comments>{_COMMENTS.pattern})(?:msgctxt\s*+{_STRINGS})?msgid\s*+(?P<id>{_STRINGS})"
    rf"(?:msgid_plural\s*+(?P<plural>{_STRINGS}))?"
    rf"msgstr(?:\[0\])?\s*+(?P<text>{_STRINGS})(?:msgstr\[1\]\s*+(?P<texts>{_STRINGS}))?"
    rf"(?:msgstr\[\d+\]\s*+{_STRINGS})*+"
)
_STRING = re.compile(r'"((?:[^"\\\n]++|\\.)*+)"')
# Octal or hex bytes, as `msgcat --escape` writes non-ASCII text, or one escaped character.
_ESCAPE = re.compile(r"((?:\\(?:[0-3]?[0-7]{1,2}|x[0-9a-fA-F]{2}))++)|\\(.)")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "v": "\v", "f": "\f", "a": "", "b": ""}
_PLACEHOLDER = re.compile("[%{]")
_FUZZY = re.compile(r"^#,.*\bfuzzy\b", re.MULTILINE)


def read_po(path: Path, options: ImportOptions) -> ParallelCorpus:
    corpus, header = ParallelCorpus(path), ""
    texts = corpus.column(UNNAMED).texts
    try:
        for source, text in _messages(_read_text(path, options), path, options.for_checking):
            if source:
                texts[len(corpus.sources)] = text
                corpus.sources.append(source)
            else:
                header = header or text
    except UnicodeError:
        cause = "has escaped bytes that are not UTF-8; convert it with `msgcat -t UTF-8`"
        raise InputError(cause, path) from None
    fields = {k.strip().lower(): v for k, _, v in (f.partition(":") for f in header.split("\n"))}
    corpus.source_language = known_language(fields.get("x-source-language", ""))
    corpus.target_language = known_language(fields.get("language", "").partition("@")[0])
    if not corpus.source_language and not options.source_language:
        corpus.source_language = "en"
        corpus.notes.append("The source is taken to be in English; give -l if it is not.")
    guess = language_in_name(path)
    if guess and not corpus.target_language and not options.target_language:
        corpus.target_language = guess
        corpus.notes.append(f"The language {guess} is taken from the file's name.")
    return corpus


def _read_text(path: Path, options: ImportOptions) -> str:
    data = read_bytes(path)
    declared = _CHARSET.search(data, 0, _HEADER_BYTES)
    named = _LANGUAGE.search(data, 0, _HEADER_BYTES)
    encoding = options.encoding or (declared[1].decode() if declared else None)
    language = options.languages or (named[1].decode() if named else language_in_name(path))
    text, found = decode(data, path, language, encoding)
    warn_unless_utf8(path, found)
    return text


def _messages(text: str, path: Path, for_checking: bool) -> Iterator[tuple[str, str]]:
    """Yield sources and translations. A fuzzy translation is gettext's guess, so is left empty."""
    end = 0
    while entry := _ENTRY.match(text, end):
        end = entry.end()
        comments, source, plural, one, many = entry.groups()
        source = _join_strings(source)
        # Comments may include obsolete (#~) entries; only a flag after those is this entry's.
        fuzzy = source and "fuzzy" in comments and _FUZZY.search(comments.rpartition("#~")[2])
        # A singular with a count (Russian uses it for 21 too) is checked against the plural source.
        if for_checking and plural and _PLACEHOLDER.search(one) and not _PLACEHOLDER.search(source):
            source = _join_strings(plural)
        yield source, "" if fuzzy else _join_strings(one)
        if plural:
            yield _join_strings(plural), "" if fuzzy else _join_strings(many or one)
    if rest := _COMMENTS.sub("", text[end:], count=1):
        line = text.count("\n", 0, len(text) - len(rest)) + 1
        raise InputError("the entry here is not valid PO; check its quotes", path, line)


def _join_strings(strings: str) -> str:
    strings = strings.rstrip()
    text = strings[1:-1] if strings.count('"') == 2 else "".join(_STRING.findall(strings))
    if "\\" in text:
        text = nfc(_ESCAPE.sub(_unescape, text))
    return text.strip()


def _unescape(escape: re.Match[str]) -> str:
    if escape[2]:
        return _ESCAPED.get(escape[2], escape[2])
    numbers = escape[1].split("\\")[1:]
    data = bytes(int(number[1:], 16) if number[0] == "x" else int(number, 8) for number in numbers)
    return data.decode(UTF_8).replace("\0", "")
