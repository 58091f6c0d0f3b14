"""Finding a language's dictionaries (Hunspell's, or word lists), and looking words up in them."""

import os
import re
from importlib.util import find_spec
from pathlib import Path

from hunspell import Hunspell

from mtassay.core.errors import InputError
from mtassay.text.decoding import read_text
from mtassay.text.languages import base_language, known_language

SYSTEM_FOLDERS = (
    "/usr/share/hunspell",
    "/usr/share/myspell",
    "/usr/local/share/hunspell",
    "/Library/Spelling",
    "~/Library/Spelling",
)
# A language's main variety, where the code of its region is not the language's own.
_MAIN = {"en": "en_US"}
_OTHER_CODES = {"no": "nb"}
_ENCODING = re.compile(rb"(?m)^SET\s+(?:microsoft-)?(\S+)")


def find_dictionaries(language: str, named: dict[str, Path] | None = None) -> tuple[Path, ...]:
    """Return a language's .dic files: its region's if there is one, or else all regions'."""
    base = base_language(language)
    chosen = {known_language(code): path for code, path in (named or {}).items()}
    if path := chosen.get(language) or chosen.get(base):
        return (path.with_suffix(".dic") if path.suffix == ".aff" else path,)
    installed = _installed()
    if language != base and language in installed:
        return (installed[language],)
    base = _OTHER_CODES.get(base, base)
    main = _MAIN.get(base, f"{base}_{base.upper()}")
    names = sorted((n for n in installed if base_language(n) == base), key=lambda n: (n != main, n))
    # Regions often share one dictionary, through links or copies.
    return tuple({installed[name].stat().st_size: installed[name] for name in names}.values())


class WordList:
    """A dictionary with no affix file: a word on each line."""

    def __init__(self, path: Path, language: str) -> None:
        self.entries = read_text(path, language).split()
        if path.suffix == ".dic" and any("/" in entry for entry in self.entries):
            raise InputError(f"needs its affix file, {path.stem}.aff, beside it", path)
        self._words = set(self.entries)

    def knows(self, word: str) -> bool:
        return word in self._words or word.lower() in self._words

    def is_noun(self, word: str) -> bool:
        return word in self._words


class HunspellDictionary:
    def __init__(self, path: Path, language: str) -> None:
        self._path, self._language = path, language
        self._hunspell = Hunspell(path.stem, hunspell_data_dir=str(path.parent))

    @property
    def entries(self) -> list[str]:
        declared = _ENCODING.search(self._path.with_suffix(".aff").read_bytes())
        text = read_text(self._path, self._language, declared[1].decode() if declared else None)
        return re.findall(r"(?m)^[^\s/]+", text)

    def knows(self, word: str) -> bool:
        try:
            return bool(self._hunspell.spell(word))
        except UnicodeEncodeError:
            # The word has a letter that is not in the dictionary's encoding.
            return False

    def is_noun(self, word: str) -> bool:
        """Whether the word's stem is listed with a capital, as German nouns are."""
        return self.knows(word) and any(stem.istitle() for stem in self._hunspell.stem(word))


type Dictionary = WordList | HunspellDictionary


def open_dictionary(path: Path, language: str) -> Dictionary:
    has_affixes = path.suffix == ".dic" and path.with_suffix(".aff").is_file()
    return (HunspellDictionary if has_affixes else WordList)(path, language)


def dictionary_folders() -> list[Path]:
    """As with Hunspell itself, the folders of DICPATH come first."""
    names = [*filter(None, os.environ.get("DICPATH", "").split(os.pathsep)), *SYSTEM_FOLDERS]
    folders = [Path(name).expanduser() for name in names]
    # The Python package includes American English.
    if (binding := find_spec("hunspell")) and binding.origin:
        folders.append(Path(binding.origin).with_name("dictionaries"))
    return folders


def _installed() -> dict[str, Path]:
    return {
        path.stem: path
        for folder in reversed(dictionary_folders())
        for path in folder.glob("*.dic")
        if path.is_file() and path.with_suffix(".aff").is_file()
    }
