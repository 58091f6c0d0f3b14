"""Reading `mtassay score`'s files or stdin as parallel lines: named systems, references, source."""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from mtassay.core.errors import InputError
from mtassay.reading.formats import detection
from mtassay.text.decoding import match_line_count, read_stream_lines

PIPE = Path("-")
PIPE_NAME = "stdin"

type Reader = Callable[[Path, detection.Languages, str | None], detection.FileTexts]


class _Text(NamedTuple):
    path: Path
    lines: list[str]
    name: str = ""

    @property
    def location(self) -> str:
        return "standard input" if self.path == PIPE else str(self.path)


def read_parallel(
    outputs: Sequence[Path],
    references: Sequence[Path],
    source: Path | None,
    languages: tuple[str | None, str | None],
    encoding: str | None,
    read: Reader = detection.read_contents,
) -> tuple[dict[str, list[str]], list[list[str]], list[str] | None, str | None]:
    """Systems by name, references, the source and the target language.

    With no outputs, standard input is read. A missing source, reference or language is taken from
    the first output file that holds one, as WMT's XML or a spreadsheet may.
    """
    source_language, language = languages
    outputs = outputs or [PIPE]
    detection.check_same_segments(
        [*outputs, *references, *filter(None, [source])], languages, encoding
    )
    files = {path: _contents(path, languages, encoding, read) for path in dict.fromkeys(outputs)}
    systems = [text for path in outputs for text in _systems(path, files[path])]
    streams = [
        _Text(path, lines)
        for path in references
        for lines in detection.read_references(path, languages, encoding)
    ]
    sources = (
        _Text(source, detection.read_source(source, source_language, encoding)) if source else None
    )
    for path, contents in files.items():
        if contents.outputs and not streams:
            streams = [_Text(path, lines) for lines in contents.references.values()]
        if contents.sources and not sources:
            sources = _Text(path, contents.sources)
        language = language or contents.target_language

    shortest = min([*streams, *systems, *filter(None, [sources])], key=lambda text: len(text.lines))
    if not shortest.lines:
        raise InputError("is empty", shortest.location)

    def checked(text: _Text) -> list[str]:
        return match_line_count(text.lines, len(shortest.lines), text.location, shortest.location)

    named = dict(zip(_names(systems), map(checked, systems), strict=True))
    return named, list(map(checked, streams)), checked(sources) if sources else None, language


def _contents(
    path: Path, languages: tuple[str | None, str | None], encoding: str | None, read: Reader
) -> detection.FileTexts:
    language = languages[1]
    if path == PIPE:
        name, lines = PIPE_NAME, read_stream_lines(sys.stdin.buffer, language, encoding)
    elif path.suffix.lower() in detection.STRUCTURED_SUFFIXES:
        return read(path, languages, encoding)
    else:
        name, lines = path.stem, detection.read_system(path, language, encoding)
    return detection.FileTexts(None, {}, {name: lines})


def _systems(path: Path, contents: detection.FileTexts) -> list[_Text]:
    translations = contents.outputs or contents.references
    if not translations:
        raise InputError("holds no translations", path)
    if len(translations) == 1 and not contents.outputs:
        return [_Text(path, lines, path.stem) for lines in translations.values()]
    return [_Text(path, lines, name) for name, lines in translations.items()]


def _names(systems: Sequence[_Text]) -> list[str]:
    """Where names clash, the path tells them apart; a file given twice gets a number."""
    uses = Counter(name for _, name in {(text.path, text.name) for text in systems})
    names, seen = [], Counter[str]()
    for path, _, name in systems:
        if uses[name] > 1:
            name = str(path) if name == path.stem else f"{path}:{name}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names
