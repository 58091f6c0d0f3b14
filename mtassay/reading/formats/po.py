"""gettext catalogues.

Parsed here because polib is several times slower, refuses a comment with no space after its `#`,
and ends lines at U+2028. The tests hold the two equal.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from mtassay.core.errors import InputError
from mtassay.reading.formats.naming import language_in_name
from mtassay.reading.formats.parallel_corpus import NAMELESS, ParallelCorpus
from mtassay.reading.options import ImportOptions
from mtassay.text.decoding import UTF_8, decode, nfc, note_encoding, read_bytes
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
# Bytes by their numbers, as `msgcat --escape` writes all but ASCII, or one escaped character.
_ESCAPE = re.compile(r"((?:\\(?:[0-3]?[0-7]{1,2}|x[0-9a-fA-F]{2}))++)|\\(.)")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "v": "\v", "f": "\f", "a": "", "b": ""}
_COUNT = re.compile("[%{]")
_FUZZY = re.compile(r"^#,.*\bfuzzy\b", re.MULTILINE)


def read_po(path: Path, choices: ImportOptions) -> ParallelCorpus:
    bundle, header = ParallelCorpus(path), ""
    texts = bundle.column(NAMELESS).texts
    try:
        for source, text in _messages(_decoded(path, choices), path, choices.as_delivered):
            if source:
                texts[len(bundle.sources)] = text
                bundle.sources.append(source)
            else:
                header = header or text
    except UnicodeError:
        cause = "has escaped bytes that are not UTF-8; convert it with `msgcat -t UTF-8`"
        raise InputError(cause, path) from None
    fields = {k.strip().lower(): v for k, _, v in (f.partition(":") for f in header.split("\n"))}
    bundle.source_language = known_language(fields.get("x-source-language", ""))
    bundle.target_language = known_language(fields.get("language", "").partition("@")[0])
    if not bundle.source_language and not choices.source_language:
        bundle.source_language = "en"
        bundle.notes.append("The source is taken to be in English; -l says otherwise.")
    guess = language_in_name(path)
    if guess and not bundle.target_language and not choices.target_language:
        bundle.target_language = guess
        bundle.notes.append(f"The language {guess} is taken from the file's name.")
    return bundle


def _decoded(path: Path, choices: ImportOptions) -> str:
    data = read_bytes(path)
    declared = _CHARSET.search(data, 0, _HEADER_BYTES)
    named = _LANGUAGE.search(data, 0, _HEADER_BYTES)
    encoding = choices.encoding or (declared[1].decode() if declared else None)
    language = choices.languages or (named[1].decode() if named else language_in_name(path))
    text, found = decode(data, path, language, encoding)
    note_encoding(path, found)
    return text


def _messages(text: str, path: Path, as_delivered: bool) -> Iterator[tuple[str, str]]:
    """A fuzzy entry is gettext's guess from another message, and so no translation."""
    end = 0
    while entry := _ENTRY.match(text, end):
        end = entry.end()
        comments, source, plural, one, many = entry.groups()
        source = _joined(source)
        # The flags above an obsolete entry are its own.
        fuzzy = source and "fuzzy" in comments and _FUZZY.search(comments.rpartition("#~")[2])
        # The first form may print the count that only the plural has, as it serves 21 in Russian.
        if as_delivered and plural and _COUNT.search(one) and not _COUNT.search(source):
            source = _joined(plural)
        yield source, "" if fuzzy else _joined(one)
        if plural:
            yield _joined(plural), "" if fuzzy else _joined(many or one)
    if rest := _COMMENTS.sub("", text[end:], count=1):
        line = text.count("\n", 0, len(text) - len(rest)) + 1
        raise InputError("the entry here is not valid PO; check its quotes", path, line)


def _joined(strings: str) -> str:
    strings = strings.rstrip()
    text = strings[1:-1] if strings.count('"') == 2 else "".join(_STRING.findall(strings))
    if "\\" in text:
        text = nfc(_ESCAPE.sub(_unescaped, text))
    return text.strip()


def _unescaped(escape: re.Match[str]) -> str:
    if escape[2]:
        return _ESCAPED.get(escape[2], escape[2])
    numbers = escape[1].split("\\")[1:]
    data = bytes(int(number[1:], 16) if number[0] == "x" else int(number, 8) for number in numbers)
    return data.decode(UTF_8).replace("\0", "")
